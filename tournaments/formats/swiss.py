"""Swiss: each round seats entries with near scores together, and avoids rematches where it can."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby, islice
from random import Random

from games.translation import gettext_noop

from . import exhaustive, swiss_apart, swiss_pairs
from .base import Format, TableOutline
from .table_plan import History, Table, rounds_to_meet_everyone, seatings, table_sizes
from .table_search import EXTRA_SHORT_TABLE, REMATCH, TableSearch
from .values import Field, Seating

TOP_LEVEL = 10_000
EFFORT_PER_ENTRY = 200  # swaps weighed in a round
LEAST_EFFORT = 20_000  # a small field has the fewest ways out, and is quick to search
MET = 10_000  # one more pair that has met outweighs how often all the others have
UNFAIR_SHORT_TABLE = 1000 * MET * REMATCH


class Swiss(Format):
    name = "swiss"
    label = gettext_noop("Swiss")
    options = ("rounds", "groups")
    follows_standings = True

    def round_count(self, field: Field) -> int:
        """Enough to leave one entry unbeaten, and one more at larger tables, where luck counts more."""
        if field.settings.rounds is not None:
            return field.settings.rounds
        entrants, sides = len(field.entries), field.settings.sides
        rounds = 1
        while sides**rounds < entrants:
            rounds += 1
        return min(rounds + (sides > 2), rounds_to_meet_everyone(entrants, sides))

    def seat_round(self, field: Field, round_: int) -> list[Seating]:
        order, levels = _ranking(field)
        if len(order) < 2:
            return []
        history = History(field, round_)
        chance = Random(f"swiss {field.draw} {round_}")
        tables = (_pairs if field.settings.sides == 2 else _larger_tables)(order, history, levels, chance)
        if field.apart and round_ <= field.apart_rounds:
            tables = swiss_apart.parted(field, tables, order, history, levels)
        rank = {entry: place for place, entry in enumerate(order)}
        tables.sort(key=lambda table: min(rank[entry] for entry in table))
        for table in tables:
            chance.shuffle(table)  # or the better seed would always start
        return seatings(field, map(history.seats.fairest_order, tables), history)

    def outline(self, field: Field) -> Iterator[TableOutline]:
        sizes = table_sizes(len(field.entries), field.settings.sides)
        return (TableOutline(round_ + 1, size) for round_ in range(self.round_count(field)) for size in sizes)


def _ranking(field: Field) -> tuple[list[int], list[int]]:
    """Those to be seated, best first, and every entry's points on a scale of whole numbers."""
    points = dict(field.standing)
    for entry in field.entries:
        points.setdefault(entry, Fraction(0))
    low, high = min(points.values(), default=0), max(points.values(), default=0)
    scale = {value: round((value - low) * TOP_LEVEL / (high - low or 1)) for value in set(points.values())}
    levels = [scale[points[entry]] for entry in field.entries]
    index = {entry: number for number, entry in enumerate(field.entries) if entry not in field.gone}
    order = [index[entry] for entry in points if entry in index]
    return sorted(order, key=lambda entry: -levels[entry]), levels


def _deal(order: list[int], sizes: list[int], levels: list[int]) -> list[Table]:
    """Fill tables from the top. Where several hold one score, deal them as a snake to keep the best apart."""
    waiting = iter(order)
    tables: list[Table] = []
    filled = [list(islice(waiting, size)) for size in sizes]
    for _, alike in groupby(filled, key=lambda table: (levels[table[0]], levels[table[-1]])):
        run = list(alike)
        waiting = iter([entry for table in run for entry in table])
        for seat in range(len(run[0])):
            for table in run[:: -1 if seat % 2 else 1]:
                if seat < len(table):
                    table[seat] = next(waiting)
        tables += run
    return tables


def _pairs(order: list[int], history: History, levels: list[int], chance: Random) -> list[Table]:
    line = _bye_line(order, history) if len(order) % 2 else []
    byes = [[entry] for entry in line[:1]]
    ideal = _deal([entry for entry in order if [entry] not in byes], [2] * (len(order) // 2), levels)
    matcher = swiss_pairs.Matcher(order, history, levels, chance)
    pairs = matcher.mend(ideal)
    if len(line) > 1 and any(map(history.rematches, pairs)):
        return matcher.match(ideal + byes, line)
    return pairs + byes


def _bye_line(order: list[int], history: History) -> list[int]:
    """Those with the fewest byes, and then walkovers: lowest first, but behind all who have missed less."""
    unearned = list(zip(history.byes, history.walkovers, strict=True))
    fewest = min(unearned[entry] for entry in order)
    due = [entry for entry in reversed(order) if unearned[entry] == fewest]
    return sorted(due, key=lambda entry: -history.attended[entry])


def _larger_tables(order: list[int], history: History, levels: list[int], chance: Random) -> list[Table]:
    sizes = table_sizes(len(order), history.sides)
    full = sizes.count(history.sides)
    lowest_first = order[::-1]
    line = sorted(lowest_first, key=history.short_tables.__getitem__)
    short = set(line[: sum(sizes[full:])])
    if full and any(history.attended):
        tables = _deal([entry for entry in order if entry not in short], sizes[:full], levels)
        tables += _deal([entry for entry in order if entry in short], sizes[full:], levels)
        tables.sort(key=lambda table: -sum(levels[entry] for entry in table) // len(table))
    else:
        tables = _deal(order, sizes, levels)
    return _without_rematches(tables, order, history, levels, chance)


def _without_rematches(
    tables: list[Table], order: list[int], history: History, levels: list[int], chance: Random
) -> list[Table]:
    short_costs = [count * EXTRA_SHORT_TABLE for count in history.short_tables]
    met = [defaultdict(int, {one: MET + times for one, times in row.items()}) for row in history.met]
    if len(order) <= exhaustive.SMALL_FIELD and any(map(history.rematches, tables)):
        return exhaustive.cheapest(order, history.sides, met, short_costs, levels)
    effort = max(EFFORT_PER_ENTRY * len(order), LEAST_EFFORT)
    # Whoever is two short tables ahead gets another only if no other way is found to spare a rematch.
    most = min(history.short_tables[entry] for entry in order) + 1
    strict = [
        cost + max(0, count - most) * UNFAIR_SHORT_TABLE
        for cost, count in zip(short_costs, history.short_tables, strict=True)
    ]
    for costs in (strict, short_costs):
        search = TableSearch(tables, history.sides, met, costs, chance, levels)
        search.untangle(effort)
        if not any(search.meetings):
            break
    if any(search.meetings) and (strangers := exhaustive.all_strangers(order, history)):
        search = TableSearch(strangers, history.sides, met, short_costs, chance, levels)
    search.tighten()
    return search.tables
