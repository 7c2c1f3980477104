import pytest
from django.db import DatabaseError, connection, transaction

from tests.tournaments.events import SWISS, ok
from tournaments.models import JournalEntry


def test_it_tells_who_did_what_when_and_why_and_holds_no_names(event, clock):
    cup = event(SWISS, entries=2)
    ok(cup.patch(cup.entry("p01"), name="{0} <b>Zoë</b>"))
    cup.do(cup.entry("p01") + "withdraw/", reason="Missed the {train}")
    assert cup.rows("journal/")[0] == {
        "at": f"{clock.after(0):%Y-%m-%dT%H:%M:%SZ}",
        "actor": "organiser",
        "action": "withdrawn",
        "text": "Withdrew {0} <b>Zoë</b>",
        "reason": "Missed the {train}",
        "tournament": cup.id,
    }
    stored = str(list(JournalEntry.objects.values()))
    assert not [word for word in ("Zoë", "p01", "organiser", "train") if word in stored]


@pytest.mark.parametrize("statement", ["UPDATE {} SET action = 'x'", "DELETE FROM {}"])
def test_the_database_refuses_to_change_it(event, statement):
    event(SWISS, entries=1)
    with (
        pytest.raises(DatabaseError, match="append-only"),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(statement.format(JournalEntry._meta.db_table))
