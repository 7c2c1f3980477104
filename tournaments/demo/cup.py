"""The demo's cast, and the cup in which you play against house bots."""

import json
import secrets
from random import Random
from typing import NamedTuple

from django.conf import settings
from django.utils.crypto import salted_hmac

from games.engine import chain, events
from games.engine.bots import sensible_move
from games.engine.state import Status
from games.engine.views import Json
from games.models import Game, Seat
from games.services import clocks, creation, house_bots, reading
from games.store import history
from tongist.accounts.models import User
from tongist.accounts.services import create_account, find_token, issue_token
from tongist.core.db.transactions import write_transaction
from tournaments.demo.league import (
    NIGHT,
    WEEKLY,
    league_of,
    numbered,
    post_to,
    slip_key,
    start_night,
    start_weekly,
    under_way,
)
from tournaments.models import Dispute, League, Side, Tournament, Webhook
from tournaments.services.disputes import disputes
from tournaments.services.entries import entries
from tournaments.services.leagues import seasons
from tournaments.services.lifecycle import running, setup
from tournaments.services.play import progress

GUEST = "guest"
ORGANISER = "organiser"
CUP = "Demo Cup"
BOTS = 12
FORTNIGHT = 14 * 24 * 60 * 60


class Demo(NamedTuple):
    password: str
    token: str
    tournament: Tournament
    game: Game
    move: Json | None
    dispute: Dispute
    weekly: Tournament
    night: Tournament
    slip_key: str | None
    webhook: Webhook


def prepare(chat_url: str) -> Demo:
    """Sets the demo up, or finds it as it was left."""
    with write_transaction():
        organiser, you = _account(ORGANISER, organiser=True), _account(GUEST)
        bots = house_bots.house_bots(BOTS)
        password, token = _credentials(organiser, you)
        league = league_of(organiser)
        webhook = post_to(organiser, league, chat_url)
        tournament = under_way(CUP) or _start_tournament(organiser, league, [*bots, you])
        game = table_of(you)
        dispute = Dispute.objects.filter(status=Dispute.Status.OPEN, opened_by__in=bots).first()
        dispute = dispute or _dispute_a_semi_final(_play_plate(organiser, league, bots[:4]))
        weekly = under_way(WEEKLY) or start_weekly(
            organiser, league, [you, *house_bots.house_bots(BOTS + 3)[BOTS:]]
        )
        night = under_way(NIGHT) or start_night(organiser, league)
    move = _play_on_to_your_move(you, game)
    return Demo(
        password, token, tournament, game, move, dispute, weekly, night, slip_key(organiser, night), webhook
    )


def table_of(you: User) -> Game:
    """Between rounds, or once you are knocked out, a friendly keeps a seat waiting for you."""
    with write_transaction():
        open_games = Game.objects.filter(seats__player=you, seats__forfeit="", ended_at=None)
        latest = open_games.exclude(status=Status.PAUSED).order_by("created_at").last()
        return latest or creation.create_friendly(you, [GUEST], {}, bots=2)


def seat_key() -> str:
    return salted_hmac("tongist.demo.seat", GUEST, algorithm="sha256").hexdigest()[:24]


def _play_on_to_your_move(you: User, game: Game) -> Json | None:
    """The last run may have stopped on a bot's turn. None if the game ends first."""
    while _hurry(game):
        pass
    return sensible_move(reading.view_for(you, history.state_of(game)), Random())


def _hurry(game: Game) -> bool:
    """Does at once the game's due work, and says whether there was anything."""
    seq = game.seq
    clocks.score_round(game.id)
    house_bots.play(game.id, seq)
    game.refresh_from_db()
    return game.seq > seq


def _account(name: str, *, organiser: bool = False) -> User:
    return User.objects.named(name).first() or create_account(name, organiser)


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


def _play_plate(organiser: User, league: League, bots: list[User]) -> Tournament:
    """A short knockout, played to its end. A dispute there holds up no table of yours."""
    plate = setup.create_tournament(
        organiser,
        league=league,
        name=numbered("Demo Plate"),
        rules={"max_rounds": 1},
        stages=[{"format": "knockout", "table_size": 2}],
    )
    entries.enter(organiser, plate, [entries.Newcomer(bot) for bot in bots])
    running.start(organiser, plate)
    while unfinished := Game.objects.filter(host=plate.id, ended_at=None):
        for game in unfinished:
            _hurry(game)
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


def _start_tournament(organiser: User, league: League, players: list[User]) -> Tournament:
    season = league.seasons.filter(closed_at=None).first() or seasons.create_season(
        organiser, league, name="Season 1"
    )
    # The clocks are long, so that your seat really does wait for you.
    tournament = setup.create_tournament(
        organiser,
        league=league,
        division=season.divisions.first(),
        name=numbered(CUP),
        rules={"turn_seconds": FORTNIGHT},
        start_seconds=FORTNIGHT,
        stages=[{"format": "knockout", "table_size": 4, "advance_per_table": 2}],
    )
    entries.enter(organiser, tournament, [entries.Newcomer(player) for player in players])
    return running.start(organiser, tournament)
