"""Works through a pooler such as PgBouncer, which may give each transaction another PostgreSQL session."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper

_pooled: WeakKeyDictionary[psycopg.Connection[Any], bool] = WeakKeyDictionary()


def is_pooled(database: BaseDatabaseWrapper) -> bool:
    """A pooler greets a client with a process id of its own making. It is asked once for each connection."""
    database.close_if_health_check_failed()
    database.ensure_connection()
    line = database.connection
    if line not in _pooled:
        with database.wrap_database_errors:
            _pooled[line] = line.execute("SELECT pg_backend_pid()").fetchone() != (line.info.backend_pid,)
    return _pooled[line]


@contextmanager
def advisory_lock(key: int) -> Iterator[bool]:
    """Whether the lock was free. It never waits, and the block may commit as often as it likes."""
    if is_pooled(connection):
        # Only an open transaction keeps its session, so a second connection holds one.
        with closing(connection.copy()) as holder, holder.cursor() as cursor:
            cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [key])
            try:
                yield cursor.fetchone()[0]
            finally:
                cursor.execute("ROLLBACK")
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [key])
        (held,) = cursor.fetchone()
        try:
            yield held
        finally:
            if held:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
