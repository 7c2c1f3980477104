"""Real games whose moves are worked out ahead, from their secrets, so that choosing them is not timed."""

from collections import deque
from random import Random
from typing import NamedTuple
from uuid import UUID, uuid4

import msgspec

from games.engine import commands
from games.engine.decide import decide
from games.engine.legality import legal_moves
from games.engine.rules import Rules
from games.engine.state import Status
from games.services import clocks, moves
from games.services.creation import create_game
from games.store import history
from tongist.accounts.models import User
from tongist.accounts.services import create_accounts_with_tokens
from tongist.core.db.transactions import write_transaction

# A clock runs on every turn, and the game outlasts any benchmark.
LONG_GAME = Rules(target_score=2000, turn_seconds=3600)
SEATS = 4


class Step(NamedTuple):
    player: User
    body: dict
    ends_round: bool


class Script(NamedTuple):
    game: UUID
    steps: deque[Step]


def new_players(count):
    """`{account: token}`"""
    return create_accounts_with_tokens([f"p{uuid4().hex[:12]}" for _ in range(count)])


def new_scripts(players, games, most_moves, rules=LONG_GAME):
    players, random = list(players), Random(1)
    with write_transaction():
        tables = [
            [players[(game * SEATS + seat) % len(players)] for seat in range(SEATS)] for game in range(games)
        ]
        made = [create_game([player.id for player in table], rules) for table in tables]
    return [_script(game, table, most_moves, random) for game, table in zip(made, tables, strict=True)]


def play(script):
    """The next move through the service, with an idempotency key, and the scoring that it leads to."""
    step = script.steps.popleft()
    accepted = moves.submit_move(step.player, script.game, step.body, uuid4().hex)
    if step.ends_round:
        clocks.score_round(script.game)
    return accepted


def _script(game, table, most_moves, random):
    state, secret, steps = history.state_of(game), bytes.fromhex(game.secret), deque()
    while len(steps) < most_moves and not state.is_over:
        seat = state.awaited_seats[0]
        move = random.choice(legal_moves(state, seat) or [commands.Ready(seat)])
        body = {name: value for name, value in msgspec.to_builtins(move).items() if name != "seat" and value}
        state = decide(state, move, state.at, secret).state
        steps.append(Step(table[seat], body, state.status is Status.SCORING))
        if state.status is Status.SCORING:
            state = decide(state, commands.ScoreRound(), state.at, secret).state
    return Script(game.id, steps)
