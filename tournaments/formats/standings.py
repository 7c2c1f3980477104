"""Who is ahead: in a group, in a stage, and in the whole competition."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from msgspec import Struct

from tournaments.formats import groups, plans
from tournaments.formats.tally import Tally, tally
from tournaments.formats.values import Competition, EntryId


class Standing(Struct, frozen=True):
    """An entry's figures in `stage`. The last six are the tie-breaks, named as in `TIE_BREAKS`."""

    rank: int
    entry: EntryId
    stage: int
    group: int
    points: float  # after the penalty
    penalty: float
    played: int
    wins: float
    opponents: float
    head_to_head: int
    score: int
    tricks: int
    seed: int


@dataclass(slots=True)
class Row:
    """A standing while its figures are still exact."""

    entry: EntryId
    stage: int
    group: int
    seed: int
    disqualified: bool
    tally: Tally
    rank: int = 0  # in its group


Tie = list[Row]  # rows that nothing has told apart, best seed first


def stage_standings(competition: Competition, stage: int) -> list[Standing]:
    """Group by group, each ranked from 1. Empty until the stage opens."""
    return [_standing(row, row.rank) for rows in ranked_groups(competition, stage).values() for row in rows]


def standings(competition: Competition) -> list[Standing]:
    """Everyone, with the figures of the last stage that each reached."""
    ties: list[Tie] = []
    listed: set[EntryId] = set()
    for stage in range(len(competition.stages), 0, -1):
        ranked = ranked_groups(competition, stage).values()
        ties += _merged(competition, [row for rows in ranked for row in rows if row.entry not in listed])
        listed.update(row.entry for rows in ranked for row in rows)
    unseated = [
        Row(entry, 1, 1, seed, entry in competition.disqualified, Tally())
        for seed, entry in enumerate(competition.entries, start=1)
        if entry not in listed
    ]
    ties += _merged(competition, _rank(unseated, {}, competition.scoring.tie_breaks))
    ties.sort(key=lambda tie: tie[0].disqualified)
    return [_standing(row, rank) for rank, row in _numbered(ties)]


def ranked_groups(competition: Competition, stage: int) -> dict[int, list[Row]]:
    seeds = {entry: seed for seed, entry in enumerate(competition.entries, start=1)}
    penalties: dict[EntryId, Fraction] = defaultdict(Fraction)
    for penalty in competition.penalties:
        if penalty.stage == stage:
            penalties[penalty.entry] += Fraction(penalty.points)
    ranked = {}
    for group, field in groups.fields_of(competition, stage).items():
        tallies = tally(field, competition.scoring.place_points, penalties)
        rows = [
            Row(entry, stage, group, seeds[entry], entry in competition.disqualified, tallies[entry])
            for entry in sorted(field.entries, key=seeds.__getitem__)
        ]
        reached = plans.bracket_of(field).progress() if plans.is_bracket(field.settings) else {}
        ranked[group] = _rank(rows, reached, competition.scoring.tie_breaks)
    return ranked


def across_groups(row: Row, tie_breaks: Sequence[str]) -> tuple[Fraction | int, ...]:
    """Compares rows that hold the same position in different groups. More is better."""
    return row.tally.form, *(_value(row, name) for name in tie_breaks if name != "head_to_head")


def _rank(rows: list[Row], reached: dict[EntryId, tuple[int, ...]], tie_breaks: Sequence[str]) -> list[Row]:
    ties = _split([rows], lambda row: (not row.disqualified, reached.get(row.entry, ())))
    ties = _split(ties, lambda row: row.tally.points)
    for name in tie_breaks:
        if name == "head_to_head":
            for tie in ties:
                _count_head_to_head(tie)
        ties = _split(ties, lambda row, name=name: _value(row, name))
    for rank, row in _numbered(ties):
        row.rank = rank
    return [row for tie in ties for row in tie]


def _count_head_to_head(tie: Tie) -> None:
    """Finishes above the others of the tie, less finishes below them, so a cycle leaves all level."""
    tallies = {row.entry: row.tally for row in tie}
    for own in tallies.values():
        for beaten in own.beat:
            if beaten in tallies:
                own.head_to_head += 1
                tallies[beaten].head_to_head -= 1


def _merged(competition: Competition, rows: list[Row]) -> list[Tie]:
    """Group winners first, then runners-up, and so on. A rank shared in a group stays shared."""
    best: dict[tuple[int, int], tuple[Fraction | int, ...]] = {}
    for row in rows:
        figures = across_groups(row, competition.scoring.tie_breaks)
        best[row.group, row.rank] = max(figures, best.get((row.group, row.rank), figures))
    by_seed = sorted(rows, key=lambda row: row.seed)
    return _split([by_seed], lambda row: (not row.disqualified, -row.rank, best[row.group, row.rank]))


def _split(ties: Iterable[Tie], key: Callable[..., Any]) -> list[Tie]:
    """Orders each tie by `key`, highest first, into smaller ties."""
    parts = []
    for tie in ties:
        if len(tie) == 1:
            parts.append(tie)
        else:
            keyed = sorted(((key(row), row) for row in tie), key=lambda pair: pair[0], reverse=True)
            parts += [[row for _, row in level] for _, level in groupby(keyed, key=lambda pair: pair[0])]
    return parts


def _value(row: Row, tie_break: str) -> Fraction | int:
    return -row.seed if tie_break == "seed" else getattr(row.tally, tie_break)


def _numbered(ties: Iterable[Tie]) -> list[tuple[int, Row]]:
    numbered: list[tuple[int, Row]] = []
    for tie in ties:
        numbered += [(len(numbered) + 1, row) for row in tie]
    return numbered


def _standing(row: Row, rank: int) -> Standing:
    own = row.tally
    return Standing(
        rank=rank,
        entry=row.entry,
        stage=row.stage,
        group=row.group,
        points=_plain(own.points),
        penalty=_plain(own.penalty),
        played=own.played,
        wins=round(_plain(own.wins), 4),
        opponents=round(_plain(own.opponents), 4),
        head_to_head=own.head_to_head,
        score=own.score,
        tricks=own.tricks,
        seed=row.seed,
    )


def _plain(value: Fraction) -> float:
    return value.numerator if value.denominator == 1 else float(value)
