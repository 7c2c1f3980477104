"""Gets the database ready for use, or says why it cannot be used."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from tongist.core import data_folder
from tongist.core.db.append_only import guard_tables
from tongist.core.db.pooling import advisory_lock
from tongist.core.db.versions import refuse_newer_database

# Names the PostgreSQL advisory lock that is held while migrating.
MIGRATION_LOCK = int.from_bytes(b"tongist")
MIGRATIONS_PENDING = "The database has migrations pending. Run `tongist migrate` first."
# What PostgreSQL and PgBouncer say when waiting will not help. A failure to connect carries no code.
REFUSALS = re.compile(
    "authentication failed|no password supplied|pg_hba.conf|no such user|role .* does not exist"
    "|not permitted to log in|unsupported startup parameter|invalid connection option"
)


def require_utf8(connection: BaseDatabaseWrapper, **kwargs: object) -> None:
    """`initdb` with no locale chooses SQL_ASCII, which would fail on the first name with an accent."""
    if connection.vendor == "postgresql":
        encoding = connection.connection.info.parameter_status("server_encoding")
        if encoding != "UTF8":
            connection.close()
            raise ImproperlyConfigured(
                f"The database at DATABASE_URL has the encoding {encoding}, and Tongist needs UTF8. "
                "Create it with: createdb --encoding UTF8 --template template0"
            )


def require_admission() -> None:
    """Raises `ImproperlyConfigured` if the database turns us away, and `CommandError` if it is only away."""
    try:
        with _explaining_errors():
            connection.ensure_connection()
    except CommandError as error:
        if is_refusal(error):
            raise ImproperlyConfigured(str(error)) from error
        raise


def is_refusal(error: Exception) -> bool:
    return bool(REFUSALS.search(str(error)))


def prepare_database() -> None:
    """Migrate an embedded or wholly empty database. A shared one is upgraded on purpose, by `migrate`."""
    with _explaining_errors(), _migration_lock():
        refuse_newer_database()
        executor = MigrationExecutor(connection)
        if not _is_behind(executor):
            # A process may have died between its last migration and this step.
            guard_tables(connection)
        elif settings.EMBEDDED or not executor.loader.applied_migrations:
            call_command("migrate", interactive=False, verbosity=0)
        else:
            raise CommandError(MIGRATIONS_PENDING)


def require_migrated() -> None:
    """For a command that must leave the database as it finds it."""
    with _explaining_errors():
        refuse_newer_database()
        if _is_behind(MigrationExecutor(connection)):
            raise CommandError(MIGRATIONS_PENDING)


def _is_behind(executor: MigrationExecutor) -> bool:
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _explaining_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        where = connection.settings_dict["NAME"] if connection.vendor == "sqlite" else "at DATABASE_URL"
        cause = str(error).partition("\n")[0]
        raise CommandError(f"Cannot use the database {where}: {cause}") from error


@contextmanager
def _migration_lock() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        file = Path(f"{connection.settings_dict['NAME']}.lock")
        with data_folder.using(file.parent), FileLock(file):
            yield
        return
    # Waiting in the database would take up a pooler's sessions, of which the lock's holder needs one more.
    while True:
        with advisory_lock(MIGRATION_LOCK) as held:
            if held:
                yield
                return
        time.sleep(0.1)
