"""What it comes to when a table is let stand, although a correction changed who should sit there.

Whoever sits there keeps the place, and all that they win from it. The standings are worked out as always.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from games.translation import gettext as _
from games.translation import listed
from tournaments.formats import groups
from tournaments.formats.bracket import Bracket
from tournaments.formats.dependence import Tables, Where, cut_again
from tournaments.formats.registry import format_of
from tournaments.formats.values import Competition, EntryId


class Kept(NamedTuple):
    where: Where
    stayed: tuple[EntryId, ...]  # they sit here, and today's results do not put them here
    kept_out: tuple[EntryId, ...]  # today's results put them here


def kept_places(competition: Competition, kept: Collection[Where], tables: Tables) -> list[Kept]:
    """`tables` must have the whole round of each that was `kept`. One that is right again is left out."""
    found = []
    for stage, places in groupby(sorted(tables.keys() & set(kept)), key=lambda where: where.stage):
        format_ = format_of(competition.stages[stage - 1].settings)
        fields = groups.fields_of(competition, stage) if format_.is_bracket else {}
        brackets = {group: format_.bracket(field) for group, field in fields.items()}
        missed, made = against_the_cut(competition, stage)
        for where in places:
            stayed = [entry for entry in tables[where] if entry in missed]
            missed.difference_update(stayed)
            kept_out, made = made[: len(stayed)], made[len(stayed) :]
            if bracket := brackets.get(where.group):
                stayed += [entry for entry in _unearned(bracket, where, tables) if entry not in stayed]
                kept_out += _unseated(bracket, where, tables)
            if stayed or kept_out:
                found.append(Kept(where, tuple(stayed), tuple(kept_out)))
    return found


def against_the_cut(competition: Competition, stage: int) -> tuple[set[EntryId], list[EntryId]]:
    """Who is in a stage and now misses its cut, and who now makes it and is not."""
    if stage == 1:
        return set(), []
    members = {entry for group in competition.stages[stage - 1].groups for entry in group}
    due = [entry for group in cut_again(competition, stage) for entry in group]
    return members.difference(due), [entry for entry in due if entry not in members]


def in_words(table: str, stayed: Sequence[str], kept_out: Sequence[str]) -> str:
    """Takes names."""
    if not stayed:
        outcome = _("The results now give a place there to {out}, who will not get it.")
    elif kept_out:
        outcome = _(
            "The place that the results now give to {out} stays with {stay}, and so does all "
            "that is won from it."
        )
    else:
        outcome = _(
            "The place that the results no longer give stays with {stay}, and so does all that "
            "is won from it."
        )
    start = _("{table} stands despite a correction.").format(table=table)
    return f"{start} {outcome.format(stay=_all_of(stayed), out=_all_of(kept_out))}"


def _all_of(names: Sequence[str]) -> str:
    return reduce(lambda others, last: listed([others, last]), names) if names else ""


def _unearned(bracket: Bracket, where: Where, tables: Tables) -> list[EntryId]:
    due = {
        entry
        for at in _no_worse(bracket, where)
        for entry in bracket.expected(bracket.plan[at.round, at.number])
    }
    return [entry for entry in tables[where] if entry not in due]


def _unseated(bracket: Bracket, where: Where, tables: Tables) -> list[EntryId]:
    seated = bracket.field.gone.union(*(tables.get(at, ()) for at in _no_worse(bracket, where)))
    return [
        entry for entry in bracket.expected(bracket.plan[where.round, where.number]) if entry not in seated
    ]


def _no_worse(bracket: Bracket, where: Where) -> Iterator[Where]:
    """The round's tables that are as far on. An organiser may swap entries among them."""
    depth = bracket.plan[where.round, where.number].depth
    for table in bracket.plan.values():
        if table.round == where.round and table.depth >= depth:
            yield where._replace(number=table.number)
