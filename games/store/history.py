"""Reads a game's events and replays them, through a cache that can always be thrown away."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from games.engine import chain
from games.engine.evolve import replay
from games.engine.state import State
from games.models import Game
from games.store import history_cache, rows
from games.translation import Phrase, phrase
from tongist.core.db.statements import Row
from tongist.core.keys import signing
from tongist.core.keys.signatures import is_signed_by
from tongist.core.problems import Problem


class Link(NamedTuple):
    """One stored event."""

    seq: int
    text: str
    hash: str


class DamagedGame(Problem):
    def __init__(self, game: Game, fault: Phrase) -> None:
        super().__init__(
            500,
            "game_damaged",
            phrase("The stored events of game {game} are damaged: {fault}.", game=game.id, fault=fault),
        )
        self.fault = fault.english


def links(game: Game, after: int = 0, limit: int | None = None) -> list[Link]:
    """The events after `after`, up to the head that `game` was read with."""
    last = game.seq if limit is None else min(game.seq, after + limit)
    return list(map(Link._make, rows.events(game.id, after + 1, last))) if after < last else []


def checked_links(game: Game) -> list[Link]:
    """Every event, once the chain has been shown to lead to the signed head."""
    found = links(game)
    _check_chain(game, found)
    message = chain.receipt_message(game.id, game.seq, game.head_hash)
    if not any(is_signed_by(key, message, game.head_signature) for key in signing.public_keys()):
        raise DamagedGame(game, phrase("the head is not signed by any of this server's keys"))
    return found


def state_of(game: Game, *, keep: bool = True, newest: Sequence[tuple[int, str, str]] = ()) -> State:
    """The state at the head that `game` was read with. Without `keep`, it takes no room in the cache.

    `newest` are events that were read already. They spare a query if they lead from the cache to the head.
    """
    state, known_hash = history_cache.get(game.id) or (None, "")
    if state is not None and known_hash == game.head_hash:
        return state
    found = [link for link in newest if state and state.seq < link[0] <= game.seq]
    if not (state and found and _leads_to_head(game, found, state.seq, known_hash)):
        state, found = _read_since(game, state, known_hash)
    state = replay(chain.read_events([text for _, text, _ in found]), state)
    if keep:
        remember(game, state)
    return state


def cached(game_id: UUID) -> State | None:
    """It may be behind, or even of another history, so it is only a guess at what to read."""
    known = history_cache.get(game_id)
    return known.state if known else None


def remember(game: Game, state: State) -> None:
    head_hash = game.head_hash
    transaction.on_commit(lambda: history_cache.put(game.id, state, head_hash))


def forget_all() -> None:
    history_cache.clear()


def _read_since(game: Game, state: State | None, known_hash: str) -> tuple[State | None, list[Row]]:
    """A state to start from, and the checked events after it."""
    # The cached event is read again: after a restore, the same seq may belong to another history.
    found = rows.events(game.id, state.seq, game.seq) if state else []
    if state and found and found.pop(0)[2] == known_hash:
        _check_chain(game, found, state.seq, known_hash)
        return state, found
    found = rows.events(game.id, 1, game.seq)
    _check_chain(game, found)
    return None, found


def _leads_to_head(game: Game, found: Sequence[tuple[int, str, str]], seq: int, previous: str) -> bool:
    try:
        _check_chain(game, found, seq, previous)
    except DamagedGame:
        return False
    return True


def _check_chain(game: Game, found: Sequence[tuple[int, str, str]], seq: int = 0, previous: str = "") -> None:
    """Raises unless `found` leads from event `seq`, whose hash is `previous`, to the game's head."""
    next_hash = chain.hasher(bytes.fromhex(game.secret))
    for stored_seq, text, hash_ in found:
        seq += 1
        if stored_seq != seq:
            raise DamagedGame(game, phrase("event {seq} is missing", seq=seq))
        if hash_ != next_hash(previous, text):
            raise DamagedGame(game, phrase("event {seq} does not match its hash", seq=seq))
        previous = hash_
    if seq != game.seq or previous != game.head_hash:
        raise DamagedGame(
            game,
            phrase(
                "the events stop at event {seq}, which is not the signed head ({head})",
                seq=seq,
                head=game.seq,
            ),
        )
