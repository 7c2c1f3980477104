"""Which tables are seated from which results, and how a round is mended when one of those changes."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tournaments.formats import groups, stages
from tournaments.formats.bracket import Seed
from tournaments.formats.registry import format_of
from tournaments.formats.values import Competition, EntryId, Groups, Seating, TableKey


class Where(NamedTuple):
    stage: int
    round: int
    group: int
    number: int


Tables = Mapping[Where, Collection[EntryId]]


def dependents(competition: Competition, sources: Tables, candidates: Tables) -> set[Where]:
    """The candidates whose seating could change with the result of any of `sources`."""
    found = set()
    for source, entries in sources.items():
        seated_whole = format_of(competition.stages[source.stage - 1].settings).follows_standings
        fed = _fed_by(competition, source)
        for table, seated in candidates.items():
            follows = (table.stage, table.group) == (
                source.stage,
                source.group,
            ) and table.round > source.round
            # An entry that an organiser swapped sits where the plan does not lead.
            is_fed = (table.round, table.number) in fed or (fed and not set(entries).isdisjoint(seated))
            if table.stage > source.stage or (follows and (is_fed or seated_whole)):
                found.add(table)
    return found


def going_on(competition: Competition, table: Where) -> set[EntryId]:
    """Who goes on from a bracket's table or, as things stand, from the stage that the table is in."""
    if _fed_by(competition, table):
        field = groups.fields_of(competition, table.stage)[table.group]
        bracket = format_of(field.settings).bracket(field)
        return set(bracket.split((table.round, table.number))[0])
    if table.stage < len(competition.stages):
        return {entry for group in cut_again(competition, table.stage + 1) for entry in group}
    return set()


def cut_again(competition: Competition, stage: int, pinned: Collection[EntryId] = ()) -> Groups:
    """A later stage's groups from today's results. Entries in `pinned` have played, and keep their places."""
    old = competition.stages[stage - 1].groups
    members = {entry for group in old for entry in group}
    # Leaving during a stage does not take back having qualified for it.
    as_at_the_cut = replace(
        competition,
        withdrawn=competition.withdrawn - members,
        disqualified=competition.disqualified - members,
    )
    new = stages.open_stage(as_at_the_cut, stage)
    if not pinned:
        return new
    if list(map(len, old)) != list(map(len, new)):
        return old
    order = [entry for group in new for entry in group]
    for position, entry in enumerate(entry for group in old for entry in group):
        if entry in pinned:
            if entry not in order:
                order[next(at for at in reversed(range(len(order))) if order[at] not in members)] = entry
            now_at = order.index(entry)
            order[now_at], order[position] = order[position], entry
    refill = iter(order)
    return tuple(tuple(next(refill) for _ in group) for group in new)


def seat_gaps(
    competition: Competition, stage: int, round_: int, standing: Mapping[tuple[int, int], Collection[EntryId]]
) -> list[Seating]:
    """The tables that a round lacks. One that is seated whole gains none in a group where any stands."""
    expected = stages.seat_round(competition, stage, round_)
    if format_of(competition.stages[stage - 1].settings).follows_standings:
        kept_groups = {group for group, _ in standing}
        expected = [table for table in expected if table.group not in kept_groups]
    return fill_gaps(expected, standing)


def fill_gaps(
    expected: Sequence[Seating], standing: Mapping[tuple[int, int], Collection[EntryId]]
) -> list[Seating]:
    """The expected tables that a round lacks, given those that stand, by group and number.

    An entry that sits at a standing table stays there, and the one that it keeps out takes its place.
    """
    seated = {entry for entries in standing.values() for entry in entries}
    kept_out = [
        entry for table in expected if (table.group, table.number) in standing for entry in table.entries
    ]
    stand_ins = iter([entry for entry in kept_out if entry not in seated])
    gaps = []
    for table in expected:
        if (table.group, table.number) not in standing:
            entries = [next(stand_ins, "") if entry in seated else entry for entry in table.entries]
            if any(entries):
                gaps.append(replace(table, entries=tuple(filter(None, entries))))
    return gaps


def _fed_by(competition: Competition, source: Where) -> set[TableKey]:
    """The tables of a bracket that `source` leads to, however many rounds on."""
    record = competition.stages[source.stage - 1]
    format_ = format_of(record.settings)
    if not format_.is_bracket:
        return set()
    reached = {(source.round, source.number)}
    for table in format_.plan(record.settings, len(record.groups[source.group - 1])):
        if any(not isinstance(slot, Seed) and slot.table in reached for slot in table.slots):
            reached.add(table.key)
    return reached - {(source.round, source.number)}
