"""Whether a seating is the one that the rules give. Publishing a draft asks this, and so does `verify`."""

from msgspec.structs import replace

from games.translation import gettext as _
from tournaments.formats import ahead, dependence, stages, swaps
from tournaments.formats.groups import with_groups
from tournaments.formats.values import Competition, Groups, Seating
from tournaments.log import lines
from tournaments.log.state import State


def why_not_due(state: State, line: lines.RoundSeated) -> str:
    """Blank if the line is just what the rules give."""
    if line.algorithm != stages.ALGORITHM:
        return _("It was seated by algorithm {algorithm}, which this program does not have.").format(
            algorithm=line.algorithm
        )
    if state.independent_tables and line.round > 1:
        play = ahead.Play(state.competition(), state.unfinished(), state.rounds, state.gaps)
        if ahead.stage_to_go_on_with(play) == line.stage:
            return _why_not_ahead(play, line)
    if line.partial:
        return _("It seats a part of a round that is seated whole.")
    again = (line.stage, line.round) in state.rounds
    return _why_not_again(state, line) if again else _why_not_next(state, line)


def before_swaps(line: lines.RoundSeated) -> lines.RoundSeated:
    tables = line.tables
    for first, second in reversed(line.swaps):
        tables = tuple(swaps.exchanged(table, first, second) for table in tables)
    return replace(line, tables=tables)


def why_not_between_rounds(state: State) -> str:
    if state.gaps:
        stage, round_ = min(state.gaps)
        return _("Round {round} of stage {stage} has not been seated again.").format(
            stage=stage, round=round_
        )
    return _why_not_finished(state, None)


def next_round(state: State) -> stages.NextRound:
    return stages.next_round(state.competition(), max(state.rounds, default=None))


def skipped_as_due(state: State, following: stages.NextRound) -> bool:
    """Whether each stage that has nothing to play holds the entries that reached it."""
    return all(
        [list(group) for group in groups] == state.groups.get(stage, [])
        for stage, groups in following.skipped.items()
    )


def _why_not_ahead(play: ahead.Play, line: lines.RoundSeated) -> str:
    part = next(ahead.parts(play), None)
    if part is None or part.round != line.round:
        return _("This round is not the one that has tables to be seated now.")
    if line.groups is not None:
        return _("It changes the groups of a stage that has begun.")
    if line.partial != part.partial:
        return _("It is wrong about whether the round has more tables to come.")
    return _why_not_these(line, part.seatings)


def _why_not_next(state: State, line: lines.RoundSeated) -> str:
    if why_not := why_not_between_rounds(state):
        return why_not
    due = next_round(state)
    if not due.seatings or (due.stage, due.number) != (line.stage, line.round):
        return _("This round is not the one that comes next.")
    if line.groups != due.groups or not skipped_as_due(state, due):
        return _("Those who go on to this stage, or their groups, are not the ones that the standings give.")
    return _why_not_these(line, due.seatings)


def _why_not_again(state: State, line: lines.RoundSeated) -> str:
    cause = state.gaps.get((line.stage, line.round))
    if cause is None or (line.stage, line.round) != min(state.gaps):
        return _("This round has been seated, and is not waiting to be seated again.")
    if cause != "reseat" and (why_not := _why_not_finished(state, (line.stage, line.round))):
        return why_not
    competition = state.competition()
    groups = _groups_again(state, competition, line.stage, cause) if line.round == 1 else None
    if line.groups != groups:
        return _("Those who go on to this stage, or their groups, are not the ones that the standings give.")
    if groups is not None:
        competition = with_groups(competition, line.stage, groups)
    standing = {
        (where.group, where.number): table.entries
        for where, table in state.tables.items()
        if where[:2] == (line.stage, line.round)
    }
    return _why_not_these(line, dependence.seat_gaps(competition, line.stage, line.round, standing))


def _groups_again(state: State, competition: Competition, stage: int, cause: str) -> Groups:
    if cause == "reseat":
        return stages.open_stage(competition, stage)
    pinned = {
        entry for where, table in state.tables.items() if where.stage == stage for entry in table.entries
    }
    return dependence.cut_again(competition, stage, pinned)


def _why_not_finished(state: State, before: tuple[int, int] | None) -> str:
    for where, table in state.tables.items():
        if table.outcomes is None and (before is None or where[:2] < before):
            return _("Table {number} of round {round} in stage {stage} has no result yet.").format(
                number=where.number, round=where.round, stage=where.stage
            )
    return ""


def _why_not_these(line: lines.RoundSeated, due: list[Seating]) -> str:
    stated = {
        (slot.group, slot.number): (entries, slot.label)
        for slot, entries in zip(line.slots, line.tables, strict=True)
    }
    worked_out = {(table.group, table.number): (table.entries, table.label) for table in due}
    if wrong := [key for key in stated | worked_out if stated.get(key) != worked_out.get(key)]:
        return _("Table {number} is not as the rules seat it, and nobody is said to have changed it.").format(
            number=min(wrong)[1]
        )
    return ""
