"""Runs SQL that is written out, for the few statements on the way of every move.

The ORM takes several times longer to write such a statement than the database takes to run it.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property, partial
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper

Model = TypeVar("Model", bound=models.Model)
Row = tuple[Any, ...]


def fetch(sql: str, *values: object, lock: bool = False) -> list[Row]:
    """With `lock`, the rows are this transaction's to change. On SQLite, all rows are."""
    database = connections[DEFAULT_DB_ALIAS]
    if lock and database.vendor == "postgresql":
        sql += " FOR NO KEY UPDATE"
    with database.cursor() as cursor, database.wrap_database_errors:
        cursor.execute(sql, _adapted(database, values))
        rows: list[Row] = cursor.cursor.fetchall()
    return rows


def execute(sql: str, *values: object) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        cursor.execute(sql, _adapted(database, values))


def placeholders(count: int) -> str:
    return ", ".join(["%s"] * count)


class Columns(Generic[Model]):
    """All of a model's columns: as text for a SELECT, and back from its row to an instance."""

    def __init__(self, model: type[Model]) -> None:
        self.model = model
        self.fields = model._meta.concrete_fields

    def __str__(self) -> str:
        return ", ".join(f'{self.model._meta.db_table}."{field.column}"' for field in self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def instance(self, row: Sequence[object]) -> Model:
        values = list(row)
        for position, convert in self._converters:
            values[position] = convert(values[position])
        return self.model.from_db(DEFAULT_DB_ALIAS, [], values)

    @cached_property
    def _converters(self) -> list[tuple[int, Callable[[object], object]]]:
        """Those that the ORM would apply. They keep nothing of the connection but its kind and time zone."""
        database = connections[DEFAULT_DB_ALIAS]
        return [
            (position, partial(convert, expression=column, connection=database))
            for position, column in enumerate(field.cached_col for field in self.fields)
            for convert in database.ops.get_db_converters(column) + column.get_db_converters(database)
        ]


def _adapted(database: BaseDatabaseWrapper, values: Row) -> Sequence[Any]:
    if database.vendor != "sqlite":
        return values
    as_text = database.ops.adapt_datetimefield_value
    return [
        value.hex if type(value) is UUID else as_text(value) if isinstance(value, datetime) else value
        for value in values
    ]
