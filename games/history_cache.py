"""The states of the games that were lately read or played in this process. It can always be thrown away."""

import threading
import time
from collections import OrderedDict
from typing import NamedTuple
from uuid import UUID

from games.engine.state import State

MOST_GAMES = 4096
# So that memory follows the games in play, and not the games ever played.
KEPT_SECONDS = 60


class Known(NamedTuple):
    state: State
    head_hash: str
    kept_until: float


_games: OrderedDict[UUID, Known] = OrderedDict()
_lock = threading.Lock()


def get(game_id: UUID) -> Known | None:
    return _games.get(game_id)


def put(game_id: UUID, state: State, head_hash: str) -> None:
    now = time.monotonic()
    with _lock:
        _games[game_id] = Known(state, head_hash, now + KEPT_SECONDS)
        _games.move_to_end(game_id)
        while len(_games) > MOST_GAMES or next(iter(_games.values())).kept_until < now:
            _games.popitem(last=False)


def clear() -> None:
    with _lock:
        _games.clear()
