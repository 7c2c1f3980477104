"""Makes a backup from one moment's view of the database, for which no move waits."""

from pathlib import Path

from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from tongist.core.backup import archive, keys, rows, schema
from tongist.core.backup.disk import explaining, stamp
from tongist.core.backup.targets import sqlite_file
from tongist.core.db.transactions import read_snapshot


def make_backup(path: str) -> Path:
    """`path` is a new file, or a folder in which to make one."""
    made_at, file = timezone.now(), Path(path).expanduser()
    with explaining(f"Cannot make a backup at {path}"):
        if file.is_dir() or path.endswith(("/", "\\")):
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
