import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import IntegrityError, connection, models, transaction

from tests.support.tampering import drop_guards, guards_lifted
from tongist.core.db.append_only import AppendOnlyModel, guard_tables

TABLE = "core_ledgerline"
ON_BOTH = [f"UPDATE {TABLE} SET text = 'forged'", f"DELETE FROM {TABLE}"]
ATTACKS = {
    "postgresql": [
        *ON_BOTH,
        f"TRUNCATE {TABLE}",
        f"INSERT INTO {TABLE} (number, text) VALUES (1, '') ON CONFLICT (number) DO UPDATE SET text = ''",
    ],
    "sqlite": [
        *ON_BOTH,
        f"INSERT OR REPLACE INTO {TABLE} (number, text) VALUES (1, 'forged')",
        f"REPLACE INTO {TABLE} (id, number, text) VALUES (1, 2, 'forged')",
    ],
}


@pytest.fixture
def ledger(transactional_db):
    class LedgerLine(AppendOnlyModel):
        number = models.IntegerField(unique=True)
        text = models.TextField()

        class Meta:
            app_label = "core"

    with connection.schema_editor() as editor:
        editor.create_model(LedgerLine)
    guard_tables(connection)
    LedgerLine.objects.create(number=1, text="first")
    yield LedgerLine
    with connection.schema_editor() as editor:
        editor.delete_model(LedgerLine)
    del apps.all_models["core"]["ledgerline"]
    apps.clear_cache()


def assert_guarded(ledger):
    for statement in ATTACKS[connection.vendor]:
        with pytest.raises(IntegrityError, match="append-only"), connection.cursor() as cursor:
            cursor.execute(statement)
    assert list(ledger.objects.values_list("number", "text")) == [(1, "first")]


def test_raw_sql_cannot_change_a_row(ledger):
    if connection.vendor == "sqlite":
        # As in the sqlite3 shell, which sets none of this project's pragmas.
        connection.connection.execute("PRAGMA recursive_triggers=OFF")
    assert_guarded(ledger)
    connection.close()


def test_the_orm_cannot_change_a_row(ledger):
    line = ledger.objects.get()
    for change in (line.save, line.delete):
        with pytest.raises(IntegrityError, match="append-only"):
            change()


def test_rows_can_be_added_and_locked(ledger):
    ledger.objects.bulk_create([ledger(number=2), ledger(number=3)])
    with transaction.atomic():
        assert len(ledger.objects.select_for_update()) == 3


def test_every_attack_works_without_the_guards(ledger):
    for statement in ATTACKS[connection.vendor]:
        with guards_lifted(), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement)
            assert not ledger.objects.filter(text="first").exists()
            transaction.set_rollback(True)
    assert_guarded(ledger)


def test_the_guards_outlast_a_migration_that_rebuilds_the_table(ledger):
    nullable = models.TextField(null=True)
    nullable.set_attributes_from_name("text")
    with connection.schema_editor() as editor:
        editor.alter_field(ledger, ledger._meta.get_field("text"), nullable)
    call_command("migrate", verbosity=0)
    assert_guarded(ledger)


def test_migrate_puts_back_guards_that_were_dropped(ledger):
    drop_guards()
    call_command("migrate", verbosity=0)
    assert_guarded(ledger)
