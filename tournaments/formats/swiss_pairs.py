"""Swiss tables of 2, by exact matching."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

import rustworkx

from .table_plan import History, Table

WINDOW = 40  # tables matched together at first
BYE = -1
NOISE = 2**24


def without_rematches(
    pairs: list[Table], history: History, levels: Sequence[int], chance: Random
) -> list[Table]:
    """Mend the ideal `pairs` a window at a time. The windows widen, up to the whole field, until it works."""
    window = WINDOW
    while True:
        mended: list[Table] = []
        count = -(-len(pairs) // window)
        for number in range(count):
            part = pairs[len(pairs) * number // count : len(pairs) * (number + 1) // count]
            mended += match(part, history, levels, chance) if any(map(history.rematches, part)) else part
        if count == 1 or not any(map(history.rematches, mended)):
            return mended
        window *= 2


def match(
    ideal: list[Table], history: History, levels: Sequence[int], chance: Random, bye_line: Sequence[int] = ()
) -> list[Table]:
    """The best pairing of the entries in `ideal`. If they are odd, one from `bye_line` sits alone.

    Best means, in this order: fewest rematches, the bye to the earliest in line, nearest scores, nearest to
    the ideal tables.
    """
    home = {entry: number for number, table in enumerate(ideal) for entry in table}
    # A unit of each cost outweighs a whole pairing's worth of those below. The noise at the bottom leaves one
    # best pairing, so that the answer does not hang on how the library breaks ties.
    distance_cost = NOISE * len(ideal)
    spread_cost = distance_cost * len(ideal) ** 2
    widest = max(levels[entry] for entry in home) - min(levels[entry] for entry in home)
    line_cost = spread_cost * (widest**2 * len(ideal) + 1)
    rematch_cost = line_cost * (len(bye_line) + 1)

    costs = {(entry, BYE): place * line_cost for place, entry in enumerate(bye_line)}
    for one, other in combinations(home, 2):
        costs[one, other] = (
            history.met[one].get(other, 0) * rematch_cost
            + (levels[one] - levels[other]) ** 2 * spread_cost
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
