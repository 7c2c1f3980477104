"""The rounds that an entry can be away from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import count
from typing import NamedTuple

from django.db.models import Q, QuerySet

from tournaments.formats import groups, stages
from tournaments.formats.registry import format_of
from tournaments.formats.values import MAX_ROUNDS, Field
from tournaments.log import lines
from tournaments.log.state import RoundKey
from tournaments.models import Away, Entry, Round, Side, Stage, Table, Tournament
from tournaments.models.names import round_name
from tournaments.services.base import log, reading, times
from tournaments.services.base.words import and_more

MOST_NAMED = 20


class Choice(NamedTuple):
    stage: int
    round: int
    starts_at: datetime | None  # as planned, unless it is seated
    away: bool
    seated: bool
    table: Table | None  # where the entry sits in it

    @property
    def name(self) -> str:
        return str(round_name(self.stage, self.round))

    @property
    def key(self) -> str:
        return f"{self.stage}.{self.round}"

    @property
    def is_unfinished(self) -> bool:
        return self.table is not None and self.table.status != Table.Status.FINISHED

    @property
    def is_open(self) -> bool:
        """Whether a player can still change it."""
        return not self.seated or (self.table is not None and self.table.status == Table.Status.SEATED)


def choices_of(tournament: Tournament, entry: Entry) -> list[Choice]:
    """Every round of a Swiss or a round robin that it has or may reach, as things stand. None is a draft."""
    away = set(entry.away.values_list("stage", "round"))
    published = Round.objects.filter(stage__tournament=tournament, published=True)
    starts = {row[:2]: row[2] for row in published.values_list("stage__number", "number", "starts_at")}
    sides = Side.objects.filter(entry=entry, table__round__published=True)
    tables = {
        (side.table.round.stage.number, side.table.round.number): side.table
        for side in sides.exclude(table__status=Table.Status.VOID).with_stage()
    }
    latest, slots, found = max(starts, default=(0, 0)), _slots_after(tournament, starts), []
    for stage, rounds, takes_part in _round_counts(tournament, entry, latest[0]):
        for key in ((stage.number, number) for number in range(1, rounds + 1)):
            starts_at = starts.get(key) if key <= latest else next(slots)
            if takes_part and not format_of(stage).is_bracket:
                found.append(Choice(*key, starts_at, key in away, key <= latest, tables.get(key)))
    listed = {choice[:2] for choice in found}
    # Those of a stage that has changed since can still be taken back.
    return found + [Choice(*key, None, True, key <= latest, None) for key in sorted(away - listed)]


def away_from(round_: Round) -> str:
    """The first few by name, or blank if nobody is."""
    stage = round_.stage
    if format_of(stage).is_bracket:
        return ""
    rows = Away.objects.filter(entry__tournament=stage.tournament_id, stage=stage.number, round=round_.number)
    rows = rows.exclude(entry__position=None).order_by("entry__name")
    names = list(rows.values_list("entry__name", flat=True)[: MOST_NAMED + 1])
    named = ", ".join(names[:MOST_NAMED])
    return and_more(named, rows.count() - MOST_NAMED) if len(names) > MOST_NAMED else named


def latest_published(tournament: Tournament) -> RoundKey:
    published = Round.objects.filter(stage__tournament=tournament, published=True)
    return published.values_list("stage__number", "number").last() or (0, 0)


def stage_in_play(tournament: Tournament) -> int:
    return latest_published(tournament)[0] or 1


def _round_counts(tournament: Tournament, entry: Entry, in_play: int) -> Iterator[tuple[Stage, int, bool]]:
    entrants = reading.taking_part(tournament).count()
    if tournament.status == Tournament.Status.OPEN:
        entrants = max(entrants, tournament.capacity or 0)
    has_place = True
    for stage in tournament.stages.all():
        settings = reading.settings_of(tournament, stage)
        size = -(-entrants // settings.groups)
        if stage.number <= in_play:
            own = next((group for group in stage.field if str(entry.id) in group), None)
            has_place, size = own is not None, len(own or max(stage.field, key=len, default=()))
        rounds = stages.rounds_of(Field(settings, ("",) * max(2, size)))
        yield stage, min(rounds, MAX_ROUNDS), has_place
        entrants = groups.going_on(settings, entrants)


def _slots_after(
    tournament: Tournament, starts: dict[RoundKey, datetime | None]
) -> Iterator[datetime | None]:
    last = max(filter(None, starts.values()), default=None)
    planned = (times.round_start(tournament, before) for before in count(len(starts)))
    return (slot for slot in planned if slot is None or last is None or slot > last)


def forget_to_come(tournament: Tournament, leavers: Sequence[Entry]) -> None:
    """Or they would go on earning after they have left. The caller holds the lock."""
    if (rows := Away.objects.filter(entry__in=leavers)).exists():
        _forget(tournament, rows, ~_seated(tournament))


def forget_past(tournament: Tournament, latecomers: Sequence[Entry]) -> None:
    """Rounds before an entry joins earn nothing. The caller holds the lock."""
    if (rows := Away.objects.filter(entry__in=latecomers)).exists():
        _forget(tournament, rows, _seated(tournament))


def _seated(tournament: Tournament) -> Q:
    stage, round_ = latest_published(tournament)
    return Q(stage__lt=stage) | Q(stage=stage, round__lte=round_)


def _forget(tournament: Tournament, rows: QuerySet[Away], which: Q) -> None:
    changed = sorted(set(rows.filter(which).values_list("entry", "stage")))
    rows.filter(which).delete()
    left = defaultdict(list)
    for entry, stage, round_ in rows.values_list("entry", "stage", "round"):
        left[entry, stage].append(round_)
    log.append(tournament, *(lines.AwaySet(str(key[0]), key[1], tuple(left[key])) for key in changed))
