"""The demo's cast and tournament. Its bots play through the same services as people."""

import json
import logging
import secrets
import threading
from contextlib import suppress
from random import Random
from typing import NamedTuple

from django.conf import settings
from django.db import connection

from games import history
from games.engine.bots import sensible_move
from games.engine.views import Json
from games.models import Game, Seat
from games.services import creation, moves, reading
from tongist.accounts.models import User
from tongist.accounts.services import create_account, find_token, issue_token
from tongist.core.db import write_transaction
from tongist.core.problems import Problem
from tournaments.models import Tournament
from tournaments.services import entries, running, setup

logger = logging.getLogger(__name__)

YOU = "you"
ORGANISER = "organiser"
BOTS = ("ash", "birch", "cedar", "elm", "fir", "hazel", "juniper", "larch", "maple", "oak", "rowan", "willow")
FORTNIGHT = 14 * 24 * 60 * 60


class Demo(NamedTuple):
    password: str
    token: str
    tournament: Tournament
    game: Game
    move: Json | None


def prepare() -> Demo:
    """Sets the demo up, or finds it as it was left."""
    with write_transaction():
        organiser, you = _account(ORGANISER, organiser=True), _account(YOU)
        bots = [_account(name, bot=True) for name in BOTS]
        password, token = _credentials(organiser, you)
        running = Tournament.objects.filter(entries__player=you, status=Tournament.Status.RUNNING)
        tournament = running.first() or _start_tournament(organiser, [*bots, you])
        open_games = Game.objects.filter(seats__player=you, seats__forfeit="", ended_at=None)
        # Between rounds, or once you are knocked out, a friendly keeps a seat waiting for you.
        game = open_games.first() or creation.create_friendly(you, [YOU, *BOTS[:2]], {})
    return Demo(password, token, tournament, game, _next_move(you, game, Random()))


def play_bots(stop: threading.Event, pace: float) -> None:
    """Every `pace` seconds, each bot that a game waits for makes a move."""
    chance = Random()
    while not stop.wait(pace):
        try:
            seats = Seat.objects.filter(player__username__in=BOTS, game__awaited__gt=0)
            for seat in seats.select_related("game", "player"):
                if seat.game.awaited >> seat.number & 1:
                    _move(seat, chance)
        except Exception:
            logger.exception("The demo's bots could not move")
            connection.close()


def _move(seat: Seat, chance: Random) -> None:
    if move := _next_move(seat.player, seat.game, chance):
        # The game may have moved on since it was read. The bot then looks again on its next beat.
        with suppress(Problem):
            moves.submit_move(seat.player, seat.game_id, move)


def _next_move(player: User, game: Game, chance: Random) -> Json | None:
    return sensible_move(reading.view_for(player, history.state_of(game)), chance)


def _account(name: str, *, organiser: bool = False, bot: bool = False) -> User:
    return User.objects.named(name).first() or create_account(name, organiser, bot=bot)


def _credentials(organiser: User, you: User) -> tuple[str, str]:
    """The database holds only their hashes, so they are kept in a file for the next run to print."""
    file = settings.DATA_DIR / "credentials.json"
    try:
        password, token = json.loads(file.read_text())
    except (OSError, ValueError):
        password = token = ""
    if not password or not organiser.check_password(password):
        password = "-".join(secrets.token_hex(2) for _ in range(4))
        organiser.set_password(password)
        organiser.save()
    if find_token(token) is None:
        _, token = issue_token(you, "demo")
    file.touch(mode=0o600)
    file.write_text(json.dumps([password, token]))
    return password, token


def _start_tournament(organiser: User, players: list[User]) -> Tournament:
    # The clocks are long, so that your seat really does wait for you.
    tournament = setup.create_tournament(
        organiser,
        name=f"Demo Cup {Tournament.objects.count() + 1}",
        rules={"turn_seconds": FORTNIGHT},
        start_seconds=FORTNIGHT,
        stages=[{"format": "knockout", "table_size": 4, "advance_per_table": 2}],
    )
    entries.enter(organiser, tournament, [entries.Newcomer(player) for player in players])
    return running.start(organiser, tournament)
