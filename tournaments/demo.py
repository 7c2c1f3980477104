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
from django.db.models import QuerySet

from games import history
from games.engine import chain, events
from games.engine.bots import sensible_move
from games.engine.state import Status
from games.engine.views import Json
from games.models import Game, Seat
from games.services import clocks, creation, moves, reading
from tongist.accounts.models import User
from tongist.accounts.services import create_account, find_token, issue_token
from tongist.core.db import write_transaction
from tongist.core.problems import Problem
from tournaments import access
from tournaments.models import Dispute, League, Side, Tournament
from tournaments.services import disputes, entries, leagues, progress, running, seasons, setup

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
    dispute: Dispute


def prepare() -> Demo:
    """Sets the demo up, or finds it as it was left."""
    with write_transaction():
        organiser, you = _account(ORGANISER, organiser=True), _account(YOU)
        bots = [_account(name, bot=True) for name in BOTS]
        password, token = _credentials(organiser, you)
        under_way = Tournament.objects.filter(entries__player=you, status=Tournament.Status.RUNNING)
        tournament = under_way.first() or _start_tournament(organiser, [*bots, you])
        open_games = Game.objects.filter(seats__player=you, seats__forfeit="", ended_at=None)
        # Between rounds, or once you are knocked out, a friendly keeps a seat waiting for you.
        game = open_games.exclude(status=Status.PAUSED).first() or creation.create_friendly(
            you, [YOU, *BOTS[:2]], {}
        )
        dispute = Dispute.objects.filter(status=Dispute.Status.OPEN, opened_by__in=bots).first()
        dispute = dispute or _dispute_a_semi_final(_play_plate(organiser, tournament.league, bots[:4]))
    return Demo(password, token, tournament, game, _play_on_to_your_move(you, game), dispute)


def play_bots(stop: threading.Event, pace: float) -> None:
    """Every `pace` seconds, each bot that a game waits for makes a move."""
    chance = Random()
    while not stop.wait(pace):
        try:
            _move_bots(Game.objects.all(), chance)
        except Exception:
            logger.exception("The demo's bots could not move")
            connection.close()


def _play_on_to_your_move(you: User, game: Game) -> Json | None:
    """The last run may have stopped on a bot's turn. None if the game ends first."""
    chance = Random()
    while True:
        clocks.score_round(game.id)
        game.refresh_from_db()
        move = _next_move(you, game, chance)
        if move or not _move_bots(Game.objects.filter(id=game.id), chance):
            return move


def _move_bots(games: QuerySet[Game], chance: Random) -> bool:
    seats = Seat.objects.filter(player__username__in=BOTS, game__in=games.filter(awaited__gt=0))
    awaited = [
        seat for seat in seats.select_related("game", "player") if seat.game.awaited >> seat.number & 1
    ]
    for seat in awaited:
        _move(seat, chance)
    return bool(awaited)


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


def _numbered(name: str) -> str:
    return f"{name} {Tournament.objects.filter(name__startswith=name).count() + 1}"


def _play_plate(organiser: User, league: League, bots: list[User]) -> Tournament:
    """A short knockout, played to its end. A dispute there holds up no table of yours."""
    plate = setup.create_tournament(
        organiser,
        league=league,
        name=_numbered("Demo Plate"),
        rules={"max_rounds": 1},
        stages=[{"format": "knockout", "table_size": 2}],
    )
    entries.enter(organiser, plate, [entries.Newcomer(bot) for bot in bots])
    running.start(organiser, plate)
    chance = Random()
    while unfinished := Game.objects.filter(host=plate.id, ended_at=None):
        if not _move_bots(unfinished, chance):
            for game in unfinished:
                clocks.score_round(game.id)
        progress.advance(plate.id)
    return plate


def _dispute_a_semi_final(plate: Tournament) -> Dispute:
    """Whoever did not reach the final claims the last trick that they lost."""
    finalists = Side.objects.filter(table__tournament=plate, table__round__number=2).values("player")
    loser = Seat.objects.filter(game__host=plate.id).exclude(player__in=finalists).earliest("score")
    lost = [
        link.seq
        for link in history.links(loser.game)
        if isinstance(event := chain.read_event(link.text)[0], events.TrickWon) and event.seat != loser.number
    ]
    reason = "That trick was mine, and it cost me the final."
    return disputes.open_dispute(loser.player, loser.game, reason, seq=max(lost, default=None))


def _start_tournament(organiser: User, players: list[User]) -> Tournament:
    league = access.leagues_staffed_by(organiser).first()
    league = league or leagues.create_league(organiser, name="Demo League")
    season = league.seasons.filter(closed_at=None).first() or seasons.create_season(
        organiser, league, name="Season 1"
    )
    # The clocks are long, so that your seat really does wait for you.
    tournament = setup.create_tournament(
        organiser,
        league=league,
        division=season.divisions.first(),
        name=_numbered("Demo Cup"),
        rules={"turn_seconds": FORTNIGHT},
        start_seconds=FORTNIGHT,
        stages=[{"format": "knockout", "table_size": 4, "advance_per_table": 2}],
    )
    entries.enter(organiser, tournament, [entries.Newcomer(player) for player in players])
    return running.start(organiser, tournament)
