"""The database that is being filled. Others see it as it was, or complete, wherever the work stops."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, transaction

from tongist.core import data_folder
from tongist.core.db.preparation import MIGRATION_LOCK
from tongist.core.syncing import sync_folder

# A process that has just been stopped takes a moment to leave PostgreSQL's list.
LEAVING_SECONDS = 2


@contextmanager
def alone() -> Iterator[None]:
    """Refuses while a server or a worker is at work, and holds up any server that starts."""
    with data_folder.sole_server(settings.DATA_DIR):
        if connection.vendor == "sqlite":
            yield
            return
        _require_no_other_clients()
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
            yield


def holds_data() -> bool:
    if connection.vendor == "sqlite":
        file = sqlite_file()  # Not opened, since it may be damaged.
        return file.exists() and file.stat().st_size > 0
    tables = connection.introspection.table_names()
    accounts = settings.AUTH_USER_MODEL.replace(".", "_").lower()
    if tables and accounts not in tables:
        raise CommandError("The database at DATABASE_URL has tables that are not Tongist's. Use a new one.")
    if not tables:
        return False
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {accounts} LIMIT 1")
        return cursor.fetchone() is not None


@contextmanager
def emptied(aside: Path) -> Iterator[str]:
    """Inside `alone`. Gives the place where the old data is kept, if there is any."""
    if connection.vendor == "sqlite":
        kept = str(aside) if holds_data() else ""
        with _draft_file(aside):
            yield kept
        return
    schema = aside.name.replace("-", "_") if holds_data() else ""
    with connection.cursor() as cursor:
        if schema:
            cursor.execute(f"CREATE SCHEMA {schema}")
        for table in map(connection.ops.quote_name, connection.introspection.table_names()):
            # With no account there is only what `migrate` made.
            cursor.execute(
                f"ALTER TABLE {table} SET SCHEMA {schema}" if schema else f"DROP TABLE {table} CASCADE"
            )
        yield schema and f"the schema {schema} of the same database"
        for table in map(connection.ops.quote_name, connection.introspection.table_names()):
            cursor.execute(f"ANALYZE {table}")


def sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def _require_no_other_clients() -> None:
    give_up_at = time.monotonic() + LEAVING_SECONDS
    with connection.cursor() as cursor:
        while True:
            # Another role's backend_type is hidden. Autovacuum's is too, but that has no role.
            cursor.execute(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
                "AND coalesce(backend_type = 'client backend', usesysid IS NOT NULL) "
                "AND pid <> pg_backend_pid()"
            )
            (others,) = cursor.fetchone()
            if not others:
                return
            if time.monotonic() > give_up_at:
                raise CommandError(
                    f"The database at DATABASE_URL is in use (other connections: {others}). "
                    "Stop every server and worker first."
                )
            time.sleep(0.1)


@contextmanager
def _draft_file(aside: Path) -> Iterator[None]:
    """SQLite cannot migrate inside a transaction, so the work is done in another file."""
    file = sqlite_file()
    drafts = file.with_name(f"{file.name}.restoring")
    shutil.rmtree(drafts, ignore_errors=True)  # An interrupted restore leaves it behind.
    draft = drafts / file.name
    connection.close()
    connection.settings_dict["NAME"] = str(draft)
    try:
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = str(file)
        _fold_log_in(draft)
        _keep(file, aside)
        draft.replace(file)
        sync_folder(file.parent)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def _keep(file: Path, aside: Path) -> None:
    """The file stays until it is replaced. Its log must go, or SQLite would apply it to the new one."""
    logs = [Path(f"{file}-wal"), Path(f"{file}-shm")]
    if holds_data():
        with suppress(sqlite3.DatabaseError):
            _fold_log_in(file)
        aside.mkdir(mode=0o700, exist_ok=True)
        for part in filter(Path.exists, [file, *logs]):
            try:
                os.link(part, aside / part.name)
            except OSError:  # DATABASE_URL may name a file on another disk, and exFAT has no links.
                shutil.copy2(part, aside)
        sync_folder(aside)
    for log in logs:
        log.unlink(missing_ok=True)


def _fold_log_in(file: Path) -> None:
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA fullfsync=ON")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
