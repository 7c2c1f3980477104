"""What a referee may rule, and what follows from it."""

import pytest

from games.engine.commands import Abort, Pause, Resume, Rule
from games.engine.events import (
    DisputeDismissed,
    GameVoided,
    PlacesSet,
    RoundVoided,
    ScoreAdjusted,
    SeatReinstated,
    SeatRuledOut,
)
from tests.games.engine.table import REFEREE, RULED, Table, after, given, types


def rule(table, kind, *terms):
    return types(table.do(Rule(kind(*RULED, *terms))))


def refusal(table, kind, *terms):
    code, detail = table.refusal(Rule(kind(*RULED, *terms)))
    assert code == "bad_ruling"
    return detail


def finished(seats=3, **options):
    """The higher the seat, the higher its score."""
    hands = " | ".join(f"{3 + seat}H" for seat in range(seats))
    table = given(hands, scores=[100 * seat for seat in range(seats)], max_rounds=1, **options)
    table.when(", ".join(f"{seat} {3 + seat}H" for seat in range(seats)))
    table.score()
    return table


def test_nobody_rules_on_their_own_game():
    assert "sit in" in Table(2).start().refusal(Rule(DisputeDismissed("ben", RULED[1])))[1]


def test_a_dismissal_leaves_the_turn_and_its_clock_alone():
    table = Table(2, turn_seconds=30).start()
    table.now = after(10)
    assert rule(table, DisputeDismissed) == ["dispute_dismissed"]
    assert (table.state.turn, table.state.deadline) == (1, after(30))


def test_a_voided_round_is_dealt_afresh_by_the_same_dealer():
    table = Table(2, turn_seconds=30).start()
    first, card = table.history[-1][0], table.state.holdings[1].hand[0]
    table.when(f"1 swap {card}, 1 double_down")
    table.now = after(20)
    assert rule(table, RoundVoided, 1) == ["round_voided", "round_dealt"]
    again = table.history[-1][0]
    assert (again.round, again.deal, again.dealer) == (1, 2, 0)
    assert again.hands != first.hands
    assert (table.of_seats("tokens"), table.of_seats("doubling")) == ([5, 5], [False, False])
    assert table.state.deadline == after(50)


def test_a_round_can_be_voided_until_it_is_scored():
    table = given("7H | 9H")
    table.when("0 7H, 1 9H")
    rule(table, RoundVoided, 1)
    assert (table.state.status, table.state.rounds, table.of_seats("score")) == ("playing", (), [0, 0])

    table = given("7H | 9H")
    table.when("0 7H, 1 9H")
    table.score()
    assert "not in play" in refusal(table, RoundVoided, 1)
    assert "not in play" in refusal(Table(2), RoundVoided, 0)


def test_a_round_voided_in_a_pause_stays_paused_with_a_whole_turn_to_come():
    table = Table(2, turn_seconds=30).start()
    table.now = after(29)
    table.do(Pause(REFEREE))
    assert rule(table, RoundVoided, 1) == ["round_voided", "round_dealt", "game_paused"]
    table.now = after(100)
    table.do(Resume(REFEREE))
    assert table.state.deadline == after(130)


def test_an_adjustment_ends_a_game_only_when_its_round_is_scored():
    table = given("7H | 9H")
    assert rule(table, ScoreAdjusted, 0, 500) == ["score_adjusted"]
    table.when("0 7H, 1 9H")
    assert types(table.score()) == ["round_scored", "game_finished"]
    assert table.of_seats("place") == [1, 2]


def test_an_adjustment_after_the_end_moves_the_places_and_another_undoes_it():
    table = finished()
    assert rule(table, ScoreAdjusted, 0, 1) == ["score_adjusted"]
    assert rule(table, ScoreAdjusted, 0, 900) == ["score_adjusted", "places_revised"]
    assert table.of_seats("place") == [1, 3, 2]
    rule(table, ScoreAdjusted, 0, -900)
    assert table.of_seats("place") == [3, 2, 1]


