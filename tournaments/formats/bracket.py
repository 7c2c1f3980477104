"""A bracket: every table is laid out before the start, and results fill its places in.

Results are followed by their table's key, so the bracket holds when an organiser swaps entries.
"""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from tournaments.formats.values import EntryId, Field, Result, Seating, TableKey

# How an entry stands at the last table that it reached, from worst to best.
_ABSENT, _FINISHED, _WAITING = range(3)


class Seed(Struct, frozen=True):
    index: int


class Through(Struct, frozen=True):
    """The entry that goes on from `table` in position `rank`, counted from 0."""

    table: TableKey
    rank: int = 0


class Beaten(Struct, frozen=True):
    """The entry in position `rank`, counted from 0, of those who came to `table` and did not go on."""

    table: TableKey
    rank: int = 0


Slot = Seed | Through | Beaten


class PlannedTable(Struct, frozen=True):
    round: int
    number: int
    slots: tuple[Slot, ...]
    label: str
    depth: int  # whoever goes out at a deeper table ranks higher
    advancing: int = 1
    if_same: tuple[Slot, Slot] | None = None  # played only if one entry fills both of these

    @property
    def key(self) -> TableKey:
        return self.round, self.number


class Bracket:
    """Takes its plan in the order of play."""

    def __init__(self, plan: Sequence[PlannedTable], field: Field) -> None:
        self.plan = {table.key: table for table in plan}
        self.field = field
        self.seed_of = {entry: index for index, entry in enumerate(field.entries)}
        self.results = {(result.round, result.number): result for result in field.results}
        self.handed_over: dict[Slot, EntryId | None] = {}
        for table in plan:
            if table.key in self.results:
                self._hand_over(table)

    def _hand_over(self, table: PlannedTable) -> None:
        """An entry that stayed at a table after a correction gives its new place to the one it kept out."""
        expected = self.expected(table)
        stayed = {outcome.entry for outcome in self.results[table.key].outcomes}.difference(expected)
        if not stayed:
            return
        seated = {
            o.entry for result in self.field.results if result.round == table.round for o in result.outcomes
        }
        kept_out = (entry for entry in expected if entry not in seated)
        for slot in (
            slot for later in self.plan.values() if later.round > table.round for slot in later.slots
        ):
            if not isinstance(slot, Seed) and slot.table[0] < table.round and self.occupant(slot) in stayed:
                self.handed_over[slot] = next(kept_out, None)

    def seat(self, round_: int) -> list[Seating]:
        """A place that nobody earned, or whose holder has gone, stays empty. An empty table is left out."""
        seatings = []
        for table in self.plan.values():
            if table.round != round_:
                continue
            if entries := tuple(entry for entry in self.expected(table) if entry not in self.field.gone):
                seatings.append(Seating(table.number, entries, table.label))
        return seatings

    def expected(self, table: PlannedTable) -> list[EntryId]:
        """Who has earned a place at a table so far."""
        return list(filter(None, map(self.occupant, table.slots))) if self.is_needed(table) else []

    def is_needed(self, table: PlannedTable) -> bool:
        if table.if_same is None:
            return True
        first, second = map(self.occupant, table.if_same)
        return first is not None and first == second

    def occupant(self, slot: Slot) -> EntryId | None:
        if isinstance(slot, Seed):
            return self.field.entries[slot.index]
        if slot in self.handed_over:
            return self.handed_over[slot]
        through, beaten = self.split(slot.table)
        entries = through if isinstance(slot, Through) else beaten
        return entries[slot.rank] if slot.rank < len(entries) else None

    def split(self, key: TableKey) -> tuple[list[EntryId], list[EntryId]]:
        """Who goes on from a table, and who came and does not. Even a short table drops somebody."""
        result = self.results.get(key)
        if result is None:
            return [], []
        finishers = self.finishers(result)
        cut = min(self.plan[key].advancing, max(1, len(result.outcomes) - 1))
        return finishers[:cut], finishers[cut:]

    def finishers(self, result: Result) -> list[EntryId]:
        """Those who came, best first. A shared place is split by seed."""
        came = [outcome for outcome in result.outcomes if not outcome.absent]
        came.sort(key=lambda outcome: (outcome.place, self.seed_of[outcome.entry]))
        return [outcome.entry for outcome in came]

    def progress(self) -> dict[EntryId, tuple[int, ...]]:
        """How far each entry has come. More is better: the depth it reached, then its finish there."""
        reached: dict[EntryId, tuple[int, ...]] = {}
        for _, of_round in groupby(self.plan.values(), key=lambda table: table.round):
            tables = list(of_round)
            for table in tables:
                for entry in self.expected(table):
                    missed = entry in self.field.gone or table.key in self.results
                    reached[entry] = (table.depth, _ABSENT if missed else _WAITING)
            for table in tables:
                if result := self.results.get(table.key):
                    reached |= {outcome.entry: (table.depth, _ABSENT) for outcome in result.outcomes}
                    for rank, entry in enumerate(self.finishers(result)):
                        reached[entry] = (table.depth, _FINISHED, -rank)
        return reached
