"""Seeds a stage so that entries from the same earlier group meet as late as they can."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb
from random import Random
from typing import NamedTuple

from tournaments.formats import groups
from tournaments.formats.bracket import Seed, Through
from tournaments.formats.registry import format_of
from tournaments.formats.values import EntryId, Settings, TableKey

# These bound the work.
_SWAPS_PER_PASS, _LEAST_REACH = 4_000, 4
_STEPS_PER_ENTRY, _MOST_STEPS = 400, 20_000

Meeting = tuple[int, TableKey]  # a group of the new stage, and a table in it


class Qualifier(NamedTuple):
    entry: EntryId
    group: int
    position: int  # among those who go on from that group


def keep_apart(qualifiers: Sequence[Qualifier], settings: Settings, draw: int) -> list[EntryId]:
    """Swaps only entries that finished in the same position, so a group winner stays above a runner-up."""
    order = list(qualifiers)
    if len({qualifier.group for qualifier in order}) > 1:
        seeding = _Seeding(order, _routes(settings, len(order)))
        while seeding.improve():
            pass
        order = seeding.wander(Random(f"cut {draw}"))
    return [qualifier.entry for qualifier in order]


class _Seeding:
    def __init__(self, order: list[Qualifier], routes: list[set[Meeting]]) -> None:
        self.order, self.routes = order, routes
        self.reach = max(_LEAST_REACH, _SWAPS_PER_PASS // len(order))  # in seeds, for one swap
        self.mates = Counter(
            (meeting, qualifier.group)
            for qualifier, route in zip(order, routes, strict=True)
            for meeting in route
        )
        last = max(round_ for route in routes for _, (round_, _) in route)
        # One meeting in a round weighs more than all that could happen in later ones.
        self.weights = {round_: len(order) ** (2 * (last - round_)) for round_ in range(1, last + 1)}

    def improve(self) -> bool:
        """Makes each swap that helps, lowest seeds and shortest moves first. False if there was none."""
        improved = False
        for low in reversed(range(len(self.order))):
            for high in reversed(range(max(0, low - self.reach), low)):
                if self.order[high].position != self.order[low].position:
                    break
                if self._swap(low, high) < 0:
                    improved = True
                else:
                    self._swap(low, high)
        return improved

    def wander(self, chance: Random) -> list[Qualifier]:
        """Gets out of a dead end by chance swaps, a few of them for the worse. Keeps the best order."""
        best, group_count = list(self.order), len({qualifier.group for qualifier in self.order})
        least = excess = self._excess()
        for _ in range(min(_STEPS_PER_ENTRY * len(best), _MOST_STEPS)):
            if least <= 0:
                break
            low = chance.randrange(1, len(best))
            high = chance.randrange(max(0, low - min(self.reach, group_count)), low)
            if best[low].position == best[high].position > 0:
                excess += (change := self._swap(low, high))
                if change > 0 and chance.randrange(2 * len(best)):
                    excess += self._swap(low, high)
                elif excess < least:
                    best, least = list(self.order), excess
        return best

    def _excess(self) -> int:
        """The weight of meetings beyond that of every group spread evenly over each round's tables."""
        weight = sum(comb(mates, 2) * self.weights[key[0]] for ((_, key), _), mates in self.mates.items())
        sizes = Counter(qualifier.group for qualifier in self.order).values()
        for round_, tables in Counter(key[0] for _, key in set().union(*self.routes)).items():
            for each, spare in (divmod(size, tables) for size in sizes):
                weight -= (tables * comb(each, 2) + spare * each) * self.weights[round_]
        return weight

    def _swap(self, one: int, other: int) -> int:
        """Returns the change in the weight of all meetings between group-mates."""
        change = self._move(one, other) + self._move(other, one)
        self.order[one], self.order[other] = self.order[other], self.order[one]
        return change

    def _move(self, source: int, target: int) -> int:
        group, change = self.order[source].group, 0
        for meeting in self.routes[source] - self.routes[target]:
            self.mates[meeting, group] -= 1
            change -= self.mates[meeting, group] * self.weights[meeting[1][0]]
        for meeting in self.routes[target] - self.routes[source]:
            change += self.mates[meeting, group] * self.weights[meeting[1][0]]
            self.mates[meeting, group] += 1
        return change


def _routes(settings: Settings, entrants: int) -> list[set[Meeting]]:
    """For each seed, the tables that it can reach without being beaten. A league's group counts as one."""
    format_ = format_of(settings)
    routes: dict[int, set[Meeting]] = defaultdict(set)
    for group, seeds in enumerate(groups.snake(range(entrants), settings.groups)):
        reaching: dict[TableKey, set[int]] = defaultdict(set)
        if format_.is_bracket:
            for table in format_.plan(settings, len(seeds)):
                for slot in table.slots:
                    if isinstance(slot, Seed):
                        reaching[table.key].add(seeds[slot.index])
                    elif isinstance(slot, Through):
                        reaching[table.key] |= reaching[slot.table]
        else:
            reaching[1, 1] = set(seeds)
        for key, reached_by in reaching.items():
            for seed in reached_by:
                routes[seed].add((group, key))
    return [routes[seed] for seed in range(entrants)]
