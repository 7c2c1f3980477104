"""A stage's groups: dealing entries into them, and what each one's format is told."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from tournaments.formats.values import Competition, Field, Settings

T = TypeVar("T")


def snake(seeded: Sequence[T], groups: int) -> tuple[tuple[T, ...], ...]:
    """Deals back and forth, into fewer groups if one would be left with a single entry."""
    count = max(1, min(groups, len(seeded) // 2))
    dealt: list[list[T]] = [[] for _ in range(count)]
    for index, entry in enumerate(seeded):
        row, column = divmod(index, count)
        dealt[-1 - column if row % 2 else column].append(entry)
    return tuple(tuple(group) for group in dealt if group)


def going_on(settings: Settings, entrants: int) -> int:
    return min(entrants, settings.advance or entrants)


def fields_of(competition: Competition, stage: int) -> dict[int, Field]:
    """By group number. Their `standing` is left empty."""
    record, results = competition.stages[stage - 1], defaultdict(list)
    for result in record.results:
        results[result.group].append(result)
    gone = competition.withdrawn | competition.disqualified
    return {
        group: Field(
            record.settings,
            entries,
            tuple(results[group]),
            gone.intersection(entries),
            draw=competition.draw + 1000 * (stage - 1) + group - 1,
        )
        for group, entries in enumerate(record.groups, start=1)
    }
