"""A bracket laid out for drawing, in the units of an SVG whose text is about 13 high.

A connector follows each table's winner, so the connectors make a tree and never cross. Any other way into a
table is told in words.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from games.translation import gettext as _
from games.translation import ordinal
from tournaments.formats import groups
from tournaments.formats.bracket import Beaten, Bracket, PlannedTable, Seed, Slot, Through
from tournaments.formats.kept import Kept
from tournaments.formats.registry import format_of
from tournaments.formats.table_labels import label_phrase
from tournaments.formats.values import Competition, EntryId, Field, TableKey

BOX_WIDTH, LINE_HEIGHT, PADDING, GAP_ACROSS, GAP_DOWN = 230, 20, 8, 40, 16


Seated = Mapping[tuple[int, int, int], Sequence[EntryId]]  # by group, round and table number


class Origin(NamedTuple):
    """Where a place's entry comes from: a seed, or a finish at a table."""

    rank: int  # from 1, or 0 if nobody comes
    table: TableKey | None = None
    of_two: bool = False

    def __str__(self) -> str:
        if self.table is None:
            return _("Seed {number}").format(number=self.rank) if self.rank else _("Nobody")
        if self.rank == 1:
            return _("Winner of {table}").format(table=_name(self.table))
        if self.of_two:
            return _("Loser of {table}").format(table=_name(self.table))
        return _("{place} of {table}").format(place=ordinal(self.rank), table=_name(self.table))


class Line(Struct, frozen=True):
    """One place at a table. Show the entry's name or, where there is no entry, `source`."""

    entry: EntryId | None
    origin: Origin | None = None
    place: int | None = None
    went_on: bool = False  # or, at a last table, won
    absent: bool = False
    bye: bool = False
    stayed: bool = False  # at a table that was let stand
    kept_out: bool = False  # from such a table, so it is not one of its places

    @property
    def source(self) -> str:
        return str(self.origin or "")


class Box(Struct, frozen=True):
    x: int
    y: int
    width: int
    height: int
    table_label: str
    group: int
    key: TableKey
    lines: list[Line]
    fed_by: tuple[TableKey, ...] = ()  # the tables whose winners come here
    names_group: bool = False

    @property
    def label(self) -> str:
        """Worded when it is read, since a picture is kept for readers of every language."""
        table = f"{_name(self.key)} {label_phrase(self.table_label)}"
        return (
            _("Group {group} · {table}").format(group=self.group, table=table) if self.names_group else table
        )


class Picture(Struct, frozen=True):
    width: int
    height: int
    boxes: list[Box]
    connectors: list[str]  # each the `d` of a path


def draw(
    competition: Competition, stage: int, seated: Seated | None = None, kept: Sequence[Kept] = ()
) -> Picture | None:
    """None unless the stage is a bracket with tables. `seated` shows swaps at tables with no result yet."""
    settings = competition.stages[stage - 1].settings
    format_ = format_of(settings)
    if not format_.is_bracket:
        return None
    opened = groups.fields_of(competition, stage)
    fields = opened or _expected_fields(competition, stage)
    boxes: list[Box] = []
    connectors: list[str] = []
    for group, field in fields.items():
        bracket = format_.bracket(field)
        top = max((box.y + box.height + GAP_DOWN for box in boxes), default=0) + GAP_DOWN
        standing = {
            (one.where.round, one.where.number): one
            for one in kept
            if (one.where.stage, one.where.group) == (stage, group)
        }
        most_kept_out = max((len(one.kept_out) for one in standing.values()), default=0)
        pitch = _height(settings.sides + most_kept_out) + GAP_DOWN
        drawn = {}
        for key, middle in _middles(bracket, top, pitch).items():
            table = bracket.plan[key]
            sitting = (seated or {}).get((group, *key))
            places = _places(bracket, table, sitting) if opened else _sources(bracket, table)
            if one := standing.get(key):
                places = [replace(line, stayed=line.entry in one.stayed) for line in places]
                places += [Line(entry, kept_out=True) for entry in one.kept_out]
            drawn[key] = _box(table, group, len(fields) > 1, middle, places)
        boxes += [drawn[key] for key in sorted(drawn)]
        connectors += [connector(drawn[source], box) for box in drawn.values() for source in box.fed_by]
    return framed(boxes, connectors) if boxes else None


