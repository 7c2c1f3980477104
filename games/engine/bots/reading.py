"""What every bot reads from a view."""

from random import Random

from games.engine.cards import ORDINARY_SUIT, Card
from games.engine.state import Status
from games.engine.tricks import Played
from games.engine.views import Json


def legal_moves(view: Json) -> list[Json]:
    return view["you"]["legal_moves"] if view["you"] else []


def ready_move(view: Json, rng: Random) -> Json | None:
    """The `ready` that the game is waiting for from this seat, if it is."""
    if view["status"] != Status.WAITING or view["you"] is None:
        return None
    seat = view["seats"][view["you"]["seat"]]
    if seat["ready"] or seat["forfeited"]:
        return None
    return {"type": "ready", "entropy": f"{rng.getrandbits(64):016x}"}


def believed_trick(view: Json) -> tuple[Played, ...]:
    """The trick in progress, with each face-down card taken to be the one claimed."""
    return tuple(
        Played(play["seat"], play["card"] or play["claim"], play["claim"], play["as"], play["card"] is None)
        for play in view["trick"]
    )


def ordinary_cards(suit: str | None) -> list[Card]:
    """The ordinary cards of `suit`, lowest first, or of every suit for None."""
    return [card for card, its_suit in ORDINARY_SUIT.items() if suit in (None, its_suit)]


def open_claims(view: Json, card: Card) -> list[Card]:
    """What `card` may be claimed to be, lowest first. Empty if it must be played face up."""
    if card not in ORDINARY_SUIT or len(view["trick"]) == len(view["seats"]) - 1:
        return []
    return ordinary_cards(ORDINARY_SUIT[card])
