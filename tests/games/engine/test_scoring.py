import pytest

from games.engine.events import GameFinished, ScoreLine
from tests.games.engine.table import given, types


def test_all_seven_tricks_are_perfect():
    ranks = "3456789"
    table = given(" ".join(f"{rank}H" for rank in ranks) + "|" + " ".join(f"{rank}C" for rank in ranks))
    for rank in ranks:
        table.when(f"0 {rank}H, 1 {rank}C")
    assert table.score()[0].lines == (
        ScoreLine(84, 0, 0, most_tricks=10, tongist=0, perfect=50, tokens=-10, total=134),
        ScoreLine(0, 0, 0, most_tricks=0, tongist=0, perfect=0, tokens=-10, total=-10),
    )


def test_everyone_tied_for_most_tricks_gets_the_bonus():
    table = given("AH 3C | 3H AC | 4H 4C")
    table.when("0 AH, 1 3H, 2 4H, 0 3C, 1 AC, 2 4C")
    assert [line.most_tricks for line in table.score()[0].lines] == [10, 10, 0]


def test_each_2s_collected_earns_the_bonus():
    table = given("3H | 2S | 2S", decks=2, tongist_bonus=7)
    table.when("0 3H, 1 2S, 2 2S")
    line = table.score()[0].lines[0]
    assert (line.cards, line.tongist) == (53, 14)


@pytest.mark.parametrize(
    ("scores", "options", "places"),
    [
        pytest.param((171, 0, 5, 9), {}, None, id="one short of the target"),
        pytest.param((172, 0, 5, 9), {}, (1, 4, 3, 2), id="on the target"),
        pytest.param((172, 200, 5, 9), {}, None, id="a shared lead plays on"),
        pytest.param((172, 5, 5, 0), {}, (1, 2, 2, 4), id="a shared place"),
        pytest.param((0, 28, 200, 0), {}, (2, 3, 1, 4), id="tricks split equal scores"),
        pytest.param((0, 1, 2, 3), {"max_rounds": 1}, (1, 4, 3, 2), id="the last round"),
        pytest.param((0, 28, 2, 3), {"max_rounds": 1}, None, id="a shared lead outlasts the last round"),
        pytest.param((0, 100, 150, 100), {"teams": True}, (2, 1, 2, 1), id="partners add up"),
        pytest.param((72, 100, 100, 100), {"teams": True}, None, id="teams share the lead"),
    ],
)
def test_the_end_of_a_game_once_seat_0_has_scored_28(scores, options, places):
    table = given("6H | 3H | 4H | 5H", scores=scores, tokens=0, **options)
    table.when("0 6H, 1 3H, 2 4H, 3 5H")
    last = table.score()[-1]
    assert last == GameFinished(places) if places else last.type == "round_dealt"


def test_six_players_partner_the_seat_opposite():
    assert given("3H | 4H | 5H | 6H | 7H | 8H", teams=True).state.sides == [(0, 3), (1, 4), (2, 5)]


def test_a_side_that_is_out_scores_but_cannot_end_the_game():
    table = given("3H | AH | 4H", scores=(0, 500, 0), tokens=0)
    table.when("1 resign, 0 3H, 2 4H")
    assert types(table.score())[:2] == ["round_scored", "round_dealt"]
    assert table.of_seats("score") == [0, 532, 0]
