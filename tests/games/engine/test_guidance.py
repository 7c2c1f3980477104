from games.presentation.guidance import choices_of
from tests.games.engine.table import given


def cards_of(table, seat):
    return {choice["card"]: choice for choice in choices_of(table.state, seat)["cards"]}


def test_only_the_seat_on_turn_has_choices():
    state = given("7H | 9H").state
    assert [choices_of(state, seat) is None for seat in (0, 1, None)] == [False, True, True]


def test_a_leader_may_claim_any_ordinary_card_of_the_suit():
    cards = cards_of(given("3S 2S JOKER | 9H 4C 5C", jokers=1), 0)
    assert cards["3S"]["claims"] == [f"{rank}S" for rank in [*range(3, 11), *"JQKA"]]
    assert "cannot lead" in cards["2S"]["refusal"]
    assert (cards["JOKER"]["claims"], len(cards["JOKER"]["names"])) == ([], 51)


def test_the_last_to_play_follows_suit_face_up():
    table = given("7H 3C 5C | 9H 4C JOKER", jokers=1)
    table.when("0 7H")
    cards = cards_of(table, 1)
    assert cards["9H"] == {"card": "9H", "refusal": None, "claims": [], "names": []}
    assert cards["4C"]["refusal"] == "Hearts were led and you hold 9H."
    assert {name[-1] for name in cards["JOKER"]["names"]} == {"H"}
    assert "No opponent" in choices_of(table.state, 1)["refusals"]["challenge"]


def test_choices_tell_nothing_of_a_face_down_card():
    def facing(card):
        table = given(f"{card} 3C | 9H 4C", tokens=2)
        table.when(f"0 {card} claim AH")
        return choices_of(table.state, 1)

    assert facing("7H") == facing("AH")
    assert facing("7H")["refusals"] == {
        "swap": None,
        "challenge": None,
        "double_down": "A Double Down costs 3 tokens and you have 2.",
    }
