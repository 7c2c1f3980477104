import subprocess

import pytest

from tests.backup.club import check_it_carries_on, copy_of
from tests.backup.stores import everything, refusal, sql, tables
from tests.support.installation import CELERY, Installation
from tests.support.processes import PATIENCE_SECONDS

# The tables as the first version had them. A later migration that cannot be undone needs a stored copy here.
BACK_TO_THE_FIRST_VERSION = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
first = [(app, "0001_initial") for app in ("core", "accounts", "games", "tournaments")]
MigrationExecutor(connection).migrate([*first, ("monitoring", None)])
"""
APPLIED = "SELECT app, name FROM django_migrations ORDER BY app, name"


@pytest.fixture
def old(evening, tmp_path, database):
    with copy_of(evening.installation, tmp_path, **database) as installation:
        if database:
            installation.command("move_to_postgresql")
        installation.command("shell", "--command", BACK_TO_THE_FIRST_VERSION)
        assert len(sql(installation, APPLIED)) < len(sql(evening.installation, APPLIED))
        yield installation


def as_far_as(before, after):
    """`after`, without the tables and columns that are new."""
    return {
        table: sorted(({column: row[column] for column in rows[0]} for row in after[table]), key=repr)
        for table, rows in before.items()
    }


def test_an_upgrade_keeps_every_row_and_the_games_carry_on(evening, old, database, redis_server, tmp_path):
    before = {table: rows for table, rows in tables(old).items() if rows}
    old.command("backup", "old.backup")
    if database:
        old.environment["REDIS_URL"] = redis_server.url
        assert "Run `tongist migrate` first." in refusal(old, "serve", "--port", old.port)
        old.command("migrate")
    else:
        # Like `serve`, it migrates an embedded database. Unlike it, it changes no row.
        old.command("replay", evening.club.finished)

    assert sql(old, APPLIED) == sql(evening.installation, APPLIED)
    assert as_far_as(before, tables(old)) == before
    check_it_carries_on(evening.club, old)

    if not database:
        (tmp_path / "later").mkdir()
        with Installation(tmp_path / "later") as later:
            later.command("restore", tmp_path / "old.backup")
            assert sql(later, APPLIED) == sql(evening.installation, APPLIED)
            assert "No faults found." in later.command("audit")


def test_a_database_of_a_newer_version_is_refused_and_left_alone(evening, tmp_path):
    with copy_of(evening.installation, tmp_path) as newer:
        sql(newer, "INSERT INTO django_migrations VALUES (999, 'games', '0099_later', '2030-01-01')")
        before = everything(newer)
        complaint = "The database comes from a newer Tongist: it has had the migration games.0099_later"

        assert complaint in refusal(newer, "serve", "--port", newer.port)
        assert complaint in refusal(newer, "finish_restore")
        assert everything(newer) == before


def test_a_worker_ends_on_a_database_of_a_newer_version(distributed_installation):
    newer = distributed_installation
    sql(newer, "CREATE TABLE django_migrations (id int, app text, name text, applied timestamptz)")
    sql(newer, "INSERT INTO django_migrations VALUES (1, 'later', '0001_initial', now())")

    worker = subprocess.run(
        [*CELERY, "worker"], env=newer.environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )

    assert worker.returncode == 1
    assert "comes from a newer Tongist: it has had the migration later.0001_initial" in worker.stderr
