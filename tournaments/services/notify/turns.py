"""Tells players of their turns in slow games, friendly ones too: once, and again as the clock runs out."""

import re
import threading
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from cachetools import LRUCache
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from games.engine import events
from games.engine.chain import read_event
from games.engine.state import Status
from games.models import Event, Game
from games.translation import joined, phrase
from tongist.accounts.services.notices import Notice, emit
from tongist.core.retries import each_in_turn
from tournaments.models import Table, TableGame
from tournaments.services.base.times import Moment
from tournaments.services.notify import addresses
from tournaments.services.notify.reminders import LONGEST_WARNING, place_phrase

# A game is slow if a turn may take this long or, in a tournament, for ever.
SLOW_TURN_SECONDS = 3600
# Players who are all at the table would otherwise get a mail for every card.
PATIENCE = timedelta(minutes=10)
# The outbox forgets what it has sent, so a turn this old would be told again.
OLDEST_TURN = timedelta(days=30)
BATCH, MOST_REMEMBERED = 200, 100_000
NEVER = datetime.max.replace(tzinfo=UTC)
KEY = re.compile(r"turn:(?P<game>[0-9a-f-]{36}):(?P<seq>\d+)")

# A swap, a challenge, a pause or time given back leaves it the same turn.
BEGINS_A_TURN = Q(
    *(
        ("text__endswith", f'"type":"{kind.type}"}}')
        for kind in (events.RoundDealt, events.CardPlayed, events.TrickWon)
    ),
    _connector=Q.OR,
)


class Look(NamedTuple):
    seq: int
    again_at: datetime  # unless the game moves on


# Only to spare the sweep work. Each notice has a key, so looking twice sends nothing twice.
_looks: LRUCache[UUID, Look] = LRUCache(MOST_REMEMBERED)
_lock = threading.Lock()


def sweep() -> None:
    now, games = timezone.now(), _slow_games()
    with _lock:
        due = [
            id_
            for id_, seq in games
            if not (look := _looks.get(id_)) or look.seq != seq or look.again_at <= now
        ]
    each_in_turn(partial(_tell, due[first : first + BATCH], now) for first in range(0, len(due), BATCH))


def still_holds(key: str) -> bool:
    """Whether the turn that a notice tells of has not passed, while the notice waited to be sent."""
    if not (named := KEY.match(key)):
        return True
    later = Event.objects.filter(BEGINS_A_TURN, game=UUID(named["game"]), seq__gt=int(named["seq"]))
    return Game.objects.filter(~Exists(later), id=named["game"], ended_at=None).exists()


def _slow_games() -> list[tuple[UUID, int]]:
    hosted = TableGame.objects.filter(
        Q(game__due_at=None) | Q(table__tournament__rules__turn_seconds__gte=SLOW_TURN_SECONDS),
        table__status=Table.Status.PLAYING,
        void=False,
        game__status=Status.PLAYING.value,
    )
    # A friendly game's rules are in its first event alone. This leaves out those that are plainly quick.
    long_turns = Event.objects.filter(game=OuterRef("id"), seq=1, text__regex=r'"turn_seconds":[0-9]{4}')
    # Said so that the database takes the few with a clock running, and not every game that has no host.
    clocked = Game.objects.filter(due_at__range=(timezone.now(), NEVER), status=Status.PLAYING.value)
    friendly = clocked.filter(Exists(long_turns), ~Exists(TableGame.objects.filter(game=OuterRef("id"))))
    return [*hosted.order_by().values_list("game", "game__seq"), *friendly.values_list("id", "seq")]


def _tell(ids: list[UUID], now: datetime) -> None:
    links = TableGame.objects.filter(game__in=ids).select_related("table__tournament__league").with_stage()
    tables = {link.game_id: link.table for link in links}
    notices: list[Notice] = []
    looks = {}

    def look_at(game: Game) -> None:
        turn = _turn_in(game)
        notices.extend(_notices(game, tables.get(game.id), turn, now))
        again_at = min((at for at in (turn.told_at, turn.warned_at) if at > now), default=NEVER)
        looks[game.id] = Look(game.seq, again_at)

    try:
        each_in_turn(partial(look_at, game) for game in _with_turns(ids))
    finally:
        emit(notices)
        with _lock:
            _looks.update(looks)


class Turn(NamedTuple):
    seq: int  # of the event that began it
    told_at: datetime
    warned_at: datetime


def _with_turns(ids: list[UUID]) -> QuerySet[Game]:
    own = Event.objects.filter(game=OuterRef("id"))
    began = own.filter(BEGINS_A_TURN).order_by("-seq")
    return (
        Game.objects.filter(id__in=ids, status=Status.PLAYING.value)
        .annotate(
            creation=Subquery(own.filter(seq=1).values("text")),
            turn_seq=Subquery(began.values("seq")[:1]),
            turn_text=Subquery(began.values("text")[:1]),
        )
        .prefetch_related("seats__player")
    )


def _turn_in(game: Game) -> Turn:
    """For a game of `_with_turns`."""
    found = vars(game)
    created, since = read_event(found["creation"])[0], read_event(found["turn_text"])[1]
    assert isinstance(created, events.GameCreated)
    seconds = created.rules.turn_seconds
    if seconds is None or game.due_at is None:
        return Turn(
            found["turn_seq"], since + PATIENCE if timezone.now() < since + OLDEST_TURN else NEVER, NEVER
        )
    if seconds < SLOW_TURN_SECONDS:
        return Turn(found["turn_seq"], NEVER, NEVER)
    warned_at = game.due_at - min(timedelta(seconds=seconds) / 4, LONGEST_WARNING)
    return Turn(found["turn_seq"], since + PATIENCE, warned_at)


def _notices(game: Game, table: Table | None, turn: Turn, now: datetime) -> Iterator[Notice]:
    """If an outage has lasted until the warning, that says all there is to say."""
    if now < turn.told_at or (game.due_at and game.due_at <= now):
        return
    subject, key = phrase("it is your turn"), f"turn:{game.id}:{turn.seq}"
    if now >= turn.warned_at:
        subject, key = phrase("your time is running out"), f"{key}:late"
    title = joined([table.tournament if table else phrase("Friendly game"), subject], ": ")
    seats = list(game.seats.all())
    for seat in (seat for seat in seats if game.awaits(seat.number)):
        if table:
            text = phrase("It is your turn at {place}.", place=place_phrase(table))
        else:
            others = ", ".join(other.player.name for other in seats if other != seat)
            text = phrase("It is your turn in your game with {others}.", others=others)
        if game.due_at:
            zone = seat.player.zone or (table.tournament.league.zone if table else ZoneInfo("UTC"))
            text = joined([text, phrase("Move by {when}.", when=Moment(game.due_at, zone))], "\n")
        yield Notice(seat.player, "turn", title, text, addresses.of_game(game.id), key)
