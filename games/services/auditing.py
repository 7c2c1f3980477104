"""Checks a stored game against its own events. Nothing that it says can name a card."""

from collections.abc import Iterator

from games.audit import Checked, Fault, check_events
from games.engine import chain
from games.engine.seats import nth_seat
from games.engine.state import State
from games.models import Event, Game
from games.store import history
from games.store.summary import game_summary, seat_summaries
from tongist.core.keys import signing
from tongist.core.keys.signatures import is_signed_by


def check(game: Game) -> tuple[Checked | None, list[str]]:
    """What the events give, if they hold, and each fault. Read `game` in the same snapshot."""
    faults = []
    if game.events.filter(seq__gt=game.seq).exists():
        faults.append(f"there are events past the signed head ({game.seq})")
    try:
        links = history.checked_links(game)
        checked = check_events(
            ((link.text, link.hash) for link in links), bytes.fromhex(game.secret), game.id
        )
    except history.DamagedGame as damaged:
        return None, [*faults, damaged.fault]
    except Fault as fault:
        # Its reason may name hidden cards.
        return None, [*faults, f"event {fault.seq} is chained and signed, but is not what the rules give"]
    summary = {**game_summary(checked.state), "created_at": chain.read_event(links[0].text)[1]}
    altered = [name for name, value in summary.items() if getattr(game, name) != value]
    if checked.state.friendly != (game.host is None):
        altered.append("host")
    if altered:
        faults.append(f"its row differs from its events in {', '.join(altered)}")
    return checked, [*faults, *_seat_faults(game, checked.state), *_receipt_faults(game)]


def _seat_faults(game: Game, state: State) -> Iterator[str]:
    seats = {seat.number: seat for seat in game.seats.all()}
    for number, summary in enumerate(seat_summaries(state)):
        if (seat := seats.pop(number, None)) is None:
            yield f"the {nth_seat(number)} was removed"
        elif altered := [name for name, value in summary.items() if getattr(seat, name) != value]:
            yield f"the {nth_seat(number)} differs from the events in {', '.join(altered)}"
    for number in seats:
        yield f"the {nth_seat(number)} is not in the events"


def _receipt_faults(game: Game) -> Iterator[str]:
    keys = signing.public_keys()
    kept = Event.objects.filter(game=game).exclude(request_key="")
    for seq, hash_, signature in kept.values_list("seq", "hash", "receipt_signature"):
        if not any(is_signed_by(key, chain.receipt_message(game.id, seq, hash_), signature) for key in keys):
            yield f"the receipt kept with event {seq} is not signed by any of this server's keys"
