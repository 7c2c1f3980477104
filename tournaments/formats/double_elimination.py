"""Double elimination, two sides a table: a first loss drops to the losers' bracket, and a second is out."""

from collections import Counter
from collections.abc import Sequence

from games.translation import gettext_noop
from tournaments.formats.base import BracketFormat
from tournaments.formats.bracket import Beaten, PlannedTable, Seed, Slot, Through
from tournaments.formats.values import Settings

Place = Slot | None  # None where a bye leaves the place empty


class _Layout:
    def __init__(self) -> None:
        self.tables: list[PlannedTable] = []
        self.tables_in = Counter[int]()

    def add(
        self,
        round_: int,
        slots: Sequence[Slot],
        label: str,
        depth: int,
        if_same: tuple[Slot, Slot] | None = None,
    ) -> PlannedTable:
        self.tables_in[round_] += 1
        number = self.tables_in[round_]
        self.tables.append(PlannedTable(round_, number, tuple(slots), label, depth, if_same=if_same))
        return self.tables[-1]

    def losers_round(self, round_: int, pairs: Sequence[tuple[Place, Place]], label: str) -> list[Place]:
        """A place with no opponent passes on without a table."""
        return [
            Through(self.add(round_, (one, other), label, round_).key) if one and other else one or other
            for one, other in pairs
        ]


class DoubleElimination(BracketFormat):
    name = "double_elimination"
    label = gettext_noop("Double elimination")
    sides = 2
    has_optional_round = True  # the grand final's reset

    def lay_out(self, settings: Settings, entrants: int) -> list[PlannedTable]:
        layout, levels = _Layout(), (entrants - 1).bit_length()
        winners: list[Place] = [Seed(index) if index < entrants else None for index in _seed_order(levels)]
        dropping: list[list[Place]] = []
        for level in range(1, levels + 1):
            label = "Winners' final" if level == levels else f"Winners' round {level}"
            # An absence here ranks with a loss at the table that the entry would have dropped to.
            tables = [
                layout.add(level, list(filter(None, pair)), label, max(2, 2 * level - 1))
                for pair in _neighbours(winners)
            ]
            winners = [Through(table.key) for table in tables]
            dropping.append([Beaten(table.key) if len(table.slots) == 2 else None for table in tables])

        losers = dropping[0]
        skipped = 1 if entrants <= 3 << levels >> 2 else 0  # byes leave the first losers' round no table
        for level, dropped in enumerate(dropping[1:], start=2):
            round_ = 2 * level - 1
            label = f"Losers' round {round_ - 2 - skipped}"
            losers = layout.losers_round(round_ - 1, _neighbours(losers), label)
            label = "Losers' final" if level == levels else f"Losers' round {round_ - 1 - skipped}"
            losers = layout.losers_round(
                round_, list(zip(_crossed(dropped, level), losers, strict=True)), label
            )

        unbeaten, challenger = filter(None, (*winners, *losers))
        final = layout.add(2 * levels, (unbeaten, challenger), "Grand final", 2 * levels)
        again = (Through(final.key), Beaten(final.key))
        layout.add(
            final.round + 1, again, "Grand final reset", final.depth + 1, (unbeaten, Beaten(final.key))
        )
        return layout.tables


def _seed_order(levels: int) -> list[int]:
    """Seeds from the top of the bracket down, so that the best meet last: 0, 3, 1, 2."""
    order = [0]
    for _ in range(levels):
        order = [index for top in order for index in (top, 2 * len(order) - 1 - top)]
    return order


def _neighbours(places: Sequence[Place]) -> list[tuple[Place, Place]]:
    return list(zip(places[::2], places[1::2], strict=True))


def _crossed(dropped: list[Place], level: int) -> list[Place]:
    """Sends those who drop to another part of the bracket than the one where their old opponents are."""
    half = len(dropped) // 2
    swapped = dropped[half:] + dropped[:half]
    return (dropped[::-1], swapped[::-1], swapped, dropped)[(level - 2) % 4]
