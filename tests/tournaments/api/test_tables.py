"""What a referee does at a table, and an organiser to the whole event."""

import pytest
from django.utils import timezone

from games.services import clocks
from games.services.rebuilding import rebuild
from tests.games.playing import move, play_round, state_of
from tests.tournaments.events import KNOCKOUT, SWISS, account, ok, refusal
from tournaments.services.play import progress

ONE_TABLE = {"format": "swiss", "table_size": 3, "rounds": 1}


def seconds_left(game):
    return (state_of(game).deadline - timezone.now()).total_seconds()


def test_one_table_is_put_off_while_the_others_play(event, clock):
    cup = event(KNOCKOUT).start()
    later = clock.after(3600).isoformat()
    moved = cup.do(cup.table("p01") + "reschedule/", starts_at=later)
    assert (moved["status"], moved["games"]) == ("seated", [])
    cup.deal("p02")
    assert refusal(cup.post(cup.table("p02") + "reschedule/", starts_at=later)) == "already_started"
    cup.play_games()
    assert (cup.open_games(), cup.seating(2)) == ([], [])
    clock.advance(3600)
    progress.sweep()
    cup.run_tasks()
    cup.play_to_the_end()


def test_a_match_put_off_between_games_keeps_them(event, clock):
    cup = event({**KNOCKOUT, "games_per_table": 2}, entries=2).start()
    cup.play_games()
    assert len(cup.do(cup.table("p01") + "reschedule/", starts_at=clock.after(60).isoformat())["games"]) == 1
    assert refusal(cup.post(cup.round() + "reseat/")) == "already_started"
    assert refusal(cup.post("close/")) == "tables_playing"


def test_the_others_play_without_someone_who_is_excused(event):
    cup = event(ONE_TABLE, entries=3).start()
    table = cup.do(cup.table("p01") + "excuse/", entry=cup.entry_id("p01"), reason="Ill")
    assert sorted(table["waiting_for"]) == ["p02", "p03"]
    cup.play_to_the_end()
    marks = {side["name"]: (side["absent"], side["excused"]) for side in cup.table_of("p01")["entries"]}
    assert marks == {"p01": (True, True), "p02": (False, False), "p03": (False, False)}


def test_a_walkover_is_marked_and_its_absence_can_be_excused_afterwards(event):
    cup = event({**SWISS, "rounds": 1}, entries=2).start()
    game = cup.game_of("p01")
    table = ok(cup.type_result(("p02", 1), ("p01", None), source="walkover"))
    assert (table["source"], table["games"], state_of(game).status) == ("walkover", [], "aborted")
    assert (cup.status, cup.points()) == ("finished", {"p02": 3, "p01": 0})
    route = cup.table("p01") + "excuse/"
    assert refusal(cup.post(route, entry=cup.entry_id("p02"), reason="Ill")) == "not_absent"
    table = cup.do(route, entry=cup.entry_id("p01"), reason="Ill")
    assert [side["name"] for side in table["entries"] if side["excused"]] == ["p01"]


@pytest.mark.slow
def test_a_slip_over_the_board_is_put_right(event):
    cup = event(KNOCKOUT, over_the_board=True).start()
    semi_final = cup.table("p01")
    assert ok(cup.type_result(("p04", 1), ("p01", 2)))["source"] == "over_the_board"
    ok(cup.type_result(("p02", 1), ("p03", 2)))
    assert (cup.seating(2), cup.open_games()) == ([["p02", "p04"]], [])
    ok(cup.type_result(("p01", 1), ("p04", 2), table=semi_final, later_tables="replay"))
    assert cup.seating(2) == [["p01", "p02"]]
    ok(cup.type_result(("p01", 1), ("p02", 2)))
    assert refusal(cup.type_result(("p04", 1), ("p01", 2), table=semi_final)) == "choice_needed"
    ok(cup.type_result(("p04", 1), ("p01", 2), table=semi_final, later_tables="replay"))
    assert (cup.status, cup.seating(2)) == ("running", [["p02", "p04"]])
    ok(cup.type_result(("p02", 1), ("p04", 2)))
    assert (cup.status, next(iter(cup.points()))) == ("finished", "p02")


