"""Which formats are brackets, and the plan of each."""

from functools import lru_cache

from tournaments.formats import double_elimination, knockout
from tournaments.formats.bracket import Bracket, PlannedTable
from tournaments.formats.values import Field, Settings


def is_bracket(settings: Settings) -> bool:
    return settings.format in ("knockout", "double_elimination")


@lru_cache(maxsize=32)
def plan_of(settings: Settings, entrants: int) -> tuple[PlannedTable, ...]:
    """In the order of play. Fewer than two entries have nothing to play."""
    if entrants < 2:
        return ()
    knocking_out = settings.format == "knockout"
    tables = knockout.plan(settings, entrants) if knocking_out else double_elimination.plan(entrants)
    return tuple(sorted(tables, key=lambda table: table.key))


def bracket_of(field: Field) -> Bracket:
    return Bracket(plan_of(field.settings, len(field.entries)), field)
