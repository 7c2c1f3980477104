"""A bracket: every table is laid out before the start, and results fill its places in."""

from collections.abc import Sequence

from msgspec import Struct

from tournaments.formats.values import EntryId, Field, Result, Seating, TableKey


class Seed(Struct, frozen=True):
    index: int


class Through(Struct, frozen=True):
    """The entry that goes on from `table` in position `rank`, counted from 0."""

    table: TableKey
    rank: int


Slot = Seed | Through


class PlannedTable(Struct, frozen=True):
    round: int
    number: int
    slots: tuple[Slot, ...]
    advancing: int
    label: str = ""


class Bracket:
    def __init__(self, plan: Sequence[PlannedTable], field: Field) -> None:
        self.plan = {(table.round, table.number): table for table in plan}
        self.field = field
        self.seed_of = {entry: index for index, entry in enumerate(field.entries)}
        self.results = {(result.round, result.number): result for result in field.results}

    def seat(self, round_: int) -> list[Seating]:
        """A place that nobody earned stays empty, and a table with nobody at it is left out."""
        seatings = []
        for table in self.plan.values():
            if table.round == round_ and (entries := tuple(filter(None, map(self.occupant, table.slots)))):
                seatings.append(Seating(table.number, entries, table.label))
        return seatings

    def occupant(self, slot: Slot) -> EntryId | None:
        if isinstance(slot, Seed):
            return self.field.entries[slot.index]
        through = self.through(slot.table)
        return through[slot.rank] if slot.rank < len(through) else None

    def through(self, key: TableKey) -> list[EntryId]:
        """Who goes on from a table. Even a short one drops somebody, and an absent entry never goes on."""
        result = self.results.get(key)
        if result is None:
            return []
        return self.finishers(result)[: min(self.plan[key].advancing, max(1, len(result.outcomes) - 1))]

    def finishers(self, result: Result) -> list[EntryId]:
        """Those who came, best first. A shared place is split by seed."""
        came = [outcome for outcome in result.outcomes if not outcome.absent]
        came.sort(key=lambda outcome: (outcome.place, self.seed_of[outcome.entry]))
        return [outcome.entry for outcome in came]
