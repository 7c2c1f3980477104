"""The standings as readers get them: kept ready, and named one page at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, overload
from uuid import UUID

from msgspec import Struct

from tongist.accounts.models import User
from tournaments.formats import stages, standings
from tournaments.formats.kept import Kept, in_words, kept_places
from tournaments.formats.registry import format_of
from tournaments.formats.standings import Standing
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.formats.values import EntryId
from tournaments.models import Entry, Tournament
from tournaments.services.base import kept_tables
from tournaments.services.base.following import Snapshot
from tournaments.services.base.keeping import Keeper
from tournaments.services.base.reading import Ranked

BATCH = 500


class Line(Struct, frozen=True, array_like=True, gc=False):
    """A `Standing`, in less room."""

    rank: int
    entry: EntryId
    stage: int
    group: int
    points: int | float
    penalty: int | float
    played: int
    figures: tuple[int | float, ...]  # in the order of `TIE_BREAKS`
    dropped: bool
    away: int

    def standing(self) -> Standing:
        figures = dict(zip(TIE_BREAKS, self.figures, strict=True))
        where = (self.rank, self.entry, self.stage, self.group)
        return Standing(*where, self.points, self.penalty, self.played, figures, self.dropped, self.away)


class Order(Struct, dict=True):
    lines: tuple[Line, ...]

    @cached_property
    def positions(self) -> dict[EntryId, int]:
        return {line.entry: position for position, line in enumerate(self.lines)}


class Standings(Struct):
    overall: Order
    stages: tuple[Order | None, ...]  # None where it is the same as `overall`
    champion: EntryId | None
    let_stand: tuple[tuple[str, Kept], ...]  # each with its table's stored label
    out: dict[int, frozenset[EntryId]]  # who plays no more, by the stages that have opened

    def order(self, stage: int | None = None) -> Order:
        if stage is None:
            return self.overall
        return (self.stages[stage - 1] or self.overall) if stage <= len(self.stages) else Order(())

    def ranked(self, stage: int | None = None) -> "Ranking":
        """The whole tournament's order or, given a stage's number, that stage's, group by group."""
        return Ranking(self.order(stage))

    def marks(self) -> dict[EntryId, str]:
        return kept_tables.marks_of(kept for _, kept in self.let_stand)

    def let_stand_in_words(self) -> list[str]:
        ids = [entry for _, kept in self.let_stand for entry in kept.stayed + kept.kept_out]
        names = {str(id_): name for id_, name in Entry.objects.filter(id__in=ids).values_list("id", "name")}
        return [
            in_words(
                kept_tables.label_of(label, kept.where),
                [names[one] for one in kept.stayed],
                [names[one] for one in kept.kept_out],
            )
            for label, kept in self.let_stand
        ]

    def let_stand_context(self) -> dict[str, Any]:
        """For a template."""
        marks = self.marks()
        by_mark = {
            mark: {entry for entry in marks if marks[entry] == mark}
            for mark in (kept_tables.STAYED, kept_tables.KEPT_OUT)
        }
        return {"let_stand": self.let_stand_in_words(), **by_mark}


class Ranking(Sequence[Ranked]):
    """Only the slice that is asked for is joined to its entries, so names are always today's."""

    def __init__(self, order: Order) -> None:
        self.order = order

    def __len__(self) -> int:
        return len(self.order.lines)

    @overload
    def __getitem__(self, at: int) -> Ranked: ...
    @overload
    def __getitem__(self, at: slice) -> list[Ranked]: ...
    def __getitem__(self, at: int | slice) -> Ranked | list[Ranked]:
        lines = self.order.lines[at] if isinstance(at, slice) else (self.order.lines[at],)
        found = Entry.objects.select_related("player", "partner").order_by()
        entries = found.in_bulk([UUID(line.entry) for line in lines])
        rows = [Ranked(line.standing(), entries[UUID(line.entry)]) for line in lines]
        return rows if isinstance(at, slice) else rows[0]

    def __iter__(self) -> Iterator[Ranked]:
        for start in range(0, len(self), BATCH):
            yield from self[start : start + BATCH]

    def position_of(self, entry: UUID | EntryId) -> int | None:
        """Counted from 0."""
        return self.order.positions.get(str(entry))


def make(snapshot: Snapshot) -> Standings:
    competition = snapshot.competition
    in_all, by_stage = standings.all_standings(competition)
    overall = _order(in_all)
    is_finished = snapshot.status == Tournament.Status.FINISHED
    return Standings(
        overall,
        tuple(None if rows == in_all else _order(rows) for rows in by_stage),
        standings.champion(competition, in_all[0].entry) if is_finished and in_all else None,
        tuple(
            (snapshot.let_stand[kept.where], kept)
            for kept in kept_places(competition, snapshot.let_stand, snapshot.seated)
        ),
        {
            number: frozenset(competition.entries) - stages.still_in(competition, number)
            for number, record in enumerate(competition.stages, start=1)
            if record.groups and (number > 1 or format_of(record.settings).is_bracket)
        },
    )


KEEPER = Keeper("standings", Standings, make)


def of(tournament: Tournament, viewer: User | None = None) -> Standings:
    return KEEPER.of(tournament, viewer)


def champion_of(tournament: Tournament) -> Entry | None:
    if tournament.status != Tournament.Status.FINISHED or not (champion := of(tournament).champion):
        return None
    return Entry.objects.select_related("player", "partner").get(id=champion)


def _order(rows: Sequence[Standing]) -> Order:
    return Order(
        tuple(
            Line(
                row.rank,
                row.entry,
                row.stage,
                row.group,
                row.points,
                row.penalty,
                row.played,
                tuple(row.figures.values()),
                row.dropped,
                row.away,
            )
            for row in rows
        )
    )
