import pytest

from games.engine.commands import Expire, GiveTimeBack
from games.engine.events import CardPlayed, GameFinished, SeatsForfeited, TimeGivenBack, TurnTimedOut
from tests.games.engine.table import Table, after, given, types


def test_the_clock_runs_for_the_whole_turn():
    table = given("7H 3C | 9H 4C", turn_seconds=30)
    table.now = after(20)
    table.when("0 swap 3C, 0 double_down")
    assert table.state.deadline == after(30)
    table.when("0 7H")
    assert table.view(None)["deadline"] == "2030-01-01T00:00:50Z"


@pytest.mark.parametrize("turn_seconds", [30, None])
def test_a_clock_that_has_not_run_out_cannot_fire(turn_seconds):
    table = given("7H | 9H", turn_seconds=turn_seconds)
    table.now = after(29.999)
    assert table.refusal(Expire()) == ("not_in_play", "No clock has run out.")


def test_no_clock_runs_while_a_round_is_scored():
    table = given("7H | 9H", turn_seconds=30)
    table.when("0 7H, 1 9H")
    assert table.state.deadline is None
    table.now = after(100)
    table.score()
    assert table.state.deadline == after(130)


@pytest.mark.parametrize(
    ("hand", "card", "named"),
    [
        ("KH 9H 3C", "9H", None),
        ("KH JH 10H", "10H", None),
        ("4S 4D 4C", "4C", None),
        ("3H WARD REVERSE", "REVERSE", None),
        ("3H WARD POISON", "POISON", None),
        ("2S JOKER", "JOKER", "AH"),
    ],
)
def test_a_timeout_plays_the_legal_card_of_fewest_points(hand, card, named):
    table = given(f"7H | {hand} | 8H", turn_seconds=30)
    table.when("0 7H")
    assert table.expire() == [TurnTimedOut(1), CardPlayed(1, card, None, named, "clock")]


def test_the_last_timeout_forfeits_before_any_card_is_played():
    table = given("5H 6H 7H | 3C 4C 5C", turn_seconds=30, max_timeouts=2)
    table.expire()
    table.when("1 3C, 0 swap 7H")
    assert table.expire() == [TurnTimedOut(0), SeatsForfeited((0,), "timeouts"), GameFinished((2, 1))]


def test_playing_a_card_clears_the_count_of_timeouts():
    table = given("5H 6H 7H | 3C 4C 5C", turn_seconds=30, max_timeouts=2)
    table.expire()
    table.when("1 3C, 0 6H, 1 4C")
    assert types(table.expire()) == ["turn_timed_out", "card_played"]


def test_a_seat_that_timed_out_for_good_is_told_so():
    table = given("5H | 6H | 7H", turn_seconds=30, max_timeouts=1)
    assert table.expire()[-1] == CardPlayed(0, "5H", None, None, "forfeit")
    assert table.refusal("0 resign") == (
        "seat_forfeited",
        "Your seat was forfeited after too many timeouts in a row.",
    )


@pytest.mark.parametrize(
    ("start", "end", "counted_from", "deadline"),
    [
        pytest.param(10, 20, 10, 40, id="inside the turn"),
        pytest.param(-50, 10, 0, 40, id="begun before the turn"),
        pytest.param(25, 100, 25, 105, id="lasting past the deadline"),
    ],
)
def test_an_outage_is_given_back_once(start, end, counted_from, deadline):
    table, outage = given("7H | 9H", turn_seconds=30), GiveTimeBack(after(start), after(end))
    table.now = after(end)
    assert table.do(outage) == [TimeGivenBack(after(counted_from), after(end), after(deadline))]
    assert table.do(outage) == []
    assert table.state.deadline == after(deadline)


@pytest.mark.parametrize(("start", "end", "seconds"), [(-20, 0, 30), (30, 60, 30), (10, 20, None)])
def test_an_outage_that_took_nothing_gives_nothing(start, end, seconds):
    assert given("7H | 9H", turn_seconds=seconds).do(GiveTimeBack(after(start), after(end))) == []


def test_outages_add_up_on_a_start_deadline():
    table = Table(2, friendly=False, start_deadline=after(600))
    table.do(GiveTimeBack(after(100), after(160)))
    table.do(GiveTimeBack(after(150), after(200)))
    assert table.state.deadline == after(700)
