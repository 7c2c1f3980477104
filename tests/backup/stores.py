"""Looks into an installation's database and data folder from outside, with none of the backup's code."""

import json
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime
from decimal import Decimal

import psycopg


def sql(installation, statement):
    with _connect(installation) as database:
        cursor = database.execute(statement)
        return cursor.fetchall() if cursor.description else None


def tables(installation):
    """Each table's rows, in a form that is the same for both databases."""
    listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    if "DATABASE_URL" in installation.environment:
        listing = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    found = {}
    with _connect(installation) as database:
        for (table,) in database.execute(listing).fetchall():
            cursor = database.execute(f'SELECT * FROM "{table}"')
            columns = [column[0] for column in cursor.description]
            rows = [dict(sorted(zip(columns, map(_plain, row), strict=True))) for row in cursor]
            found[table] = sorted(rows, key=repr)
    found.pop("django_migrations", None)  # Its rows tell when they were applied.
    return found


def key_files(installation):
    files = [*installation.data_dir.glob("*.key"), *installation.data_dir.glob("*.txt")]
    return {file.name: file.read_text() for file in files}


def everything(installation):
    return tables(installation), key_files(installation)


def refusal(installation, *arguments):
    """What a command that must fail says, which is one line."""
    result = installation.run(*arguments)
    assert result.returncode == 1, result.stdout + result.stderr
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


def _connect(installation):
    if url := installation.environment.get("DATABASE_URL"):
        return psycopg.connect(url, autocommit=True)
    return closing(sqlite3.connect(installation.data_dir / "tongist.sqlite3", isolation_level=None))


def _plain(value):
    match value:
        case uuid.UUID():
            return value.hex
        case datetime():
            return str(value.astimezone(UTC).replace(tzinfo=None))
        case bool() | int() | float() | Decimal():
            return float(value)
        case str() if value.startswith(("{", "[")):
            return _plain(json.loads(value))
        case dict() | list():
            return json.dumps(value, sort_keys=True)
    return value
