"""Getting in and out of a tournament."""

import pytest

from tests.games.playing import play_out, state_of
from tests.tournaments.events import KNOCKOUT, SWISS, account, ok, refusal


def statuses(cup):
    return {entry["player"]: entry["status"] for entry in cup.rows("entries/")}


def test_the_waiting_list_moves_up_in_order(event):
    cup = event(SWISS, entries=5, capacity=2)
    ok(cup.post(cup.entry("p01") + "withdraw/", by="p01"))
    assert list(statuses(cup).values()) == ["withdrawn", "entered", "entered", "waiting", "waiting"]
    ok(cup.patch(capacity=3))
    assert cup.start().points().keys() == {"p02", "p03", "p04"}


@pytest.mark.slow
def test_whoever_has_not_checked_in_gives_way_to_someone_who_has(event):
    cup = event(SWISS, entries=4, capacity=2, check_in=True)
    ok(cup.post(cup.entry("p01") + "check-in/", by="p01"))
    assert refusal(cup.post("start/")) == "too_few_entries"
    assert statuses(cup)["p02"] == "entered"
    cup.do(cup.entry("p04") + "check-in/")
    assert cup.start().seating(1) == [["p01", "p04"]]
    cup.do(cup.entry("p02") + "admit/")
    cup.play_games()
    assert cup.table_of("p02")["round"] == 2


def test_typed_seeds_come_first(event):
    cup = event(KNOCKOUT)
    assert ok(cup.patch(cup.entry("p04"), seed=1, name="Zoë"))["name"] == "Zoë"
    assert cup.start().seating(1) == [["p03", "p04"], ["p01", "p02"]]
    assert refusal(cup.patch(cup.entry("p04"), seed=2)) == "already_started"


@pytest.mark.slow
def test_drawn_seeds_follow_the_tournaments_draw(event, monkeypatch):
    monkeypatch.setattr("tournaments.log.chain.draw_from", lambda hash_: 7)
    orders = [list(event(SWISS, entries=6, seeding="draw").start().points()) for _ in range(2)]
    assert orders[0] == orders[1] != sorted(orders[0])


def test_a_late_entry_joins_the_next_swiss_round_with_no_points(event):
    cup = event(SWISS).start()
    assert refusal(cup.post("entries/", by="late", player=account("late").username)) == "already_started"
    cup.enter("p05")
    cup.play_games()
    assert cup.points()["p05"] == 0
    assert len(cup.table_of("p05")["players"]) == 2


def test_a_late_entry_to_a_knockout_in_play_changes_nothing(event):
    cup = event(KNOCKOUT).start()
    assert refusal(cup.post("entries/", player=account("p05").username)) == "too_late"
    assert "p05" not in statuses(cup)


def test_the_others_finish_when_someone_leaves_in_mid_game(event):
    cup = event({"format": "swiss", "table_size": 3, "rounds": 2}, entries=3, rules={"max_rounds": 1}).start()
    game = cup.deal("p01")
    ok(cup.post(cup.entry("p01") + "withdraw/", by="p01"))
    assert state_of(game).status == "playing"
    play_out(game)
    cup.run_tasks()
    assert {side["name"]: side["place"] for side in cup.table_of("p01")["entries"]}["p01"] == 3
    assert cup.seating(2) == [["p02", "p03"]]


@pytest.mark.slow
def test_leaving_and_rejoining_earns_no_bye_points(event):
    cup = event(SWISS, entries=5).start()
    loser = cup.seating(1)[0][1]
    cup.do(cup.entry(loser) + "withdraw/")
    cup.play_games()
    assert refusal(cup.post("entries/", player=loser)) == "already_entered"
    cup.do(cup.entry(loser) + "admit/")
    cup.play_games()
    assert cup.points()[loser] == 0
    assert (cup.table_of(loser)["round"], len(cup.table_of(loser)["players"])) == (3, 2)


@pytest.mark.slow
def test_someone_who_left_a_first_draft_can_come_back_after_it(event):
    cup = event(SWISS, entries=5, draft_rounds=True).start()
    cup.do(cup.entry("p01") + "withdraw/")
    cup.do(cup.round() + "publish/")
    cup.do(cup.entry("p01") + "admit/")
    cup.play_games()
    assert cup.table_of("p01")["round"] == 2


@pytest.mark.slow
def test_a_disqualified_leader_is_ranked_last_and_cannot_return_unasked(event):
    cup = event(SWISS).start()
    cup.play_games()
    assert refusal(cup.post(cup.entry("p01") + "disqualify/")) == "reason"
    cup.do(cup.entry("p01") + "disqualify/", reason="Marked cards")
    assert ok(cup.post(cup.entry("p01") + "withdraw/", by="p01"))["status"] == "disqualified"
    cup.play_to_the_end()
    assert list(cup.points())[-1] == "p01"


@pytest.mark.slow
def test_an_event_ends_when_everyone_has_left(event):
    cup = event(SWISS, draft_rounds=True).start()
    for name in ("p01", "p02", "p03"):
        cup.do(cup.entry(name) + "withdraw/")
    assert (cup.status, len(cup.points())) == ("finished", 4)


def test_a_substitute_from_the_waiting_list_takes_an_undealt_seat(event):
    cup = event(KNOCKOUT, entries=3, capacity=2).start()
    first = cup.game_of("p01")
    assert refusal(cup.post(cup.entry("p01") + "substitute/", joining="p02")) == "already_entered"
    assert cup.do(cup.entry("p01") + "substitute/", joining="P03")["name"] == "p03"
    assert (state_of(first).status, cup.game_of("p03").player_names) == ("aborted", ["p03", "p02"])


def test_a_substitute_named_in_mid_match_plays_the_next_game(event):
    cup = event({"format": "knockout", "games_per_table": 2}, entries=2, rules={"teams": True}).start()
    cup.deal("p01")
    route = cup.entry("p01") + "substitute/"
    assert refusal(cup.post(route, joining=account("q00").username)) == "leaving"
    assert cup.do(route, joining="q00", leaving="q01")["name"] == "p01 & q00"
    assert "q01" in cup.table_of("p01")["players"]
    cup.play_games()
    assert (
        cup.table_of("q00")["waiting_for"] == cup.game_of("p01").player_names == ["p02", "p01", "q02", "q00"]
    )
