"""A knockout: the best of each table go on, until one table is left."""

from collections.abc import Sequence

from games.translation import gettext_noop
from tournaments.formats.base import BracketFormat
from tournaments.formats.bracket import Beaten, PlannedTable, Seed, Slot, Through
from tournaments.formats.values import Settings

_LABELS = {1: "Semi-final", 2: "Quarter-final"}  # by the rounds left to the final


class Knockout(BracketFormat):
    name = "knockout"
    label = gettext_noop("Knockout")
    options = ("advance_per_table", "third_place")

    def lay_out(self, settings: Settings, entrants: int) -> list[PlannedTable]:
        """Each round is laid out as if the better seeds had won, which keeps them apart for longest."""
        slots: list[Slot] = [Seed(index) for index in range(entrants)]
        rounds: list[list[tuple[tuple[Slot, ...], int]]] = []
        while len(slots) > settings.sides:
            rounds.append([])
            going_on: dict[int, Slot] = {}
            for number, positions in enumerate(_spread(len(slots), settings.sides), start=1):
                advancing = max(1, min(settings.advance_per_table, len(positions) - 1))
                rounds[-1].append((tuple(slots[at] for at in positions), advancing))
                going_on |= {
                    positions[rank]: Through((len(rounds), number), rank) for rank in range(advancing)
                }
            slots = [going_on[position] for position in sorted(going_on)]

        last, tables = len(rounds) + 1, []
        for round_, laid_out in enumerate(rounds, start=1):
            places = 2 * len(laid_out) if settings.sides == 2 else sum(len(table) for table, _ in laid_out)
            label = _LABELS.get(last - round_, f"Round of {places}")
            tables += [
                PlannedTable(round_, number, table, label, round_, advancing)
                for number, (table, advancing) in enumerate(laid_out, start=1)
            ]
        missed = _just_missed([table for table in tables if table.round == last - 1], settings.sides)
        tables.append(PlannedTable(last, 1, tuple(slots), "Final", last + 1))
        if settings.third_place and len(missed) >= 2:
            tables.append(PlannedTable(last, 2, missed, "Third place", last))
        return tables


def _just_missed(semi_finals: Sequence[PlannedTable], sides: int) -> tuple[Slot, ...]:
    """The best loser of each table, then the next best of each, for as long as all of them fit."""
    slots: list[Slot] = []
    for rank in range(sides):
        row = [Beaten(table.key, rank) for table in semi_finals if table.advancing + rank < len(table.slots)]
        if len(slots) + len(row) > sides:
            break
        slots += row
    return tuple(slots)


def _spread(count: int, sides: int) -> list[list[int]]:
    """Deals the positions 0 to `count` - 1 to as few tables as hold them, back and forth."""
    if sides == 2:
        # No table can be short, so all the byes come now, to the top seeds, and later rounds are full.
        size = 1 << (count - 1).bit_length()
        return [[at for at in (top, size - 1 - top) if at < count] for top in range(size // 2)]
    tables: list[list[int]] = [[] for _ in range(-(-count // sides))]
    for row, first in enumerate(range(0, count, len(tables))):
        positions = range(first, min(first + len(tables), count))
        # A short last row fills from the far end, which leaves the short tables to the top seeds.
        backwards = row % 2 == 1 or len(positions) < len(tables)
        for table, position in zip(reversed(tables) if backwards else tables, positions, strict=False):
            table.append(position)
    return tables
