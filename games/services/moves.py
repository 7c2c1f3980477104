"""A player's move, from its body to its receipt."""

import hashlib
import hmac
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, NamedTuple, TypedDict
from uuid import UUID

import msgspec
from django.utils.translation import gettext as _

from games import access
from games.engine import chain, events
from games.engine.commands import Challenge, DoubleDown, Move, Ready, Resign, Swap
from games.engine.legality import Code, Refusal, check_move
from games.engine.move_reader import Malformed, PostedMove, read_move
from games.engine.state import State
from games.engine.views import Json
from games.models import Game
from games.services import clocks, reading
from games.store import history, rows, writer
from games.translation import phrase
from tongist.accounts.models import User
from tongist.core import arrivals, heartbeat, web_processes
from tongist.core.db.statements import as_uuid
from tongist.core.problems import Invalid, Problem, TooSoon

MAX_KEY_LENGTH = 255
# A move after which its player's clock runs on gets back a wait that is longer than this.
LONG_WAIT = timedelta(seconds=0.5)
MOST_CREDITS_IN_A_ROW = 20
_CONFLICTS = (Code.NOT_IN_PLAY, Code.NOT_YOUR_TURN, Code.SEAT_FORFEITED)


class Receipt(TypedDict):
    game: str
    seq: int
    hash: str
    signature: str


class Accepted(NamedTuple):
    state: State
    receipt: Receipt


def submit_move(player: User, game_id: UUID, body: Mapping[str, Any], key: str | None = None) -> Accepted:
    return _submit(player, game_id, body, key)[0]


def answer_move(player: User, game_id: UUID, body: Mapping[str, Any], key: str | None) -> Json:
    """Submits it, and gives its receipt with the game as its player now sees it."""
    (state, receipt), extras = _submit(player, game_id, body, key)
    view = reading.view_from(state.seat_of(str(player.id)), state, reading.names_and_bots(state, extras))
    return {"game": view, "receipt": receipt}


def _submit(
    player: User, game_id: UUID, body: Mapping[str, Any], key: str | None
) -> tuple[Accepted, rows.Extras]:
    try:
        move = read_move(body)
    except Malformed as malformed:
        raise Invalid(malformed.field, malformed.reason) from None
    if key is not None and not 0 < len(key) <= MAX_KEY_LENGTH:
        raise Invalid(
            "Idempotency-Key",
            _("Give 1 to {most} characters, or leave the header out.").format(most=MAX_KEY_LENGTH),
        )
    with writer.locked(game_id, _expected(player, game_id, key)) as locked:
        # A refusal leaves the transaction to commit, since a timeout applied on the way must stay.
        try:
            return _accept(locked, player, move, key), locked.extras
        except Refusal as refusal:
            problem = Problem(409 if refusal.code in _CONFLICTS else 422, refusal.code.value, refusal.detail)
        except Problem as refused:
            problem = refused
    raise problem


def own_seat(locked: writer.LockedGame, player: User) -> int:
    seat = locked.state.seat_of(str(player.id))
    if seat is None:
        if not access.may_watch(player, locked.game):
            raise writer.NoSuchGame
        raise Problem(403, "not_seated", _("You have no seat at this table."))
    return seat


def _expected(player: User, game_id: UUID, key: str | None) -> writer.Expected | None:
    state = history.cached(as_uuid(game_id))
    if state is None or (seat := state.seat_of(str(player.id))) is None:
        return None
    return writer.Expected(state.seq, _stored_key(seat, key) if key else "")


