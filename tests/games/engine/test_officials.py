"""What a game's host may do to it."""

import pytest

from games.engine.commands import Abort, AddTime, Expire, GiveTimeBack, Pause, RemoveSeats, Resume
from games.engine.evolve import replay
from tests.games.engine.table import Table, after, given, types

BY = "referee"


def test_a_pause_stops_the_clock_and_the_game_replays_to_the_same_state():
    table = Table(2, turn_seconds=30).start()
    for seconds, command in ((10, Pause(BY)), (50, AddTime(BY, 5)), (500, Resume(BY)), (501, AddTime(BY, 7))):
        table.now = after(seconds)
        table.do(command)
        assert replay(table.history) == table.state
    assert (table.state.status, table.state.deadline) == ("playing", after(500 + 20 + 5 + 7))


def test_a_paused_game_takes_no_move_timeout_or_lost_time():
    table = given("7H | 9H", turn_seconds=30)
    table.do(Pause(BY))
    table.now = after(100)
    for refused in ("0 7H", Expire(), Pause(BY)):
        assert table.refusal(refused) == ("not_in_play", "The game is paused.")
    assert table.do(GiveTimeBack(after(10), after(20))) == []


def test_whoever_resigned_in_a_pause_is_played_for_only_when_it_ends():
    table = given("7H | 9H | 2H")
    table.do(Pause(BY))
    assert types(table.when("0 resign")) == ["seats_forfeited"]
    assert types(table.do(Resume(BY))) == ["game_resumed", "card_played"]


def test_removing_the_last_unready_seat_in_a_pause_deals_when_it_ends():
    table = Table(3, friendly=False, start_deadline=after(600))
    table.when("0 ready, 1 ready")
    table.do(Pause(BY))
    assert types(table.do(RemoveSeats(BY, (2,)))) == ["seats_forfeited"]
    assert types(table.do(Resume(BY))) == ["game_resumed", "round_dealt"]


def test_removing_a_team_ends_the_game_for_the_other():
    table = Table(4, teams=True).start()
    table.do(RemoveSeats(BY, (0, 2)))
    assert table.of_seats("place") == [2, 1, 2, 1]


def test_time_cannot_be_added_where_no_clock_runs():
    assert given("7H | 9H").refusal(AddTime(BY, 5)) == ("not_in_play", "No clock is running in this game.")


@pytest.mark.parametrize("command", [Pause(BY), Resume(BY), AddTime(BY, 5), RemoveSeats(BY, (0,)), Abort(BY)])
def test_nothing_follows_an_abort(command):
    table = given("7H | 9H", turn_seconds=30)
    table.do(Pause(BY))
    assert types(table.do(Abort(BY))) == ["game_aborted"]
    assert table.refusal(command)[0] == "not_in_play"
