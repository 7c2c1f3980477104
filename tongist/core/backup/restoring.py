"""Puts a backup in place."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from tongist.core.backup import archive, keys, rows, schema, targets
from tongist.core.backup.disk import explaining, stamp
from tongist.core.keys.shared_keys import agree_on_keys
from tongist.core.models import SharedKeys


@contextmanager
def restoring(file: Path, *, replace: bool) -> Iterator[list[str]]:
    """Gives what was done, in sentences. The block works on the restored data before anyone else can."""
    with archive.reading(file) as backup, explaining("Nothing was restored"):
        manifest = backup.manifest
        models = schema.models_after(manifest.migrations, str(file))
        backup.require_tables(model._meta.db_table for model in models)
        if connection.vendor == "sqlite" and manifest.database != "sqlite":
            # PostgreSQL leaves gaps in the journal's numbering, which an audit on SQLite takes for removals.
            raise CommandError(f"{file} is a backup of PostgreSQL. Set DATABASE_URL to a database for it.")
        keys.require_usable(backup.keys)
        aside = settings.DATA_DIR / f"before-restore-{stamp(timezone.now())}"
        with targets.alone():
            if targets.holds_data() and not replace:
                where = targets.sqlite_file() if connection.vendor == "sqlite" else "at DATABASE_URL"
                raise CommandError(
                    f"The database {where} holds data. With --replace, that is moved aside and kept."
                )
            with targets.emptied(aside) as kept:
                count = rows.fill(manifest.migrations, models, lambda one: backup.lines(one._meta.db_table))
                told = [f"Restored the backup of {manifest.made_at:%Y-%m-%d %H:%M:%S} UTC. Rows: {count}."]
                if kept:
                    told.append(f"The data that was there is in {kept}.")
                with keys.installed(backup.keys, aside) as about_keys:
                    told += about_keys
                    # This host's keys may be newer than the backup's, and other hosts must now match them.
                    SharedKeys.objects.all().delete()
                    agree_on_keys()
                    yield told
