from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from tongist.core.db.transactions import write_transaction
from tongist.core.models import Heartbeat


def in_threads(work, count):
    def run(_):
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(run, range(count)))


def add_row():
    with write_transaction():
        Heartbeat.objects.create(at=timezone.now())


def test_racing_writers_lose_no_update(transactional_db):
    add_row()
    start = Heartbeat.objects.get().at

    def add_ten_seconds():
        for _ in range(10):
            with write_transaction():
                row = Heartbeat.objects.select_for_update().get()
                row.at += timedelta(seconds=1)
                row.save()

    in_threads(add_ten_seconds, 8)
    assert Heartbeat.objects.get().at == start + timedelta(seconds=80)


def add_row_and_fail():
    with write_transaction():
        add_row()
        raise LookupError


def test_it_nests_inside_a_plain_atomic_block_while_others_write(transactional_db):
    def as_the_admin_does():
        with transaction.atomic():
            add_row()
            with pytest.raises(LookupError):
                add_row_and_fail()
        add_row()

    in_threads(as_the_admin_does, 6)
    assert Heartbeat.objects.count() == 12


def test_another_thread_can_write_during_commit_callbacks(transactional_db):
    with write_transaction():
        transaction.on_commit(lambda: in_threads(add_row, 1))
    assert Heartbeat.objects.count() == 1


def test_another_thread_can_write_after_a_rollback_or_a_lost_connection(transactional_db):
    with pytest.raises(LookupError):
        add_row_and_fail()
    in_threads(add_row, 1)
    with write_transaction():
        add_row()
        connection.close()
    in_threads(add_row, 1)
    assert Heartbeat.objects.count() == 2


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True)


def test_commands_started_together_on_a_new_database_all_work(installation, request):
    installation.from_nothing = True
    if "DATABASE_URL" in installation.environment:
        installation.environment["DATABASE_URL"] = request.getfixturevalue("postgresql").create_database()
    names = ["ada", "ben", "cy"]
    with ThreadPoolExecutor(len(names)) as threads:
        lines = threads.map(lambda name: installation.command("adduser", name), names)
    assert [line.split()[0] for line in lines] == names


def test_a_shared_database_is_not_upgraded_unasked(distributed_installation, postgresql):
    distributed_installation.environment["DATABASE_URL"] = postgresql.create_database()
    distributed_installation.command("migrate", "contenttypes")
    result = distributed_installation.run("adduser", "ada")
    assert result.returncode == 1
    assert "Run `tongist migrate`" in result.stderr


def test_a_commit_is_synced_past_the_drives_cache(db):
    wanted = {"PRAGMA synchronous": 2, "PRAGMA fullfsync": 1}
    if connection.vendor == "postgresql":
        wanted = {"SHOW synchronous_commit": "on"}
    with connection.cursor() as cursor:
        for question, answer in wanted.items():
            cursor.execute(question)
            assert cursor.fetchone() == (answer,)
