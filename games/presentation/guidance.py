"""What a seat may do on its turn, and why not the rest. It asks `legality`, so a page needs no rules."""

from games.engine import commands
from games.engine.cards import JOKER, ORDINARY_SUIT, Card, in_deck_order
from games.engine.legality import Refusal, check_move
from games.engine.rules import CHALLENGE_COST, DOUBLE_DOWN_COST, FAILED_CHALLENGE_LOSS, SWAP_COST
from games.engine.scoring import CAUGHT_LIE_BONUS
from games.engine.state import State, Status
from games.engine.views import Json
from games.translation import Phrase
from games.translation import gettext as _


def actions() -> Json:
    challenge = _(
        "Turn a face-down card up. A lie gains you {points} points, "
        "and the truth loses you {tokens} more tokens."
    )
    return {
        "swap": {"cost": SWAP_COST, "effect": _("Trade a card for the top of the draw pile.")},
        "challenge": {
            "cost": CHALLENGE_COST,
            "effect": challenge.format(points=CAUGHT_LIE_BONUS, tokens=FAILED_CHALLENGE_LOSS),
        },
        "double_down": {"cost": DOUBLE_DOWN_COST, "effect": _("The next trick that you win counts twice.")},
    }


def choices_of(state: State, seat: int | None) -> Json | None:
    """None unless it is this seat's turn."""
    if seat is None or state.status is not Status.PLAYING or state.turn != seat:
        return None
    hand = in_deck_order(set(state.holdings[seat].hand))
    return {
        "cards": [_card(state, seat, card) for card in hand],
        "refusals": {
            "swap": _why_not(state, commands.Swap(seat, hand[0])),
            "challenge": _challenge_refusal(state, seat),
            "double_down": _why_not(state, commands.DoubleDown(seat)),
        },
    }


def _card(state: State, seat: int, card: Card) -> Json:
    # Narrowed first only to spare work: `legality` has the last word.
    same_suit = [other for other, suit in ORDINARY_SUIT.items() if suit == ORDINARY_SUIT.get(card)]
    names = ORDINARY_SUIT if card == JOKER else ()
    return {
        "card": card,
        "refusal": _why_not(state, commands.Play(seat, card)),
        "claims": [each for each in same_suit if not _refusal(state, commands.Play(seat, card, claim=each))],
        "names": [each for each in names if not _refusal(state, commands.Play(seat, card, as_=each))],
    }


def _challenge_refusal(state: State, seat: int) -> str | None:
    for played in state.trick:
        if played.face_down and not state.same_side(seat, played.seat):
            return _why_not(state, commands.Challenge(seat, played.seat))
    return _("No opponent has a face-down card in this trick.")


def _why_not(state: State, move: commands.Move) -> str | None:
    words = _refusal(state, move)
    return None if words is None else str(words)


def _refusal(state: State, move: commands.Move) -> Phrase | None:
    try:
        check_move(state, move)
    except Refusal as refusal:
        return refusal.words
    return None
