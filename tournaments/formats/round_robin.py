"""Round robin. The schedule is built whole, because seating a round at a time runs into dead ends.

It is not stored, so who meets whom must stay as it was released, or one that is under way would change.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle, islice
from random import Random

from games.translation import gettext_noop

from . import round_robin_search
from .base import Format, TableOutline
from .designs import Round, berger_round, perfect_rounds
from .round_robin_seats import share_seats
from .table_plan import History, rounds_to_meet_everyone, seatings, table_sizes
from .values import Field, Seating

# Past either of these, searching a whole schedule and sharing its seats would take many seconds.
MOST_ENTRIES, MOST_CHAIRS = 1_000, 15_000


class RoundRobin(Format):
    name = "round_robin"
    label = gettext_noop("Round robin")
    options = ("rounds", "groups")
    all_play_all = True
    rounds_overlap = True

    def round_count(self, field: Field) -> int:
        if field.settings.rounds is not None:
            return field.settings.rounds
        return rounds_to_meet_everyone(len(field.entries), field.settings.sides)

    def seat_round(self, field: Field, round_: int) -> list[Seating]:
        staying = [entry not in field.gone for entry in field.entries]
        if sum(staying) < 2:
            return []
        entrants, sides, history = len(field.entries), field.settings.sides, History(field, round_)
        rounds = max(self.round_count(field), round_)
        if sides == 2:
            planned = _pairs(entrants, round_, rounds, field.draw)
        elif _is_large(entrants, rounds):
            lap = _lap(field, rounds)
            planned = list(map(history.seats.fairest_order, lap[(round_ - 1) % len(lap)]))
        else:
            planned = _with_seats(entrants, sides, rounds, field.draw)[round_ - 1]
        tables = filter(None, ([entry for entry in table if staying[entry]] for table in planned))
        return seatings(field, tables, history)

    def outline(self, field: Field) -> Iterator[TableOutline]:
        sizes = table_sizes(len(field.entries), field.settings.sides)
        return (TableOutline(round_ + 1, size) for round_ in range(self.round_count(field)) for size in sizes)

    def meetings(self, field: Field) -> Iterator[Round]:
        rounds = self.round_count(field)
        if field.settings.sides == 2:
            return (_pairs(len(field.entries), round_ + 1, rounds, field.draw) for round_ in range(rounds))
        return islice(cycle(_lap(field, rounds)), rounds)

    def schedule(self, field: Field) -> Iterator[Round]:
        entrants, sides, rounds = len(field.entries), field.settings.sides, self.round_count(field)
        if sides == 2 or _is_large(entrants, rounds):
            return self.meetings(field)
        return iter(_with_seats(entrants, sides, rounds, field.draw))


def _is_large(entrants: int, rounds: int) -> bool:
    return entrants > MOST_ENTRIES or entrants * rounds > MOST_CHAIRS


def _chance(draw: int) -> Random:
    return Random(f"round robin {draw}")


def _pairs(entrants: int, round_: int, rounds: int, draw: int) -> Round:
    return _in_chairs(_drawn(entrants, draw), berger_round(entrants, round_ - 1, rounds))


@lru_cache(maxsize=8)
def _drawn(entrants: int, draw: int) -> list[int]:
    return _chance(draw).sample(range(entrants), entrants)


def _in_chairs(drawn: list[int], tables: Round) -> Round:
    return [[drawn[chair] for chair in table if chair < len(drawn)] for table in tables]


def _lap(field: Field, rounds: int) -> list[Round]:
    """Who meets whom at tables of 3 or more, until everyone should have met or the rounds are up."""
    entrants, sides = len(field.entries), field.settings.sides
    length = min(rounds, rounds_to_meet_everyone(entrants, sides))
    if _is_large(entrants, length):
        lap = _quick_lap(entrants, sides, length, field.draw)
        # The first release searched at every size. What it began is known by its first round.
        if _began_with(field, lap[0]):
            return lap
    return _searched_lap(entrants, sides, length, field.draw)


def _began_with(field: Field, first_round: Round) -> bool:
    """An organiser may have swapped some entries, so a quarter of the tables is enough."""
    table_of = {field.entries[entry]: number for number, table in enumerate(first_round) for entry in table}
    as_planned = [
        len({table_of.get(one.entry) for one in result.outcomes}) == 1
        for result in field.results
        if result.round == 1 and len(result.outcomes) > 1
    ]
    return 4 * sum(as_planned) >= len(as_planned)


@lru_cache(maxsize=64)
def _with_seats(entrants: int, sides: int, rounds: int, draw: int) -> list[Round]:
    lap = _searched_lap(entrants, sides, min(rounds, rounds_to_meet_everyone(entrants, sides)), draw)
    schedule = [[table[:] for table in tables] for tables in islice(cycle(lap), rounds)]
    share_seats([table for tables in schedule for table in tables], entrants, sides)
    return schedule


@lru_cache(maxsize=64)
def _searched_lap(entrants: int, sides: int, length: int, draw: int) -> list[Round]:
    chance = _chance(draw)
    lap = _constructed(entrants, sides, length, chance)
    if len(lap) < length:
        round_robin_search.complete(lap, entrants, sides, length, chance)
    return lap


@lru_cache(maxsize=16)
def _quick_lap(entrants: int, sides: int, length: int, draw: int) -> list[Round]:
    lap = _constructed(entrants, sides, length, _chance(draw))
    return (
        lap if len(lap) == length else round_robin_search.in_one_pass(entrants, sides, length, _chance(draw))
    )


def _constructed(entrants: int, sides: int, rounds: int, chance: Random) -> list[Round]:
    """The rounds that a design gives. It may have one empty chair: more would not be shared out evenly."""
    tables = len(table_sizes(entrants, sides))
    if tables * sides - entrants > 1:
        return []
    drawn = chance.sample(range(entrants), entrants)
    return [_in_chairs(drawn, round_) for round_ in islice(perfect_rounds(tables, sides), rounds)]
