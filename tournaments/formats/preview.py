"""The rounds and tables that a number of entries would play, if all of them stayed to the end."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

from msgspec import Struct
from msgspec.structs import replace

from tournaments.formats import groups, plans, round_robin, stages, swiss
from tournaments.formats.values import MAX_ROUNDS, EntryId, Field, FormatName, Settings


class RoundPreview(Struct, frozen=True):
    number: int
    tables: list[int]  # how many entries sit at each, over all groups, largest first
    byes: int
    label: str = ""


class StagePreview(Struct, frozen=True):
    number: int
    format: FormatName
    entrants: int
    groups: list[int]  # the size of each
    rounds: list[RoundPreview]
    repeats: int | None = None  # in a round robin, the pairs that meet more than once
    unmet: int | None = None  # and the pairs of one group that never do


def preview(settings: Sequence[Settings], entrants: int) -> list[StagePreview]:
    previews = []
    for number, stage in enumerate(settings, start=1):
        if entrants < 2 * stage.groups:
            raise stages.Unworkable(_too_few(number, stage.groups, entrants))
        previews.append(_stage(number, stage, entrants))
        entrants = groups.going_on(stage, entrants)
    return previews


def _too_few(number: int, group_count: int, entrants: int) -> str:
    more = "add entries" if number == 1 else "let more entries reach it"
    if group_count == 1:
        return f"Stage {number} needs at least 2 entries and would have {entrants}: {more}."
    return (
        f"Stage {number} needs at least {2 * group_count} entries for its {group_count} groups "
        f"and would have {entrants}: use fewer groups, or {more}."
    )


def _stage(number: int, settings: Settings, entrants: int) -> StagePreview:
    sizes: dict[int, list[int]] = defaultdict(list)
    labels: dict[int, dict[str, None]] = defaultdict(dict)
    meetings = Counter[tuple[EntryId, ...]]()
    dealt = groups.snake([str(seed) for seed in range(entrants)], settings.groups)
    for entries in dealt:
        for round_, size, label in _tables(Field(settings, entries), meetings):
            sizes[round_].append(size)
            labels[round_][label] = None
    rounds = [
        RoundPreview(
            round_,
            sorted((size for size in sizes[round_] if size > 1), reverse=True),
            sizes[round_].count(1),
            ", ".join(labels[round_]),
        )
        for round_ in sorted(sizes)
    ]
    whole = StagePreview(number, settings.format, entrants, list(map(len, dealt)), rounds)
    if settings.format != "round_robin":
        return whole
    unmet = sum(comb(size, 2) for size in whole.groups) - len(meetings)
    return replace(whole, repeats=sum(count > 1 for count in meetings.values()), unmet=unmet)


def _tables(field: Field, meetings: Counter[tuple[EntryId, ...]]) -> Iterator[tuple[int, int, str]]:
    """Each table's round, size and label. A round robin also counts its pairs into `meetings`."""
    settings = field.settings
    if plans.is_bracket(settings):
        for table in plans.plan_of(settings, len(field.entries)):
            yield table.round, len(table.slots), table.label + (" (if needed)" if table.if_same else "")
        return
    if (rounds := stages.rounds_of(field)) > MAX_ROUNDS:
        raise stages.Unworkable(
            f"A full round robin of {len(field.entries)} takes {rounds} rounds, and "
            f"{MAX_ROUNDS} is the most: set its number of rounds, or use more groups."
        )
    for round_ in range(1, rounds + 1):
        if settings.format == "swiss":
            yield from ((round_, size, "") for size in swiss.table_sizes(len(field.entries), settings.sides))
        else:
            for seating in round_robin.seat_round(field, round_):
                meetings.update(combinations(sorted(seating.entries), 2))
                yield round_, len(seating.entries), ""
