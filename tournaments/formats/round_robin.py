"""Round robin. The schedule is built whole, because seating a round at a time runs into dead ends."""

from functools import lru_cache
from itertools import cycle, islice
from random import Random

from .base import Format
from .designs import Round, perfect_rounds
from .round_robin_seats import share_seats
from .table_plan import History, rounds_to_meet_everyone, seatings, table_sizes
from .table_search import TableSearch
from .values import Field, Seating

EFFORT = 300_000  # swaps weighed for a whole schedule
EFFORT_PER_ENTRY = 20  # in one visit to a round
PATIENCE = 12  # passes over the schedule without a gain


class RoundRobin(Format):
    name = "round_robin"
    label = "Round robin"
    options = ("rounds", "groups")
    all_play_all = True

    def round_count(self, field: Field) -> int:
        if field.settings.rounds is not None:
            return field.settings.rounds
        return rounds_to_meet_everyone(len(field.entries), field.settings.sides)

    def seat_round(self, field: Field, round_: int) -> list[Seating]:
        staying = [entry not in field.gone for entry in field.entries]
        if sum(staying) < 2:
            return []
        entrants, sides = len(field.entries), field.settings.sides
        length = min(max(self.round_count(field), round_), rounds_to_meet_everyone(entrants, sides))
        lap, position = divmod(round_ - 1, length)
        tables = []
        for table in _schedule(entrants, sides, length, field.draw)[position]:
            turn = lap % len(table)
            if left := [entry for entry in table[turn:] + table[:turn] if staying[entry]]:
                tables.append(left)
        return seatings(field, tables, History.before(field, round_))


@lru_cache(maxsize=64)
def _schedule(entrants: int, sides: int, rounds: int, draw: int) -> list[Round]:
    chance = Random(f"round robin {draw}")
    schedule = _constructed(entrants, sides, rounds, chance)
    if len(schedule) < rounds:
        _complete(schedule, entrants, sides, rounds, chance)
    share_seats([table for tables in schedule for table in tables], entrants, sides)
    return schedule


def _constructed(entrants: int, sides: int, rounds: int, chance: Random) -> list[Round]:
    """The rounds that a design gives. It may have one empty chair: more would not be shared out evenly."""
    tables = len(table_sizes(entrants, sides))
    if tables * sides - entrants > 1:
        return []
    drawn = chance.sample(range(entrants), entrants)
    return [
        [[drawn[chair] for chair in table if chair < entrants] for table in round_]
        for round_ in islice(perfect_rounds(tables, sides), rounds)
    ]


def _complete(schedule: list[Round], entrants: int, sides: int, rounds: int, chance: Random) -> None:
    """Add the missing rounds, then keep improving each round in the light of all the others."""
    history, levels = History(entrants, sides), [0] * entrants

    def record(tables: Round, times: int = 1) -> None:
        for table in tables:
            history.record(table, times)

    def improve(tables: Round) -> TableSearch:
        search = TableSearch(tables, history, levels, chance, leeway=0)
        search.untangle(EFFORT_PER_ENTRY * entrants, uphill_chance=0)
        record(tables)
        return search

    for tables in schedule:
        record(tables)
    while len(schedule) < rounds:
        order = sorted(chance.sample(range(entrants), entrants), key=history.short_tables.__getitem__)
        schedule.append([[order.pop() for _ in range(size)] for size in table_sizes(entrants, sides)])
        improve(schedule[-1])

    effort = idle_visits = clean_visits = 0
    for tables in cycle(schedule):
        record(tables, -1)
        search = improve(tables)
        effort += search.swaps_weighed + entrants * sides
        idle_visits = 0 if search.saved else idle_visits + 1
        clean_visits = 0 if search.swaps_weighed else clean_visits + 1
        if clean_visits == rounds or idle_visits == PATIENCE * rounds or effort > EFFORT:
            return
