"""Tables whose rows the database itself refuses to change or delete."""

from typing import Any

from django.apps import apps
from django.db import connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

POSTGRESQL_REFUSAL = """
    CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only';
    END $$
"""
BEFORE_UPDATE_DELETE_OR_TRUNCATE = 2 | 8 | 16 | 32  # as pg_trigger.tgtype


class AppendOnlyModel(models.Model):
    """Rows can be added and read. Anything else raises IntegrityError, in raw SQL too."""

    class Meta:
        abstract = True


def guarded_tables(connection: BaseDatabaseWrapper) -> list[str]:
    """The tables of the append-only models, as far as they have been migrated."""
    wanted = {model._meta.db_table for model in apps.get_models() if issubclass(model, AppendOnlyModel)}
    return sorted(wanted.intersection(connection.introspection.table_names()))


def guard_after_migrate(using: str, **kwargs: Any) -> None:
    """A migration that rebuilds a SQLite table drops its triggers without a word, so put them back."""
    guard_tables(connections[using])


def guard_tables(connection: BaseDatabaseWrapper) -> None:
    guard = _guard_on_sqlite if connection.vendor == "sqlite" else _guard_on_postgresql
    with transaction.atomic(using=connection.alias), connection.cursor() as cursor:
        for table in guarded_tables(connection):
            guard(cursor, table)


def unguarded_tables(connection: BaseDatabaseWrapper) -> list[str]:
    """Those whose triggers were dropped, disabled or rewritten."""
    is_guarded = _is_guarded_on_sqlite if connection.vendor == "sqlite" else _is_guarded_on_postgresql
    with connection.cursor() as cursor:
        return [table for table in guarded_tables(connection) if not is_guarded(cursor, table)]


def _is_guarded_on_postgresql(cursor: CursorWrapper, table: str) -> bool:
    cursor.execute(
        "SELECT 1 FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid "
        "WHERE tgrelid = %s::regclass AND tgname = 'append_only' AND tgenabled = 'O' "
        "AND tgtype = %s AND tgqual IS NULL AND prosrc = %s",
        [f'"{table}"', BEFORE_UPDATE_DELETE_OR_TRUNCATE, POSTGRESQL_REFUSAL.split("$$")[1]],
    )
    return cursor.fetchone() is not None


def _guard_on_postgresql(cursor: CursorWrapper, table: str) -> None:
    # Creating a trigger locks the table against moves, so one that is in force is left alone.
    if not _is_guarded_on_postgresql(cursor, table):
        cursor.execute(POSTGRESQL_REFUSAL)
        cursor.execute(
            f'CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "{table}" '
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        )


def _is_guarded_on_sqlite(cursor: CursorWrapper, table: str) -> bool:
    wanted = _sqlite_triggers(cursor, table)
    cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
    return wanted.items() <= set(cursor.fetchall())


def _guard_on_sqlite(cursor: CursorWrapper, table: str) -> None:
    for trigger, statement in _sqlite_triggers(cursor, table).items():
        cursor.execute(f'DROP TRIGGER IF EXISTS "{trigger}"')
        cursor.execute(statement)


def _sqlite_triggers(cursor: CursorWrapper, table: str) -> dict[str, str]:
    # INSERT OR REPLACE deletes the row in its way and, on most connections, fires no trigger for that.
    matches = (
        " AND ".join(f'"{column}" = NEW."{column}"' for column in key)
        for key in _sqlite_unique_keys(cursor, table)
    )
    collides = " OR ".join(f'EXISTS (SELECT 1 FROM "{table}" WHERE {match})' for match in sorted(matches))
    triggers = {}
    for action, condition in {"UPDATE": "TRUE", "DELETE": "TRUE", "INSERT": collides}.items():
        trigger = f"{table}_append_only_{action.lower()}"
        triggers[trigger] = (
            f'CREATE TRIGGER "{trigger}" BEFORE {action} ON "{table}" WHEN {condition} '
            f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        )
    return triggers


def _sqlite_unique_keys(cursor: CursorWrapper, table: str) -> list[list[str]]:
    """Partial and expression indexes are left to the `recursive_triggers` pragma."""
    keys = [["rowid"]]
    cursor.execute('SELECT name FROM pragma_index_list(%s) WHERE "unique" AND NOT partial', [table])
    for (index,) in cursor.fetchall():
        cursor.execute("SELECT name FROM pragma_index_info(%s)", [index])
        keys.append([column for (column,) in cursor.fetchall()])
    return [columns for columns in keys if all(columns)]
