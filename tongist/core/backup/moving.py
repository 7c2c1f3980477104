"""Moves an installation from SQLite to PostgreSQL. No move is lost, so its games carry on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.utils import timezone

from tongist.core.backup import rows, schema, targets
from tongist.core.backup.disk import explaining, stamp
from tongist.core.keys.shared_keys import agree_on_keys

SOURCE = "source"


def move_to_postgresql(file: Path) -> tuple[int, Path]:
    """Returns the number of rows, and the SQLite file's new name."""
    if connection.vendor != "postgresql":
        raise CommandError("Set DATABASE_URL to the new PostgreSQL database first.")
    if not file.is_file():
        raise CommandError(f"There is no database at {file}. Check TONGIST_DATA_DIR, or name the file.")
    with explaining("Nothing was moved"), targets.alone():
        if targets.holds_data():
            raise CommandError("The database at DATABASE_URL holds data. Use a new one.")
        with _opened_alone(file), targets.emptied(settings.DATA_DIR):
            if not (migrations := schema.applied_migrations(SOURCE)):
                raise CommandError(f"{file} is not a Tongist database.")
            models = schema.models_after(migrations, str(file))
            count = rows.fill(migrations, models, lambda model: rows.dump(model, SOURCE))
            agree_on_keys()
    # A server that was started without DATABASE_URL would otherwise play the same deals a second time.
    renamed = file.with_name(f"{file.name}.moved-{stamp(timezone.now())}")
    with explaining(f"The data is in PostgreSQL, but {file} could not be renamed"):
        file.rename(renamed)
    return count, renamed


@contextmanager
def _opened_alone(file: Path) -> Iterator[None]:
    """SQLite gives this lock only if no other process has the file open, whatever its data folder."""
    options = {"timeout": 1, "init_command": "PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT"}
    source = DatabaseWrapper({**connection.settings_dict, "NAME": str(file), "OPTIONS": options}, SOURCE)
    connections[SOURCE] = source
    try:
        with explaining(f"Cannot have {file} to itself. Stop the server first"):
            source.ensure_connection()
        yield
    finally:
        source.close()
        del connections[SOURCE]