def _accept(locked: writer.LockedGame, player: User, move: PostedMove, key: str | None) -> Accepted:
    game, before = locked.game, locked.state
    seat = own_seat(locked, player)
    request = None if key is None else _request(game, seat, move, key)
    if request and request.key != locked.extras.unused_key and (receipt := _first_receipt(game, request)):
        return Accepted(before, receipt)
    timed_out = clocks.expire_if_overdue(locked)
    # Time given back just now changes nothing that the move was chosen from.
    seq = locked.state.seq if timed_out else before.seq
    if move.seq is not None and move.seq != seq and (timed_out or not _only_time_given(game, move.seq, seq)):
        raise Problem(
            409,
            "stale_seq",
            _(
                "You chose this move at seq {seq}, and the game is at {current}. Fetch it and choose again."
            ).format(seq=move.seq, current=seq),
        )
    command = move.by(seat)
    still_in = not (locked.state.is_over or locked.state.players[seat].forfeit)
    if timed_out and seat == before.turn and still_in and not isinstance(command, Resign):
        raise Refusal(Code.NOT_YOUR_TURN, phrase("Your time ran out, and the server played a card for you."))
    _refuse_if_late(locked, command)
    _make_up_for_the_wait(locked, command)
    locked.apply(command, request)
    return Accepted(locked.state, _receipt(game, game.seq, game.head_hash, game.head_signature))


def _only_time_given(game: Game, chosen_at: int, seq: int) -> bool:
    """Which a worker may do while the move waits."""
    if not 0 < seq - chosen_at <= MOST_CREDITS_IN_A_ROW:
        return False
    since = rows.events(game.id, chosen_at + 1, seq)
    return all(isinstance(chain.read_event(text)[0], events.TimeGivenBack) for __, text, __ in since)


def _refuse_if_late(locked: writer.LockedGame, command: Move) -> None:
    """A timeout that waits for other requests to be answered lets no late move in meanwhile."""
    deadline = clocks.missed_deadline(locked)
    if deadline is None or not (arrivals.arrived_at() or heartbeat.served_until(deadline)):
        return
    check_move(locked.state, command)
    # This may be a second copy of a move that came in time.
    undecided = web_processes.unanswered().has_request(deadline, locked.game.id)
    if undecided or isinstance(command, Resign) or not heartbeat.served_until(deadline):
        raise TooSoon(_("The clock has run out, and earlier requests are still being answered."), 1)
    if isinstance(command, Ready):
        raise Refusal(
            Code.SEAT_FORFEITED, phrase("Your seat is forfeited: it was not ready by the start deadline.")
        )
    raise Refusal(Code.NOT_YOUR_TURN, phrase("Your time ran out, and the server plays a card for you."))


def _make_up_for_the_wait(locked: writer.LockedGame, command: Move) -> None:
    """A record shows no move after its deadline, so the wait is given back first, as an outage is."""
    state, arrived = locked.state, arrivals.arrived_at()
    if arrived is None or state.deadline is None:
        return
    overdue = state.deadline <= locked.now
    turn_goes_on = isinstance(command, Swap | Challenge | DoubleDown)
    if not (overdue or (turn_goes_on and locked.now - arrived > LONG_WAIT)):
        return
    check_move(state, command)  # A move that is refused gains no time.
    if isinstance(command, Ready) and len(state.awaited_seats) > 1 and state.at < state.deadline:
        # The seats share this clock, and time given back would let in those that are really late.
        locked.now = max(arrived, state.at)
    else:
        clocks.credit_wait(locked, arrived)


def _request(game: Game, seat: int, move: PostedMove, key: str) -> writer.Request:
    # The body's digest is keyed for the same reason as the chain: it may name a hidden card.
    digest = hmac.digest(bytes.fromhex(game.secret), msgspec.json.encode(move, order="sorted"), "sha256")
    return writer.Request(_stored_key(seat, key), digest.hex()[:32])


def _stored_key(seat: int, key: str) -> str:
    return hashlib.sha256(f"{seat}:{key}".encode()).hexdigest()[:32]


def _first_receipt(game: Game, request: writer.Request) -> Receipt | None:
    for digest, seq, hash_, signature in rows.keyed_event(game.id, request.key):
        if digest != request.digest:
            raise Problem(
                409, "key_reused", _("You used this Idempotency-Key for another move. Send a new key.")
            )
        return _receipt(game, seq, hash_, signature)
    return None


def _receipt(game: Game, seq: int, hash_: str, signature: str) -> Receipt:
    return {"game": str(game.id), "seq": seq, "hash": hash_, "signature": signature}