def framed(boxes: list[Box], connectors: list[str]) -> Picture:
    width, height = max(box.x + box.width for box in boxes), max(box.y + box.height for box in boxes)
    return Picture(width + GAP_DOWN, height + GAP_DOWN, boxes, connectors)


def _expected_fields(competition: Competition, stage: int) -> dict[int, Field]:
    """Stand-ins for the entries of a stage that has not opened."""
    entrants = len(set(competition.entries) - competition.withdrawn - competition.disqualified)
    for record in competition.stages[: stage - 1]:
        entrants = groups.going_on(record.settings, entrants)
    settings = competition.stages[stage - 1].settings
    dealt = groups.snake([str(seed) for seed in range(entrants)], settings.groups)
    return {group: Field(settings, entries) for group, entries in enumerate(dealt, start=1)}


def _feeders(table: PlannedTable) -> list[TableKey]:
    return [slot.table for slot in table.slots if isinstance(slot, Through) and slot.rank == 0]


def _middles(bracket: Bracket, top: int, pitch: int) -> dict[TableKey, int]:
    """Stacks the tables that no winner comes to, and centres each other table on those that feed it."""
    middles: dict[TableKey, int] = {}
    rows = count(top + pitch // 2, pitch)

    def place(table: PlannedTable) -> int:
        fed_from = [place(bracket.plan[key]) for key in _feeders(table)]
        middles[table.key] = (fed_from[0] + fed_from[-1]) // 2 if fed_from else next(rows)
        return middles[table.key]

    last = max((table.round for table in bracket.plan.values()), default=0)
    if final := bracket.plan.get((last, 1)):
        middle = place(final)
        if (last, 2) in bracket.plan:
            middles[last, 2] = middle + pitch
        if (last - 1, 1) in bracket.results and not bracket.is_needed(final):
            del middles[final.key]
    return middles


def _places(bracket: Bracket, table: PlannedTable, sitting: Sequence[EntryId] | None) -> list[Line]:
    if result := bracket.results.get(table.key):
        through, __ = bracket.split(table.key)
        bye = len(result.outcomes) == 1
        return [
            Line(
                one.entry,
                None,
                None if one.absent or bye else one.place,
                one.entry in through,
                one.absent,
                bye,
            )
            for one in result.outcomes
        ]
    if sitting:
        return [Line(entry, bye=len(sitting) == 1) for entry in sitting]
    lines = []
    for slot in table.slots:
        entry = bracket.occupant(slot)
        settled = isinstance(slot, Seed) or slot.table in bracket.results
        origin = Origin(0) if settled and not entry else _origin(bracket, slot)
        lines.append(Line(entry, origin, absent=entry in bracket.field.gone))
    return lines


def _sources(bracket: Bracket, table: PlannedTable) -> list[Line]:
    return [Line(None, _origin(bracket, slot)) for slot in table.slots]


def _origin(bracket: Bracket, slot: Slot) -> Origin:
    if isinstance(slot, Seed):
        return Origin(slot.index + 1)
    table = bracket.plan[slot.table]
    rank = slot.rank + (table.advancing if isinstance(slot, Beaten) else 0)
    return Origin(rank + 1, slot.table, len(table.slots) == 2)


def _name(key: TableKey) -> str:
    return "{}.{}".format(*key)


def _height(places: int) -> int:
    return (places + 1) * LINE_HEIGHT + PADDING


def _box(table: PlannedTable, group: int, names_group: bool, middle: int, places: Sequence[Line]) -> Box:
    height = _height(len(places))
    x, y = GAP_DOWN + (table.round - 1) * (BOX_WIDTH + GAP_ACROSS), middle - height // 2
    return Box(
        x,
        y,
        BOX_WIDTH,
        height,
        table.label,
        group,
        table.key,
        list(places),
        tuple(_feeders(table)),
        names_group,
    )


def connector(source: Box, target: Box) -> str:
    start, end = (box.y + box.height // 2 for box in (source, target))
    return f"M{source.x + source.width} {start}H{target.x - GAP_ACROSS // 2}V{end}H{target.x}"
