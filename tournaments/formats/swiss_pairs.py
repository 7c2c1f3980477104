"""Swiss tables of 2, by exact matching."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

import rustworkx

from .table_plan import History, Table

WINDOW = 40  # tables matched together at first
BYE = -1
NOISE = 2**24
WORST_CLASH = 9


def mend(pairs: list[Table], history: History, levels: Sequence[int], chance: Random) -> list[Table]:
    """Mend the ideal `pairs` a window at a time. Windows widen to the whole field if rematches remain."""
    window = WINDOW
    while True:
        mended: list[Table] = []
        count = -(-len(pairs) // window)
        for number in range(count):
            part = pairs[len(pairs) * number // count : len(pairs) * (number + 1) // count]
            flawed = any(history.rematches(pair) or _seat_clash(history, *pair) for pair in part)
            mended += match(part, history, levels, chance) if flawed else part
        if count == 1 or not any(map(history.rematches, mended)):
            return mended
        window *= 2


def _seat_clash(history: History, one: int, other: int) -> int:
    """How badly both are due the same seat."""
    (first, second), (other_first, other_second) = history.seats[one], history.seats[other]
    return min(max(0, (first - second) * (other_first - other_second)), WORST_CLASH)


def match(
    ideal: list[Table], history: History, levels: Sequence[int], chance: Random, bye_line: Sequence[int] = ()
) -> list[Table]:
    """The best pairing of the entries in `ideal`. If they are odd, one from `bye_line` sits alone.

    Best means, in this order: fewest rematches, the bye to the earliest in line, nearest scores, each in the
    seat it is due, nearest to the ideal tables.
    """
    home = {entry: number for number, table in enumerate(ideal) for entry in table}
    # A unit of each cost outweighs a whole pairing's worth of those below. The noise at the bottom leaves one
    # best pairing, so that the answer does not hang on how the library breaks ties.
    distance_cost = NOISE * len(ideal)
    seat_cost = distance_cost * len(ideal) ** 2
    spread_cost = seat_cost * WORST_CLASH * len(ideal)
    widest = max(levels[entry] for entry in home) - min(levels[entry] for entry in home)
    line_cost = spread_cost * (widest**2 * len(ideal) + 1)
    rematch_cost = line_cost * (len(bye_line) + 1)

    costs = {(entry, BYE): place * line_cost for place, entry in enumerate(bye_line)}
    for one, other in combinations(home, 2):
        costs[one, other] = (
            history.met[one].get(other, 0) * rematch_cost
            + (levels[one] - levels[other]) ** 2 * spread_cost
            + _seat_clash(history, one, other) * seat_cost
            + (home[other] - home[one]) * distance_cost
            + int(chance.random() * NOISE)
        )

    entries = [*home, BYE]
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    node = dict(zip(entries, graph.add_nodes_from(entries), strict=True))
    ceiling = max(costs.values()) + 1
    graph.add_edges_from([(node[one], node[other], ceiling - cost) for (one, other), cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [[entries[end] for end in ends if entries[end] != BYE] for ends in sorted(map(sorted, matching))]
