"""Drafts, penalties and schedules."""

from datetime import datetime

import pytest

from tests.tournaments.events import KNOCKOUT, SWISS, TOURNAMENTS, ok, refusal
from tournaments.services.play import progress


def test_a_draft_is_hidden_until_it_is_published_with_its_swap(event):
    cup = event(KNOCKOUT, draft_rounds=True).start()
    assert cup.rows("tables/", by="p01") == cup.rows("rounds/", by=None) == cup.open_games() == []
    assert cup.get(cup.table("p01"), by="p01").status_code == 404
    swap = {"first": cup.entry_id("p04"), "second": cup.entry_id("p02")}
    cup.do(cup.round() + "swap/", **swap)
    cup.do(cup.round() + "publish/")
    assert [table["players"] for table in cup.rows("tables/", by=None)] == [["p01", "p02"], ["p04", "p03"]]
    assert refusal(cup.post(cup.round() + "swap/", **swap)) == "already_started"
    cup.play_games()
    assert cup.seating(2) == [["p01", "p03"]]


def test_a_swap_flags_its_rematch_and_seating_again_undoes_it(event):
    cup = event(SWISS, draft_rounds=True).start()
    cup.do(cup.round() + "publish/")
    cup.play_games()
    drafted = cup.seating(2)
    old, new = cup.seating(1)[0][1], drafted[0][1]
    cup.do(cup.round() + "swap/", first=cup.entry_id(old), second=cup.entry_id(new))
    assert cup.table_of("p01")["rematches"] == 1
    cup.do(cup.round() + "reseat/")
    assert cup.seating(2) == drafted


def test_a_penalty_changes_the_next_seating_and_can_be_taken_back(event):
    cup = event({"format": "swiss", "table_size": 2, "rounds": 2}, entries=8, draft_rounds=True).start()
    cup.do(cup.round() + "publish/")
    cup.play_games()
    before = cup.seating(2)
    penalty = cup.do("penalties/", entry=cup.entry_id("p01"), points=3.5, reason="Table talk")
    assert list(cup.points().items())[-1] == ("p01", -0.5)
    assert cup.points()[next(name for name in cup.table_of("p01")["players"] if name != "p01")] == 0
    assert cup.seating(2) != before
    reasons = [cup.rows("penalties/", by=by)[0]["reason"] for by in ("organiser", "p01", "p02", None)]
    assert reasons == ["Table talk", "Table talk", None, None]
    assert cup.do(f"penalties/{penalty['id']}/revoke/")["revoked_at"]
    assert (cup.points()["p01"], cup.seating(2)) == (3, before)


@pytest.fixture
def at_the_cut(event):
    """The two bottom seeds have won the Swiss, and their final is a draft."""
    cup = event({**SWISS, "rounds": 1, "advance": 2}, KNOCKOUT, draft_rounds=True).start()
    cup.do(cup.round() + "publish/")
    cup.play_games(strength=lambda name: int(name[1:]))
    return cup


def test_a_penalty_before_the_cut_is_published_changes_the_cut(at_the_cut):
    cup = at_the_cut
    assert "p04" in cup.seating(1, stage=2)[0]
    assert cup.rows("standings/?stage=2", by=None) == []
    cup.do("penalties/", entry=cup.entry_id("p04"), points=4, reason="Late")
    assert "p04" not in cup.seating(1, stage=2)[0]


def test_closing_at_the_cut_keeps_the_standings(at_the_cut):
    before = at_the_cut.points("?stage=1")
    at_the_cut.do("close/")
    assert (at_the_cut.status, at_the_cut.points()) == ("finished", before)


@pytest.mark.parametrize("points", [0, -1, 0.001, 1e9, "2", True])
def test_points_that_make_no_sense_are_refused(event, points):
    cup = event(SWISS, entries=2).start()
    assert refusal(cup.post("penalties/", entry=cup.entry_id("p01"), points=points, reason="x")) == "points"


@pytest.fixture
def berlin(api, organiser):
    return ok(api(organiser).post("/api/v1/leagues/", {"name": "Club", "time_zone": "europe/berlin"}))["id"]


@pytest.mark.parametrize(
    ("first", "starts"),
    [
        ("2030-03-24T23:55", ["2030-03-24T22:55:00Z", "2030-03-31T21:55:00Z"]),
        ("2030-10-20 23:55", ["2030-10-20T21:55:00Z", "2030-10-27T22:55:00Z"]),
    ],
)
def test_sunday_2355_in_berlin_outlasts_a_clock_change(event, berlin, time_machine, first, starts):
    cup = event(SWISS, entries=2, league=berlin, first_round_at=first, days_between_rounds=7).start()
    for start in starts:
        assert cup.rows("rounds/")[-1]["starts_at"] == cup.table_of("p01")["starts_at"] == start
        for seconds, games in ((-1, 0), (0, 1)):
            time_machine.move_to(datetime.fromisoformat(start).timestamp() + seconds, tick=False)
            progress.sweep()
            cup.run_tasks()
            assert len(cup.open_games()) == games
        cup.play_games()


@pytest.mark.parametrize(
    ("first", "words"),
    [
        ("2030-03-31T02:30", "does not exist"),
        ("2030-10-27T02:30", "happens twice"),
        ("2030-03-24T02:30", "Round 2: 02:30 on 31 March 2030"),
        ("0001-01-01T00:00+05:00", "Check the year"),
        ("Sunday", "wrong format"),
    ],
)
def test_an_unclear_time_gets_a_message(api, organiser, berlin, first, words):
    schedule = {"first_round_at": first, "days_between_rounds": 7}
    answer = api(organiser).post(
        TOURNAMENTS, {"name": "Cup", "stages": [SWISS], "league": berlin, **schedule}
    )
    assert refusal(answer) == "first_round_at"
    assert words in answer.json()["detail"]


def test_a_round_is_moved_by_local_time_or_offset_or_to_now(event, berlin):
    cup = event(SWISS, league=berlin, first_round_at="2040-01-01T20:00").start()
    route = cup.round() + "reschedule/"
    assert cup.do(route, starts_at="2040-01-02T20:00")["starts_at"] == "2040-01-02T19:00:00Z"
    assert cup.do(route, starts_at="2040-10-28T02:30+01:00")["starts_at"] == "2040-10-28T01:30:00Z"
    assert refusal(cup.post(route, starts_at="2040-10-28T02:30")) == "starts_at"
    cup.do(route, starts_at=None)
    assert len(cup.open_games()) == 2
    assert refusal(cup.post(route, starts_at=None)) == "already_started"
