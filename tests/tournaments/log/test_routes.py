"""`log/` and `head/`, as a stranger's program reads them."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.faults.log_checks import broken_links
from tests.games.playing import bot_move, move
from tests.tournaments.events import KNOCKOUT, SWISS, account, ok, refusal
from tongist.core.keys import signing
from tongist.core.keys.signatures import is_signed_by


def seatings(cup):
    return [line["data"] for line in cup.rows("log/", by=None) if line["type"] == "round_seated"]


def swap(cup):
    first, second = (cup.entry_id(table["players"][0]) for table in cup.rows("tables/")[-2:])
    cup.do(cup.round() + "swap/", first=first, second=second, reason="They are sisters")


def is_signed(head, key):
    return is_signed_by(key, "tongist-head/1:{tournament}:{seq}:{hash}".format_map(head), head["signature"])


def test_the_log_is_a_chain_that_ends_in_the_signed_head_and_holds_no_words(event):
    cup = event(KNOCKOUT, name="Jubilee").start()
    cup.do("penalties/", entry=cup.entry_id("p01"), points=1, reason="Rudeness")
    cup.play_to_the_end()
    log, head = cup.rows("log/", by=None), ok(cup.get("head/", by=None))
    assert list(broken_links(log)) == []
    assert {frozenset(line) for line in log} == {frozenset({"seq", "type", "at", "data", "hash"})}
    assert (head["tournament"], head["seq"], head["hash"]) == (cup.id, len(log), log[-1]["hash"])
    assert is_signed(head, signing.public_key())
    assert [word for word in ("Jubilee", "Rudeness", "p01", "organiser") if word in json.dumps(log)] == []
    final = seatings(cup)[-1]
    assert (final["stage"], final["round"], final["by_hand"]) == (1, 2, False)
    assert final["tables"] == [[side["entry"] for side in cup.table_of("p01")["entries"]]]


def test_the_log_is_paged(event):
    cup = event(SWISS)
    log, paged, url = cup.rows("log/"), [], f"{cup.path}log/?after=1&limit=2"
    while url:
        page = ok(cup.client(None).get(url))
        paged, url = [*paged, page["results"]], page["next"]
    assert paged == [log[1:3], log[3:5]]
    assert cup.rows("log/?after=1&offset=2") == log[3:]
    assert cup.rows("log/?after=5") == cup.rows("log/?after=2000000000&offset=2000000000") == []
    assert refusal(cup.get("log/?after=-1")) == refusal(cup.get("log/?after=soon")) == "after"


def test_a_private_leagues_log_is_for_its_own_people(event):
    cup = event(SWISS)
    ok(cup.client("organiser").patch(f"/api/v1/leagues/{cup.league}/", {"is_public": False}))
    for route in ("log/", "head/"):
        assert [cup.get(route, by).status_code for by in (None, "eve", "p01", "organiser")] == [
            404,
            404,
            200,
            200,
        ]


def test_after_a_rotation_the_same_head_is_signed_by_the_new_key(event, settings):
    cup = event(SWISS)
    before, old = ok(cup.get("head/")), signing.public_key()
    settings.SIGNING_KEY, new = signing.new_key()
    assert cup.get("head/").json()["code"] == "log_damaged"
    settings.RETIRED_PUBLIC_KEYS = [old]
    after = ok(cup.get("head/"))
    assert (after["hash"], is_signed(after, new), is_signed(before, old)) == (before["hash"], True, True)
    assert cup.start().status == "running"


@pytest.mark.slow
def test_a_draft_never_shows_and_is_by_hand_only_if_it_was_published_swapped(event):
    cup = event(SWISS, draft_rounds=True).start()
    before = cup.rows("log/")
    swap(cup)
    cup.do(cup.round() + "reschedule/", starts_at=None)
    cup.do(cup.table("p01") + "excuse/", entry=cup.entry_id("p01"), reason="Ill")
    cup.do(cup.round() + "reseat/")
    assert (cup.rows("log/"), seatings(cup)) == (before, [])
    cup.do(cup.round() + "publish/")
    cup.play_games()
    swap(cup)
    assert len(seatings(cup)) == 1
    cup.do(cup.round() + "publish/")
    assert [seating["by_hand"] for seating in seatings(cup)] == [False, True]


def test_a_swap_in_a_published_round_gives_it_again_by_hand(event):
    cup = event(SWISS, first_round_at="2099-01-01T20:00").start()
    swap(cup)
    first, again = seatings(cup)
    assert (first["by_hand"], again["by_hand"]) == (False, True)
    assert again["tables"] == [[side["entry"] for side in table["entries"]] for table in cup.rows("tables/")]
    assert again["tables"] != first["tables"]


def test_a_move_takes_no_tournament_lock_and_writes_no_line(event):
    cup = event(KNOCKOUT).start()
    game, head = cup.game_of("p01"), ok(cup.get("head/"))
    cup.deal("p01")
    with CaptureQueriesContext(connection) as queries:
        bot_move(game)
        assert move(game, account("p01"), type="resign").state.is_over
    assert len(queries) > 0
    assert [query["sql"] for query in queries if "tournaments_" in query["sql"]] == []
    assert ok(cup.get("head/")) == head
