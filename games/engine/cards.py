"""Cards are their written names, such as `10D`. This module reads them and knows their worth."""

import re
import unicodedata
from typing import NamedTuple

from games.engine.power_cards import POWER_CARDS
from games.translation import pgettext

Card = str


class SuitName(NamedTuple):
    """Translated each time that it is put into a sentence."""

    suit: str

    def __str__(self) -> str:
        return {
            "C": pgettext("suit", "Clubs"),
            "D": pgettext("suit", "Diamonds"),
            "H": pgettext("suit", "Hearts"),
            "S": pgettext("suit", "Spades"),
        }[self.suit]


SUIT_NAMES = {suit: SuitName(suit) for suit in "CDHS"}
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
JOKER = "JOKER"
TONGIST = "2S"

PACK: tuple[Card, ...] = tuple(rank + suit for suit in SUIT_NAMES for rank in RANKS)
ALL_CARDS: tuple[Card, ...] = (*PACK, JOKER, *sorted(POWER_CARDS))
DECK_ORDER = {card: position for position, card in enumerate(ALL_CARDS)}
RANK = {card: RANKS.index(card[:-1]) + 2 for card in PACK}
# The Tongist Card is not ordinary, so it has no entry here and never counts as holding spades.
ORDINARY_SUIT = {card: card[-1] for card in PACK if card != TONGIST}
POINTS = {
    **{card: 15 if rank == 14 else min(rank, 10) for card, rank in RANK.items()},
    TONGIST: 25,
    JOKER: 20,
    **{name: power.points for name, power in POWER_CARDS.items()},
}

_position = DECK_ORDER.__getitem__
_SUIT_SIGNS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS")
# Phones follow a suit sign with a variation selector, to draw it as an emoji.
_PADDING = re.compile("[\\s\u200b\ufe0e\ufe0f\ufeff]")


def read_card(text: str) -> Card | None:
    """The card that a person meant by `10h`, `TH`, `10♥` or `♥10`, or None if there is none."""
    name = _PADDING.sub("", unicodedata.normalize("NFKC", text)).translate(_SUIT_SIGNS).upper()
    if name in DECK_ORDER:
        return name
    if name[:1] in SUIT_NAMES:
        name = name[1:] + name[0]
    if name.startswith("T"):
        name = "10" + name[1:]
    return name if name in RANK else None


def in_deck_order(cards: tuple[Card, ...] | set[Card]) -> list[Card]:
    return sorted(cards, key=_position)
