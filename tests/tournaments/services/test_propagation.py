import pytest

from tests.games.playing import state_of
from tests.tournaments.events import KNOCKOUT, SWISS, account
from tests.tournaments.services.refereeing import (
    assert_ratings_equal_a_rebuild,
    dispute,
    game_at,
    give_win,
    order,
    refused,
    rule,
    statuses,
    table_at,
)
from tournaments.models import League
from tournaments.services.leagues import leagues

DOUBLE = {"format": "double_elimination", "table_size": 2}


@pytest.mark.slow
@pytest.mark.parametrize("third_place", [False, True])
@pytest.mark.parametrize("later", ["stand", "replay"])
@pytest.mark.parametrize("final", ["waiting", "playing", "finished"])
def test_an_overturned_semi_final(event, final, later, third_place):
    cup = event({**KNOCKOUT, "third_place": third_place}).start()
    cup.play_games()
    old_final = game_at("p01", 2)
    if final == "playing":
        cup.deal("p01")
    if final == "finished":
        cup.play_to_the_end()

    give_win("p04", later=later)
    stands = later == "stand" and final != "waiting"
    tables = [["p01", "p02"], ["p03", "p04"]] if stands else [["p02", "p04"], ["p01", "p03"]]
    assert cup.seating(2) == tables[: 1 + third_place]
    assert (game_at("p02", 2) == old_final) == stands
    assert state_of(old_final).status == (final if stands or final == "finished" else "aborted")
    assert cup.status == ("finished" if stands and final == "finished" else "running")
    cup.play_to_the_end()
    assert order()[:2] == tables[0]
    assert_ratings_equal_a_rebuild()


def test_a_final_that_was_let_stand_is_left_alone_when_the_ruling_is_undone(event):
    cup = event(KNOCKOUT).start()
    cup.play_games()
    final = cup.deal("p01")
    give_win("p04", later="stand")
    give_win("p01")
    assert game_at("p01", 2) == final


@pytest.mark.slow
def test_a_replayed_quarter_final_voids_its_own_side_of_the_bracket(event):
    cup = event(KNOCKOUT, entries=8).start()
    cup.play_to_the_end()
    other_semi_final = game_at("p02", 2)
    rule(game_at("p08"), "replay", later="replay")
    assert (cup.status, cup.seating(2), cup.seating(3)) == ("running", [["p02", "p03"]], [])
    cup.play_to_the_end(strength=lambda name: name)
    assert (cup.seating(2), cup.seating(3)) == ([["p04", "p08"], ["p02", "p03"]], [["p02", "p08"]])
    assert (order()[0], game_at("p02", 2)) == ("p08", other_semi_final)
    assert_ratings_equal_a_rebuild()


@pytest.mark.parametrize(
    ("started", "later", "finalist"), [(False, None, "p03"), (True, "replay", "p03"), (True, "stand", "p02")]
)
def test_a_changed_cut_into_a_playoff(event, started, later, finalist):
    cup = event({**SWISS, "rounds": 1, "advance": 2}, KNOCKOUT)
    cup.start()
    assert ["p02", "p03"] in cup.seating(1)
    cup.play_games()
    if started:
        cup.deal("p01")
    give_win("p03", later=later)
    assert cup.seating(1, stage=2) == [["p01", finalist]]
    cup.play_to_the_end()
    assert order()[:2] == ["p01", finalist]


@pytest.mark.slow
def test_an_overturned_grand_final_calls_for_its_reset_and_takes_it_back(event):
    cup = event(DOUBLE).start()
    cup.play_to_the_end()
    give_win("p02", 4)
    assert (cup.status, cup.seating(5)) == ("running", [["p01", "p02"]])
    cup.play_to_the_end(strength=lambda name: name)
    assert order()[0] == "p02"
    give_win("p01", 4, later="replay")
    assert (cup.status, cup.seating(5), order()[0]) == ("finished", [], "p01")
    give_win("p02", 4)
    assert statuses(5) == ["playing"]


def test_a_reset_that_is_called_for_late_comes_before_the_next_stage(event):
    cup = event({**DOUBLE, "advance": 2}, KNOCKOUT, entries=2).start()
    cup.play_games()
    cup.play_games()
    give_win("p02", 2)
    assert (statuses(3), statuses(1, stage=2)) == (["playing"], [])
    cup.play_to_the_end()
    assert statuses(1, stage=2) == ["finished"]


@pytest.mark.parametrize(("later", "losers_final"), [("stand", ["p02", "p03"]), ("replay", ["p01", "p03"])])
def test_an_overturned_winners_final_leaves_two_entries_for_the_grand_final(event, later, losers_final):
    cup = event(DOUBLE).start()
    cup.play_games()
    cup.play_games()
    cup.deal("p02")
    give_win("p02", 2, later=later)
    assert cup.seating(3) == [losers_final]
    cup.play_games()
    assert cup.seating(4) == [["p01", "p02"]]
    cup.play_to_the_end()


@pytest.mark.slow
def test_swiss_rounds_that_have_started_stand_and_the_next_is_seated_again(event):
    cup = event(SWISS, entries=8).start()
    cup.play_games()
    waiting = cup.seating(2)
    give_win("p08")
    assert cup.seating(2) != waiting
    opponent = next(name for name in cup.table_of("p08")["players"] if name != "p08")
    assert cup.points()[opponent] == cup.points()["p08"] == 3

    cup.deal("p02")
    begun = [table["id"] for table in cup.rows("tables/?round=2")]
    give_win("p07", later="replay")
    assert [table["id"] for table in cup.rows("tables/?round=2")] == begun
    cup.play_to_the_end()
    rule(game_at("p06"), "replay", later="replay")
    assert (table_at("p06", 1).status, statuses(2) + statuses(3)) == ("playing", ["finished"] * 8)
    cup.play_to_the_end()


@pytest.mark.parametrize("later", ["stand", "replay"])
def test_nobody_decides_the_fate_of_a_later_table_that_they_played_at(event, later):
    cup = event(KNOCKOUT).start()
    leagues.set_role(cup.organiser, League.objects.get(), account("p02"), "organiser")
    cup.play_to_the_end()
    with refused("own_game"):
        give_win("p04", by="p02", later=later)
    assert (cup.status, order()[0]) == ("finished", "p01")


def test_a_dispute_on_a_table_that_is_taken_away_still_gets_its_answer(event):
    cup = event(KNOCKOUT).start()
    cup.play_games()
    final = cup.deal("p01")
    complaint = dispute("p02", 2)
    give_win("p04", later="replay")
    rule(final, "dismiss", dispute=complaint)
    complaint.refresh_from_db()
    assert complaint.status == "ruled"
