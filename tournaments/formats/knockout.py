"""A knockout: the best of each table go on, until one table is left."""

from tournaments.formats.bracket import Bracket, PlannedTable, Seed, Slot, Through
from tournaments.formats.values import EntryId, Field, Seating, Settings


def plan(settings: Settings, entrants: int) -> list[PlannedTable]:
    """Each round is laid out as if the better seeds had won, which keeps them apart for longest."""
    slots: list[Slot] = [Seed(index) for index in range(entrants)]
    tables: list[PlannedTable] = []
    round_ = 1
    while len(slots) > settings.sides:
        going_on: dict[int, Slot] = {}
        for number, positions in enumerate(_spread(len(slots), settings.sides), start=1):
            advancing = max(1, min(settings.advance_per_table, len(positions) - 1))
            tables.append(PlannedTable(round_, number, tuple(slots[at] for at in positions), advancing))
            going_on |= {positions[rank]: Through((round_, number), rank) for rank in range(advancing)}
        slots = [going_on[position] for position in sorted(going_on)]
        round_ += 1
    return [*tables, PlannedTable(round_, 1, tuple(slots), 1, "Final")]


def round_count(field: Field) -> int:
    return plan(field.settings, len(field.entries))[-1].round


def seat_round(field: Field, round_: int) -> list[Seating]:
    return Bracket(plan(field.settings, len(field.entries)), field).seat(round_)


def progress(field: Field) -> dict[EntryId, tuple[int, ...]]:
    """How far each entry has come. More is better: the round it reached, then its finish there."""
    bracket = Bracket(plan(field.settings, len(field.entries)), field)
    reached: dict[EntryId, tuple[int, ...]] = dict.fromkeys(field.entries, (1, 1))
    for key, result in sorted(bracket.results.items()):
        reached |= {outcome.entry: (result.round, -1) for outcome in result.outcomes}
        reached |= {entry: (result.round, 0, -rank) for rank, entry in enumerate(bracket.finishers(result))}
        reached |= dict.fromkeys(bracket.through(key), (result.round + 1, 1))
    return reached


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
