"""Rows as lines of JSON, which mean the same on both databases. Only a few are in memory at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import msgspec
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.models import Field, JSONField, Model, TextField
from django.db.models.functions import Cast

from tongist.core.backup import schema
from tongist.core.db.versions import Migration

LinesOf = Callable[[type[Model]], Iterable[bytes]]


def dump(model: type[Model], alias: str) -> Iterator[bytes]:
    """The columns' names, and then each row. JSON stays text, or its null would be taken for SQL's."""
    fields = _fields(model)
    columns = [Cast(f.attname, TextField()) if isinstance(f, JSONField) else f.attname for f in fields]
    yield msgspec.json.encode([field.column for field in fields]) + b"\n"
    for row in model._base_manager.using(alias).order_by("pk").values_list(*columns).iterator():
        yield msgspec.json.encode(row) + b"\n"


def fill(migrations: list[Migration], models: list[type[Model]], lines_of: LinesOf) -> int:
    """Builds an empty database as it was, loads it, and upgrades it. Returns the number of rows."""
    schema.create_tables(migrations)
    with transaction.atomic():
        # On PostgreSQL the migrations ran in this transaction, and left some foreign keys checked at once.
        # Django's check ends by deferring them all again.
        connection.check_constraints()
        count = sum(_load(model, iter(lines_of(model))) for model in models)
        connection.check_constraints()  # PostgreSQL alters no table that has checks pending.
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
    call_command("migrate", interactive=False, verbosity=0)
    return count


def _load(model: type[Model], lines: Iterator[bytes]) -> int:
    by_column = {field.column: field for field in _fields(model)}
    names = msgspec.json.decode(next(lines))
    if set(names) != by_column.keys():
        raise CommandError(f"The columns of {model._meta.db_table} are not those that its migrations give.")
    fields = [by_column[name] for name in names]
    rows = (list(map(_stored, fields, msgspec.json.decode(line))) for line in lines)
    table, columns = connection.ops.quote_name(model._meta.db_table), map(connection.ops.quote_name, names)
    into = f"{table} ({', '.join(columns)})"
    try:
        with connection.cursor() as cursor, connection.wrap_database_errors:
            cursor.execute(f"DELETE FROM {table}")  # A migration may have added rows, which the copy has too.
            if connection.vendor == "sqlite":
                cursor.cursor.executemany(
                    f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(fields))})", rows
                )
            else:
                with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]  # The rest may quote a row, and so a card or a secret.
        raise CommandError(f"Cannot copy the rows of {model._meta.db_table}: {cause}") from error
    return model._base_manager.count()


def _stored(field: "Field[Any, Any]", value: Any) -> Any:
    if value is None or isinstance(field, JSONField):
        return value
    return field.get_db_prep_save(field.to_python(value), connection)


def _fields(model: type[Model]) -> "list[Field[Any, Any]]":
    return [field for field in model._meta.local_concrete_fields if not field.generated]
