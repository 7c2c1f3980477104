"""Lets a test do to append-only tables what only someone with the database's keys could."""

from contextlib import contextmanager

from django.db import connection

from tongist.core.db.append_only import guard_tables, guarded_tables


def drop_guards():
    with connection.cursor() as cursor:
        for table in guarded_tables(connection):
            if connection.vendor == "sqlite":
                for action in ("insert", "update", "delete"):
                    cursor.execute(f'DROP TRIGGER IF EXISTS "{table}_append_only_{action}"')
            else:
                cursor.execute(f'DROP TRIGGER IF EXISTS append_only ON "{table}"')


@contextmanager
def guards_lifted():
    drop_guards()
    try:
        yield
    finally:
        guard_tables(connection)