def test_places_that_were_set_outlast_an_adjustment_but_not_a_forfeit():
    table = finished()
    rule(table, PlacesSet, (1, 2, 2))
    assert rule(table, ScoreAdjusted, 1, 900) == ["score_adjusted"]
    rule(table, SeatRuledOut, 0)
    assert table.of_seats("place") == [3, 1, 1]


def test_a_team_loses_its_set_place_once_both_partners_are_out():
    table = finished(4, teams=True)
    rule(table, SeatRuledOut, 0)
    rule(table, PlacesSet, (1, 2, 1, 2))
    assert rule(table, SeatRuledOut, 2) == ["seat_ruled_out", "places_revised"]
    assert table.of_seats("place") == [2, 1, 2, 1]


def test_ruling_out_the_only_seat_left_is_refused_since_it_would_still_win():
    table = Table(2).start()
    table.when("1 resign")
    assert "Set the game's places" in refusal(table, SeatRuledOut, 0)


def test_a_seat_ruled_out_is_played_for_until_it_is_reinstated():
    table = given("7H 8H | 9H 3H | 2H 4H")
    assert rule(table, SeatRuledOut, 0) == ["seat_ruled_out", "card_played"]
    assert "already" in refusal(table, SeatRuledOut, 0)
    rule(table, SeatReinstated, 0)
    table.when("1 3H, 2 2H")
    assert (table.state.turn, table.of_seats("cards")) == (0, [1, 1, 1])
    assert "has not forfeited" in refusal(table, SeatReinstated, 0)


def test_ruling_out_the_last_opponent_ends_the_game():
    assert rule(Table(2).start(), SeatRuledOut, 1) == ["seat_ruled_out", "game_finished"]


def test_a_latecomer_who_is_reinstated_no_longer_counts_as_absent():
    table = Table(3, friendly=False, start_deadline=after(60))
    table.when("0 ready, 1 ready")
    table.expire()
    assert table.state.players[2].absent
    rule(table, SeatReinstated, 2)
    table.when("2 resign")
    assert not table.state.players[2].absent


def test_a_game_whose_secret_is_out_is_never_played_on():
    table = Table(2).start()
    table.when("1 resign")
    assert "secret is out" in refusal(table, SeatReinstated, 1)
    assert "secret is out" in refusal(table, RoundVoided, 1)


def test_a_voided_game_ends_and_takes_only_a_dismissal():
    table = Table(2).start()
    assert rule(table, GameVoided) == ["game_voided", "game_aborted"]
    assert "set aside" in refusal(table, GameVoided)
    assert rule(table, DisputeDismissed) == ["dispute_dismissed"]
    assert rule(finished(), GameVoided) == ["game_voided"]


def test_an_aborted_game_can_only_be_replayed():
    table = Table(2).start()
    table.do(Abort(REFEREE))
    assert "aborted" in refusal(table, ScoreAdjusted, 0, 5)
    assert rule(table, GameVoided) == ["game_voided"]


@pytest.mark.parametrize(
    ("kind", "terms", "words"),
    [
        (ScoreAdjusted, (-1, 5), "seats here"),
        (ScoreAdjusted, (0, 0), "1 to 2000"),
        (ScoreAdjusted, (0, -2001), "1 to 2000"),
        (SeatRuledOut, (4,), "seats here"),
        (PlacesSet, ((1, 2),), "each of the 4"),
        (PlacesSet, ((1, 2, 2, 1),), "Partners"),
        (PlacesSet, ((0, 1, 0, 1),), "start at 1"),
        (PlacesSet, ((1, 3, 1, 3),), "start at 1"),
    ],
)
def test_terms_out_of_range_are_refused(kind, terms, words):
    assert words in refusal(finished(4, teams=True), kind, *terms)


def test_places_wait_for_the_end():
    assert "only once" in refusal(Table(2).start(), PlacesSet, (1, 2))
