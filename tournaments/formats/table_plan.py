"""What Swiss and round robin share: table sizes, who has sat where and with whom, and seat order.

Here an entry is a number: its index in `Field.entries`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from .values import Field, Seating

Table = list[int]


def table_sizes(entrants: int, sides: int) -> list[int]:
    """As few tables as will do, as equal as can be, largest first. Only tables of 2 leave a 1, a bye."""
    if entrants < 2:
        return []
    count = -(-entrants // sides)
    size, larger = divmod(entrants, count)
    return [size + 1] * larger + [size] * (count - larger)


def rounds_to_meet_everyone(entrants: int, sides: int) -> int:
    """The rounds that hold about as many meetings as there are pairs."""
    if entrants < 2:
        return 1
    meetings = sum(size * (size - 1) for size in table_sizes(entrants, sides))
    return round(entrants * (entrants - 1) / meetings)


class History:
    """Counts, for each entry, over the tables recorded so far."""

    def __init__(self, entrants: int, sides: int) -> None:
        self.sides = sides
        self.met: list[defaultdict[int, int]] = [defaultdict(int) for _ in range(entrants)]
        self.seats = [[0] * sides for _ in range(entrants)]
        self.attended = [0] * entrants
        self.short_tables = [0] * entrants
        self.byes = [0] * entrants

    @classmethod
    def before(cls, field: Field, round_: int) -> "History":
        history = cls(len(field.entries), field.settings.sides)
        index = {entry: number for number, entry in enumerate(field.entries)}
        for result in field.results:
            if result.round < round_:
                history.record([None if one.absent else index.get(one.entry) for one in result.outcomes])
        return history

    def record(self, table: Sequence[int | None], times: int = 1) -> None:
        """Count a table, or take it back with `times=-1`. None is the chair of someone absent."""
        present = {entry: seat for seat, entry in enumerate(table) if entry is not None}
        for entry, seat in present.items():
            self.attended[entry] += times
            if len(table) == 1:
                self.byes[entry] += times
                continue
            self.seats[entry][seat % self.sides] += times
            if len(table) < self.sides:
                self.short_tables[entry] += times
        for one, other in permutations(present, 2):
            self.met[one][other] += times

    def rematches(self, table: Iterable[int]) -> int:
        return sum(self.met[one][other] > 0 for one, other in combinations(table, 2))

    def in_fairest_seats(self, table: Table) -> Table:
        """The order that puts the table's entries in the seats they have had least."""
        cheapest: dict[int, tuple[int, Table]] = {0: (0, [])}  # by the bit set of those seated so far
        for seat in range(len(table)):
            filled: dict[int, tuple[int, Table]] = {}
            for seated, (cost, order) in cheapest.items():
                for bit, entry in enumerate(table):
                    key, total = seated | 1 << bit, cost + self.seats[entry][seat]
                    if key != seated and (key not in filled or total < filled[key][0]):
                        filled[key] = (total, [*order, entry])
            cheapest = filled
        [(_, order)] = cheapest.values()
        return order


def seatings(field: Field, tables: Iterable[Table], history: History) -> list[Seating]:
    """Number the tables in the order given, but with byes last."""
    return [
        Seating(number, tuple(field.entries[entry] for entry in table), rematches=history.rematches(table))
        for number, table in enumerate(sorted(tables, key=lambda table: len(table) == 1), 1)
    ]
