import msgspec
import pytest

from games.engine.rules import BadOption, read_rules

RANGES = [
    ("target_score", 1, 2000),
    ("max_rounds", 1, 50),
    ("decks", 1, 2),
    ("jokers", 0, 4),
    ("tokens", 0, 10),
    ("turn_seconds", 1, 1209600),
    ("max_timeouts", 1, 100),
    ("tongist_bonus", 0, 100),
]


@pytest.mark.parametrize(("players", "decks"), [(2, 1), (4, 1), (5, 2), (6, 2)])
def test_the_defaults(players, decks):
    assert msgspec.structs.asdict(read_rules({}, players)) == {
        "target_score": 200,
        "max_rounds": None,
        "decks": decks,
        "jokers": 0,
        "power_cards": (),
        "tokens": 5,
        "teams": False,
        "turn_seconds": None,
        "max_timeouts": 3,
        "swap_discard": "bottom",
        "tongist_bonus": 25,
    }


@pytest.mark.parametrize(("option", "lowest", "highest"), RANGES)
def test_a_number_has_limits(option, lowest, highest):
    for value in (lowest, highest):
        assert getattr(read_rules({option: value}, 6), option) == value
    for value in (lowest - 1, highest + 1, True, "1", 1.5, float("inf"), float("nan"), [1]):
        with pytest.raises(BadOption, match=f"^{option}: Give a whole number from {lowest} to {highest}"):
            read_rules({option: value}, 6)


@pytest.mark.parametrize(
    ("options", "players", "message"),
    [
        ({"target": 5}, 2, "target: There is no such option. The options are target_score, "),
        ({"tokens": None}, 2, "tokens: Give a whole number"),
        ({"jokers": 3}, 4, "jokers: .* set decks to 2"),
        ({"jokers": 3, "decks": 1}, 6, "jokers: .* 2 Jokers at most"),
        ({"teams": True}, 2, "teams: Teams need four or six players, not 2"),
        ({"teams": True}, 5, "teams: Teams need four or six players, not 5"),
        ({"teams": 1}, 4, "teams: Give true or false"),
        ({"swap_discard": "middle"}, 2, 'swap_discard: Give "bottom" or "top"'),
        ({"power_cards": "WARD"}, 2, "power_cards: Give a list"),
        ({"power_cards": [1]}, 2, "power_cards: Give a list"),
        ({"power_cards": ["BOMB"]}, 2, "power_cards: 'BOMB' is not a power card"),
        ({"power_cards": ["WARD", "ward"]}, 2, "power_cards: WARD is listed twice"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, players, message):
    with pytest.raises(BadOption, match=f"^{message}"):
        read_rules(options, players)


def test_options_as_people_type_them():
    typed = {"power_cards": ["ward ", "Poison"], "swap_discard": " Top", "tokens": 3.0, "max_rounds": None}
    clean = {"power_cards": ["POISON", "WARD"], "swap_discard": "top", "tokens": 3}
    assert msgspec.json.encode(read_rules(typed, 2)) == msgspec.json.encode(read_rules(clean, 2))