@pytest.mark.slow
def test_a_later_table_that_was_dealt_may_stand(event):
    cup = event(KNOCKOUT).start()
    cup.play_games()
    final = cup.deal("p01")
    assert refusal(cup.type_result(("p04", 1), ("p01", 2))) == "choice_needed"
    ok(cup.type_result(("p04", 1), ("p01", 2), later_tables="stand"))
    assert (state_of(final).status, cup.points()["p04"]) == ("playing", 3)


@pytest.mark.parametrize(
    "places",
    [[("p01", 1)], [("p01", 1), ("p01", 2)], [("p01", 2), ("p02", 2)], [("p01", 1), ("p02", 3)]],
)
def test_a_result_that_does_not_fit_the_table_is_refused(event, places):
    cup = event(KNOCKOUT, entries=2).start()
    assert refusal(cup.type_result(*places)) == "results"
    assert len(cup.open_games()) == 1


@pytest.mark.parametrize("whole_event", [False, True])
def test_a_paused_clock_keeps_what_it_had(event, clock, api, whole_event):
    cup = event(KNOCKOUT, entries=2).start()
    game, route = cup.deal("p01"), "" if whole_event else cup.table("p01")
    assert cup.table_of("p01")["waiting_for"] == ["p02"]
    clock.advance(20)
    cup.do(route + "pause/", reason="Fire alarm")
    clock.advance(1000)
    clocks.run_clock(game.id)
    view = api(account("p02")).get(f"/api/v1/games/{game.id}/").json()
    assert (view["status"], view["deadline"], view["you"]["legal_moves"]) == ("paused", None, [])
    played = api(account("p02")).post(f"/api/v1/games/{game.id}/moves/", {"type": "double_down"})
    assert refusal(played) == "not_in_play"
    cup.do(cup.table("p01") + "add-time/", seconds=5)
    cup.do(route + "resume/")
    assert seconds_left(game) == 45
    cup.do(cup.table("p01") + "add-time/", seconds=100)
    assert seconds_left(game) == 145
    assert refusal(cup.post(cup.table("p01") + "add-time/", seconds=0)) == "seconds"
    live = state_of(game)
    assert (rebuild(game.id), state_of(game)) == ([], live)


def test_a_table_paused_on_its_own_outlasts_the_events_pause(event):
    cup = event(KNOCKOUT).start()
    for route in (cup.table("p01") + "pause/", "pause/", "resume/"):
        cup.do(route)
    assert [cup.game_of(name).status for name in ("p01", "p02")] == ["paused", "waiting"]


def test_a_game_whose_score_is_pending_can_be_paused(event):
    cup = event(KNOCKOUT, entries=2, rules={"target_score": 2000}).start()
    game = cup.game_of("p01")
    play_round(game)
    cup.do("pause/")
    assert (state_of(game).status, state_of(game).round) == ("paused", 2)


def test_resigning_in_a_pause_is_recorded_and_nothing_opens_until_it_ends(event):
    cup = event({**SWISS, "games_per_table": 2}, entries=2).start()
    for games_played, table_status in ((1, "seated"), (2, "finished")):
        game = cup.deal("p01")
        cup.do("pause/")
        move(game, account("p02"), type="resign")
        cup.run_tasks()
        table = cup.table_of("p01")
        assert (len(table["games"]), table["status"], cup.open_games()) == (games_played, table_status, [])
        cup.do("resume/")
        assert len(cup.open_games()) == 1


@pytest.mark.slow
def test_an_event_is_not_closed_while_a_table_plays_and_cancelling_says_what_it_aborts(event):
    cup = event(SWISS).start()
    ok(cup.type_result(*zip(cup.seating(1)[0], (1, 2), strict=True)))
    (game,) = cup.open_games()
    assert refusal(cup.post("close/")) == "tables_playing"
    assert [table["games"] for table in cup.rows("cancel/preview/")] == [[str(game.id)]]
    assert refusal(cup.post("cancel/")) == "reason"
    assert cup.do("cancel/", reason="Flood")["status"] == "cancelled"
    cup.run_tasks()
    assert (state_of(game).status, len(cup.rows("tables/"))) == ("aborted", 1)
    assert refusal(cup.post("resume/")) == refusal(cup.post("cancel/", reason="x")) == "already_ended"
