"""The worked cases that come with the rules."""

import json
from pathlib import Path

import pytest

from games.engine import commands, tricks
from games.engine.state import Status
from tests.games.engine.table import Table, as_command

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


def trick_of(case):
    return [tricks.Played(seat, play["card"], as_=play.get("as")) for seat, play in enumerate(case["trick"])]


@pytest.mark.parametrize("case", CASES["tricks"], ids=lambda case: case["why"])
def test_the_winner_and_points_of_a_trick(case):
    assert tricks.winning_play(trick_of(case)).seat == case["winner"]
    assert tricks.trick_points(trick_of(case)) == case["points"]


@pytest.mark.parametrize("case", CASES["playable"], ids=lambda case: case["why"])
def test_what_may_be_played(case):
    assert set(tricks.playable(case["hand"], trick_of(case))) == set(case["playable"])


@pytest.mark.parametrize("case", CASES["games"], ids=lambda case: case.get("why"))
def test_a_whole_game(case):
    table = Table(case["players"], secret=bytes.fromhex(case["secret"]), **case["rules"])
    for seat, entropy in enumerate(case["entropy"]):
        table.do(commands.Ready(seat, entropy))
    assert [" ".join(hand) for hand in table.history[-1][0].hands] == case["first_hands"]

    for move in case["moves"]:
        if move["type"] == "timeout":
            assert table.state.turn == move["seat"]
            table.expire()
        else:
            table.do(as_command(move["seat"], move))
        if table.state.status is Status.SCORING:
            table.score()

    assert table.state.status is Status.FINISHED
    assert table.view(None)["rounds"] == case["rounds"]
    assert table.of_seats("score") == case["scores"]
    assert table.of_seats("place") == case["places"]
    forfeits = [event.seats for event, _ in table.history if event.type == "seats_forfeited"]
    assert forfeits == [(seat,) for seat in case["forfeited"]]
