"""The reminders that are due now. Each has a key, so that emitting it again sends nothing."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from games.engine.state import Status
from games.translation import Phrase, joined, phrase
from tongist.accounts.models import User
from tongist.accounts.services.notices import Notice, told_since
from tournaments.models import Entry, Side, Table, TableGame, Tournament
from tournaments.services.base import times
from tournaments.services.notify import addresses

BEFORE_START = timedelta(hours=1)
LONGEST_WARNING = timedelta(days=1)


def due(among: QuerySet[Tournament]) -> Iterator[Notice]:
    now = timezone.now()
    return chain(_before_starts(among, now), _before_start_deadlines(among, now))


def expected_at(table: Table) -> list[Side]:
    return [s for s in table.sides.all() if s.entry.status == Entry.Status.ENTERED and not s.excused]


def place_of(table: Table) -> str:
    return str(place_phrase(table))


def place_phrase(table: Table) -> Phrase:
    if table.round.stage.groups > 1:
        message = gettext_noop("table {number} of group {group} in {round}")
    else:
        message = gettext_noop("table {number} in {round}")
    place = phrase(message, number=table.number, group=table.group, round=table.round.name_phrase)
    return joined([place, " (", table.label_phrase, ")"], "") if table.label else place


def _before_starts(among: QuerySet[Tournament], now: datetime) -> Iterator[Notice]:
    tables = (
        Table.objects.filter(
            tournament__in=among,
            tournament__status=Tournament.Status.RUNNING,
            status=Table.Status.SEATED,
            announced=True,
            held=False,
            paused=False,
            starts_at__range=(now, now + BEFORE_START),
        )
        .select_related("tournament__league")
        .with_stage()
    )
    if not (soon := list(tables.prefetch_related("sides__entry", "sides__player", "sides__partner"))):
        return
    lately = told_since("table", now - BEFORE_START)
    told_at = {(key.partition(":")[0], user): at for key, user, at in lately}
    for table in soon:
        start, sides = table.starts_at, expected_at(table)
        if start is None or len(sides) < 2 or table.awaits_time:
            continue
        page, key = addresses.of_tournament(table.tournament_id), f"start:{table.id}:{start.timestamp()}"
        subject = phrase("{tournament}: your table starts soon", tournament=table.tournament)
        for player in (player for side in sides for player in (side.player, side.partner) if player):
            told = told_at.get((str(table.id), player.id))
            if told is None or told < start - BEFORE_START:
                when = times.told(table.tournament.league, start, player)
                text = phrase(
                    "You are at {place}, which starts on {when}.", place=place_phrase(table), when=when
                )
                yield Notice(player, "reminder", subject, text, page, key, start)


def _before_start_deadlines(among: QuerySet[Tournament], now: datetime) -> Iterator[Notice]:
    for link in _open_games(among, Status.WAITING).filter(game__due_at__range=(now, now + LONGEST_WARNING)):
        game, table = link.game, link.table
        if game.due_at and game.due_at - now <= timedelta(seconds=table.tournament.start_seconds / 2):
            subject, page = (
                phrase("{tournament}: time to sit down", tournament=table.tournament),
                addresses.of_game(game.id),
            )
            for player in _awaited(link):
                deadline = times.told(table.tournament.league, game.due_at, player)
                text = phrase(
                    "Your game at {place} is waiting for you.\nBe ready by {deadline}, or you forfeit it.",
                    place=place_phrase(table),
                    deadline=deadline,
                )
                yield Notice(player, "reminder", subject, text, page, f"sit:{game.id}", game.due_at)


def _open_games(among: QuerySet[Tournament], status: Status) -> QuerySet[TableGame]:
    return (
        TableGame.objects.filter(table__status=Table.Status.PLAYING, void=False, game__status=status.value)
        .filter(table__tournament__in=among)
        .select_related("game", "table__tournament__league")
        .with_stage()
        .prefetch_related("game__seats__player")
    )


def _awaited(link: TableGame) -> list[User]:
    return [seat.player for seat in link.game.seats.all() if link.game.awaits(seat.number)]
