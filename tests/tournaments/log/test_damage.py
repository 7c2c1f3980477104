"""What `audit` says of a damaged log or rows, and what `rebuild_tournaments` does about it."""

from io import StringIO
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tests.support.tampering import guards_lifted
from tests.tournaments.events import SWISS, ok
from tests.tournaments.services.refereeing import findings
from tournaments.management.commands import rebuild_tournaments
from tournaments.models import Entry, Penalty, Side


@pytest.fixture
def cup(event, monkeypatch):
    monkeypatch.setattr(rebuild_tournaments, "prepare_database", lambda: None)
    cup = event(SWISS, over_the_board=True).start()
    ok(cup.type_result(*zip(cup.table_of("p01")["players"], (1, 2), strict=True)))
    cup.do("penalties/", entry=cup.entry_id("p02"), points=1, reason="Late")
    assert findings() == []
    return cup


def rebuild(*ids):
    printed = StringIO()
    call_command("rebuild_tournaments", *ids, stdout=printed, stderr=printed)
    return printed.getvalue()


def told():
    return " ".join(map(str, findings()))


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda: Side.objects.filter(place=2).update(place=1), "table"),
        (lambda: Entry.objects.filter(name="p03").update(status="withdrawn"), "entry"),
        (lambda: Penalty.objects.update(points=2), "penalt"),
    ],
)
def test_a_changed_row_is_named_and_mended(cup, damage, named):
    standings, head = cup.rows("standings/"), ok(cup.get("head/"))
    assert rebuild() == "Tournaments folded: 1. Mended: 0.\n"
    damage()
    assert named in told().partition("its rows differ from its log in")[2]
    assert rebuild(cup.id).endswith("Mended: 1.\n")
    assert (findings(), cup.rows("standings/"), ok(cup.get("head/"))) == ([], standings, head)


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE {} SET text = replace(text, '1.00', '2.00')", "line 9 does not match its hash"),
        ("DELETE FROM {} WHERE seq = 3", "line 3 is missing"),
        ("DELETE FROM {} WHERE seq > 7", "it stops at line 7, which is not the signed head (9)"),
    ],
)
def test_a_damaged_log_is_named_and_nothing_is_rebuilt_from_it(cup, statement, fault):
    standings = cup.rows("standings/")
    with guards_lifted(), connection.cursor() as cursor:
        cursor.execute(statement.format("tournaments_logline"))
    assert fault in told()
    with pytest.raises(CommandError, match="left as they are: 1"):
        rebuild()
    assert cup.rows("standings/") == standings


def test_an_unknown_tournament_is_refused(cup):
    with pytest.raises(CommandError, match="There is no tournament"):
        rebuild(str(uuid4()))
