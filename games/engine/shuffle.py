"""The specified shuffle, which anyone can repeat once the secret is out."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache

from games.engine.cards import JOKER, PACK, Card
from games.engine.keyed import keyed_hash
from games.engine.rules import Rules

SECRET_BYTES = 32


def commitment_to(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def unshuffled_deck(rules: Rules) -> tuple[Card, ...]:
    return PACK * rules.decks + (JOKER,) * rules.jokers + tuple(sorted(rules.power_cards))


def shuffled_deck(rules: Rules, secret: bytes, entropy: Iterable[str], deal: int) -> tuple[Card, ...]:
    """The deck for a game's `deal`th deal, top card first."""
    tag = keyed_hash(keyed_hash(secret)(b"deal:" + ",".join(entropy).encode()))
    deck = unshuffled_deck(rules)
    cards = dict(zip(map(tag, _labels(deal, len(deck))), deck, strict=True))
    return tuple(map(cards.__getitem__, sorted(cards)))


@lru_cache(maxsize=64)
def _labels(deal: int, cards: int) -> tuple[bytes, ...]:
    return tuple(b"%d:%d" % (deal, number) for number in range(cards))
