"""A player's move, from its body to its receipt."""

import hashlib
import hmac
from collections.abc import Mapping
from typing import Any, NamedTuple, TypedDict
from uuid import UUID

import msgspec

from games import access
from games.engine.commands import Resign
from games.engine.legality import Code, Refusal
from games.engine.move_reader import Malformed, PostedMove, read_move
from games.engine.state import State
from games.models import Game
from games.services import clocks
from games.store import rows, writer
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem

MAX_KEY_LENGTH = 255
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
    try:
        move = read_move(body)
    except Malformed as malformed:
        raise Invalid(malformed.field, malformed.reason) from None
    if key is not None and not 0 < len(key) <= MAX_KEY_LENGTH:
        raise Invalid("Idempotency-Key", f"Give 1 to {MAX_KEY_LENGTH} characters, or leave the header out.")
    with writer.locked(game_id) as locked:
        # A refusal leaves the transaction to commit, since a timeout applied on the way must stay.
        try:
            return _accept(locked, player, move, key)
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
        raise Problem(403, "not_seated", "You have no seat at this table.")
    return seat


def _accept(locked: writer.LockedGame, player: User, move: PostedMove, key: str | None) -> Accepted:
    game, before = locked.game, locked.state
    seat = own_seat(locked, player)
    request = None if key is None else _request(game, seat, move, key)
    if request and (receipt := _first_receipt(game, request)):
        return Accepted(before, receipt)
    timed_out = clocks.expire_if_overdue(locked)
    # Time given back just now changes nothing that the move was chosen from.
    seq = locked.state.seq if timed_out else before.seq
    if move.seq is not None and move.seq != seq:
        raise Problem(
            409,
            "stale_seq",
            f"You chose this move at seq {move.seq}, and the game is at {seq}. Fetch it and choose again.",
        )
    command = move.by(seat)
    still_in = not (locked.state.is_over or locked.state.players[seat].forfeit)
    if timed_out and seat == before.turn and still_in and not isinstance(command, Resign):
        raise Refusal(Code.NOT_YOUR_TURN, "Your time ran out, and the server played a card for you.")
    locked.apply(command, request)
    return Accepted(locked.state, _receipt(game, game.seq, game.head_hash, game.head_signature))


def _request(game: Game, seat: int, move: PostedMove, key: str) -> writer.Request:
    # The body's digest is keyed for the same reason as the chain: it may name a hidden card.
    digest = hmac.digest(bytes.fromhex(game.secret), msgspec.json.encode(move, order="sorted"), "sha256")
    return writer.Request(hashlib.sha256(f"{seat}:{key}".encode()).hexdigest()[:32], digest.hex()[:32])


def _first_receipt(game: Game, request: writer.Request) -> Receipt | None:
    for digest, seq, hash_, signature in rows.keyed_event(game.id, request.key):
        if digest != request.digest:
            raise Problem(
                409, "key_reused", "You used this Idempotency-Key for another move. Send a new key."
            )
        return _receipt(game, seq, hash_, signature)
    return None


def _receipt(game: Game, seq: int, hash_: str, signature: str) -> Receipt:
    return {"game": str(game.id), "seq": seq, "hash": hash_, "signature": signature}
