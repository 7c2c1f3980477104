import pytest

from games.presentation.explanation import score_reasons, trick_reason
from tests.games.engine.table import NAMES, given


@pytest.mark.parametrize(
    ("hands", "moves", "why", "rule"),
    [
        ("7H | 9H", "0 7H, 1 9H", "Hearts were led, and ben played 9H: the highest", "highest card"),
        ("7H | 2S", "0 7H, 1 2S", "ben played the Tongist Card", "lone Tongist"),
        ("7H | 2S | WARD", "0 7H, 1 2S, 2 WARD", "Ward took away", "highest card"),
        (
            "7H | 2S | 2S",
            "0 7H, 1 2S, 2 2S",
            "cancelled each other. Hearts were led, and ada",
            "highest card",
        ),
        ("7H | 3H | REVERSE", "0 7H, 1 3H, 2 REVERSE", "3H: with Reverse in the trick, the lowest", "lowest"),
        ("AH | JOKER", "0 AH, 1 JOKER", "It came before the other AH.", "played first"),
        ("7H | JOKER", "0 7H, 1 JOKER as KH", "ben played a Joker as KH", "highest card"),
        ("POISON | WARD", "0 POISON, 1 WARD", "No card counted", "first card wins"),
        ("2S | WARD", "0 2S, 1 WARD", "power. No card counted", "first card wins"),
        ("7H | 9H", "0 7H claim AH, 1 9H", "ada claimed AH, but the real card, 7H,", "highest card"),
        ("AH | 9H", "0 double_down, 0 AH, 1 9H", "AH (15) + 9H (9) = 24, and Double Down", "highest card"),
    ],
)
def test_a_trick_is_explained_by_the_rule_that_decided_it(hands, moves, why, rule):
    table = given(hands)
    table.when(moves)
    reason = trick_reason(table.state.last_trick, NAMES)
    assert why in reason["why"]
    assert rule in reason["rule"]


def test_each_line_of_a_score_gives_its_facts():
    table = given("7H | 2S", tongist_bonus=30)
    table.when("0 7H claim 7H, 1 challenge 0, 1 2S")
    state = table.state
    _, ben = score_reasons(state, table.score()[0].lines)
    assert [(line["points"], line["why"]) for line in ben["lines"]] == [
        (32, "Collected 7H (7) + 2S (25)."),
        (10, "Won 1 trick, and nobody won more."),
        (30, "Collected 1 Tongist Card."),
        (-6, "Still held 1 token, and lost 1 challenge."),
    ]
    assert ben["total"] == 66
    assert "scores 30" in ben["lines"][2]["rule"]
