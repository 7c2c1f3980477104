"""Makes a backup from one moment's view of the database, for which no move waits."""

import re
from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from tongist.core.backup import archive, keys, rows, schema
from tongist.core.backup.disk import explaining, stamp
from tongist.core.backup.targets import sqlite_file
from tongist.core.db.transactions import read_snapshot

DATED_NAME = re.compile(r"tongist-\d{4}-\d\d-\d\d-\d{6}\.backup")


def make_backup(path: str) -> Path:
    """`path` is a new file, or a folder in which to make one."""
    made_at, file = timezone.now(), Path(path).expanduser()
    with explaining(f"Cannot make a backup at {path}"):
        if is_folder(path):
            file /= f"tongist-{stamp(made_at)}.backup"
        if file.exists():
            raise CommandError(f"{file} exists already. Give a new name, or a folder.")
        # Connecting would create the file.
        if connection.vendor == "sqlite" and not sqlite_file().exists():
            raise CommandError(f"There is no database at {sqlite_file()}. Check TONGIST_DATA_DIR.")
        with read_snapshot():
            if not (migrations := schema.applied_migrations(connection.alias)):
                raise CommandError("The database is empty. Check TONGIST_DATA_DIR and DATABASE_URL.")
            models = schema.models_after(migrations, "The database")
            # Read once the snapshot has begun, so that they cover every signature in it.
            own_keys = keys.of_this_host()
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with archive.writing(file) as writer:
                for model in models:
                    writer.add(archive.table_member(model._meta.db_table), rows.dump(model, connection.alias))
                writer.finish(made_at, connection.vendor, migrations, own_keys)
    return file


def is_folder(path: str) -> bool:
    with explaining(f"Cannot make a backup at {path}"):
        return Path(path).expanduser().is_dir() or path.endswith(("/", "\\"))


def delete_older(new: Path, keep: int) -> list[Path]:
    """Leaves `keep` dated backups in its folder. `new` is one of them, even if the clock has gone back."""
    with explaining(f"Wrote {new}, but cannot delete the older backups"):
        dated = (file for file in new.parent.iterdir() if DATED_NAME.fullmatch(file.name) and file != new)
        older = sorted(dated, reverse=True)[keep - 1 :]
        for file in older:
            file.unlink(missing_ok=True)
    return older
