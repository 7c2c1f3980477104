"""A seeded local search that improves one round by swapping entries between tables."""

from collections.abc import Sequence
from random import Random

from .table_plan import History, Table

NEAR = 3  # tables on either side in which a swap is looked for first
FAR = 24
UPHILL_CHANCE = 0.15  # of taking a swap that adds a rematch, to get out of a dead end
TIGHTENING_SWEEPS = 4

# Each cost far outweighs the next, and the last far outweighs a spread of scores.
UNFAIR_SHORT_TABLE, REMATCH, EXTRA_SHORT_TABLE = 10**18, 10**15, 10**12


class TableSearch:
    """Changes `tables` in place. `levels` holds each entry's score, from 0 to 10,000.

    To spare a rematch, an entry may sit short with up to `leeway` more short tables behind it than another.
    """

    def __init__(
        self, tables: list[Table], history: History, levels: Sequence[int], chance: Random, *, leeway: int
    ) -> None:
        self.tables = tables
        self.history = history
        self.levels = levels
        self.chance = chance
        fewest = min(history.short_tables[entry] for table in tables for entry in table)
        self.short_costs = [
            count * EXTRA_SHORT_TABLE + max(0, count - fewest - leeway) * UNFAIR_SHORT_TABLE
            for count in history.short_tables
        ]
        self.swaps_weighed = 0
        self.saved = 0  # the cost that `untangle` has taken off

    def untangle(self, effort: int, uphill_chance: float = UPHILL_CHANCE) -> None:
        """Part those who have met, until none are left or about `effort` swaps have been weighed."""
        limit, reach = self.swaps_weighed + effort, NEAR
        best: list[Table] = []
        saved = self.saved
        while len(self.tables) > 1 and self.swaps_weighed < limit and (seats := self._seats_in_rematches()):
            self.chance.shuffle(seats)
            for number, seat in seats:
                if not self._meetings(self.tables[number][seat], self.tables[number]):
                    continue
                change, other_number, other_seat = self._best_swap(number, seat, reach)
                adds_rematch = change > REMATCH // 2
                if adds_rematch and self.chance.random() >= uphill_chance:
                    continue
                if change > 0 and saved == self.saved:
                    best = [table[:] for table in self.tables]
                saved -= change
                self.saved = max(self.saved, saved)
                self._swap(number, seat, other_number, other_seat)
            reach = min(2 * reach, FAR)
            limit -= len(self.levels)  # finding the rematches is work too
        if saved < self.saved:
            self.tables[:] = best

    def tighten(self) -> None:
        """Take every swap that lowers the cost, which brings near scores together."""
        for _ in range(TIGHTENING_SWEEPS if len(self.tables) > 1 else 0):
            improved = False
            for number, table in enumerate(self.tables):
                if len({self.levels[entry] for entry in table}) == 1:
                    continue
                for seat in range(len(table)):
                    reach = NEAR if len(table) == self.history.sides else FAR
                    change, other_number, other_seat = self._best_swap(number, seat, reach)
                    if change < 0:
                        self._swap(number, seat, other_number, other_seat)
                        improved = True
            if not improved:
                return

    def _meetings(self, entry: int, table: Table) -> int:
        return sum(map(self.history.met[entry].__getitem__, table))

    def _seats_in_rematches(self) -> list[tuple[int, int]]:
        return [
            (number, seat)
            for number, table in enumerate(self.tables)
            for seat, entry in enumerate(table)
            if self._meetings(entry, table)
        ]

    def _swap(self, number: int, seat: int, other_number: int, other_seat: int) -> None:
        here, there = self.tables[number], self.tables[other_number]
        here[seat], there[other_seat] = there[other_seat], here[seat]

    def _best_swap(self, number: int, seat: int, reach: int) -> tuple[int, int, int]:
        """The change in cost, and the table and seat to swap with. Chance settles ties."""
        met, shorts, levels, sides = self.history.met, self.short_costs, self.levels, self.history.sides
        here = self.tables[number]
        entry, staying = here[seat], here[:seat] + here[seat + 1 :]
        level, level_staying = levels[entry], sum(levels[one] for one in staying)
        meetings_here = self._meetings(entry, here)
        swaps = []
        for other_number in range(max(0, number - reach), min(len(self.tables), number + reach + 1)):
            if other_number == number:
                continue
            there = self.tables[other_number]
            gained = self._meetings(entry, there) - meetings_here
            level_there = sum(map(levels.__getitem__, there))
            shortness = (len(here) < sides) - (len(there) < sides)
            for other_seat, other in enumerate(there):
                times_met = met[other].__getitem__
                meetings = (
                    gained - times_met(entry) + sum(map(times_met, staying)) - sum(map(times_met, there))
                )
                change = meetings * REMATCH + shortness * (shorts[other] - shorts[entry])
                if gap := levels[other] - level:
                    # The change in the sum, over all pairs at both tables, of the squared gap in score.
                    change += gap * (
                        (len(here) - len(there)) * (levels[other] + level)
                        + 2 * (level_there - levels[other] - level_staying)
                    )
                swaps.append((change, other_number, other_seat))
        self.swaps_weighed += len(swaps)
        least = min(swaps)[0]
        return self.chance.choice([swap for swap in swaps if swap[0] == least])
