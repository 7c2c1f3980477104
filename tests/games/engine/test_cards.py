import pytest

from games.engine.cards import ALL_CARDS, read_card


@pytest.mark.parametrize(
    "text",
    ["10h", "TH", "th", "10♥", "10♡", "♥10", "h10", " 10 H\n", "10♥\ufe0f", "10\xa0H", "\uff11\uff10\uff28"],
)
def test_a_card_as_people_type_it(text):
    assert read_card(text) == "10H"


def test_every_card_reads_as_itself_in_either_case():
    assert [read_card(card.lower()) for card in ALL_CARDS] == list(ALL_CARDS)


def test_the_four_suit_signs():
    assert [read_card(f"A{sign}") for sign in "♣♦♥♠"] == ["AC", "AD", "AH", "AS"]


@pytest.mark.parametrize("text", ["", " ", "H", "10", "T", "1H", "11H", "7X", "7HH", "7H 8H", "JOKERS", "\0"])
def test_text_that_is_no_card(text):
    assert read_card(text) is None
