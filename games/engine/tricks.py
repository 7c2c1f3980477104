"""What may be played to a trick, and who wins it."""

from collections.abc import Sequence

from msgspec import Struct, field

from games.engine.cards import DECK_ORDER, JOKER, ORDINARY_SUIT, POINTS, RANK, SUIT_NAMES, TONGIST, Card
from games.engine.power_cards import POWER_CARDS, Contest

_PLAIN_CONTEST = Contest()
_OF_SUIT = {suit: {card for card, its in ORDINARY_SUIT.items() if its == suit} for suit in SUIT_NAMES}
_FOLLOWS = {suit: {*cards, JOKER, *POWER_CARDS}.__contains__ for suit, cards in _OF_SUIT.items()}


class Played(Struct, frozen=True, gc=False):
    """A card on the table. A challenge turns it face up, and its claim stays beside it."""

    seat: int
    card: Card
    claim: Card | None = None
    as_: Card | None = field(default=None, name="as")
    face_down: bool = False


def led_suit(trick: Sequence[Played]) -> str | None:
    for played in trick:
        ranks_as = played.as_ or played.card
        if ranks_as in RANK:
            return ranks_as[-1]
    return None


def holding(hand: Sequence[Card], suit: str) -> list[Card]:
    return [card for card in hand if ORDINARY_SUIT.get(card) == suit]


def playable(hand: Sequence[Card], trick: Sequence[Played]) -> Sequence[Card]:
    """In the hand's order."""
    suit = led_suit(trick) if trick else None
    if suit is None:
        return hand if TONGIST not in hand else [card for card in hand if card != TONGIST] or hand
    return hand if _OF_SUIT[suit].isdisjoint(hand) else [*filter(_FOLLOWS[suit], hand)]


def cheapest_playable(hand: Sequence[Card], trick: Sequence[Played]) -> Card:
    """The card that the server plays for a seat that timed out or forfeited."""
    return min(playable(hand, trick), key=lambda card: (POINTS[card], DECK_ORDER[card]))


def unnamed_rank(card: Card, trick: Sequence[Played]) -> Card | None:
    """What `card` is played as when its player names nothing."""
    return "A" + (led_suit(trick) or "S") if card == JOKER else None


def contest_of(trick: Sequence[Played]) -> Contest:
    contest = _PLAIN_CONTEST
    for played in trick:
        if played.card in POWER_CARDS:
            contest = POWER_CARDS[played.card].effect(contest)
    return contest


def winning_play(trick: Sequence[Played]) -> Played:
    contest = contest_of(trick)
    tongists = [played for played in trick if played.card == TONGIST]
    if len(tongists) == 1 and contest.tongist_wins:
        return tongists[0]
    suit = led_suit(trick)
    winner, best = trick[0], None
    for played in trick:
        card = played.as_ or played.card
        if suit and card in _OF_SUIT[suit]:
            strength = -RANK[card] if contest.lowest_wins else RANK[card]
            if best is None or strength > best:  # The first of equals wins.
                winner, best = played, strength
    return winner


def trick_points(trick: Sequence[Played]) -> int:
    return sum([POINTS[played.card] for played in trick])
