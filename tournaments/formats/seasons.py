"""A season's table, from its tournaments' final ranks, and who changes division when it ends."""

from collections import Counter
from collections.abc import Container, Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Generic, NamedTuple, TypeVar

from games.translation import gettext_noop

Key = TypeVar("Key", bound=Hashable)

TIE_BREAKS = gettext_noop(
    "Equal points are split by the best single result, then the next best and so on, dropped results "
    "included, and then by the latest tournament in which the players differ."
)


class Finish(NamedTuple):
    """A result in one tournament: a rank in a field of some size, and the season points that it is worth."""

    rank: int
    field: int
    points: Fraction


class Row(NamedTuple, Generic[Key]):
    rank: int
    player: Key
    points: Fraction
    results: tuple[Finish | None, ...]  # one for each tournament, oldest first
    dropped: frozenset[int]  # positions in `results`


class Move(NamedTuple, Generic[Key]):
    player: Key
    origin: int  # positions in the list of divisions, the top one first
    destination: int
    by_lot: bool


def finishes(ranks: Mapping[Key, int]) -> dict[Key, Finish]:
    """Points are the percentage of the field that one beat, with oneself and any equals counted as half.

    So they average 50 in a field of any size. Gaps in `ranks` are closed up.
    """
    sharing, above = Counter(ranks.values()), 0
    by_rank = {}
    for rank in sorted(sharing):
        beaten = len(ranks) - above - Fraction(sharing[rank], 2)
        by_rank[rank] = Finish(above + 1, len(ranks), 100 * beaten / len(ranks))
        above += sharing[rank]
    return {key: by_rank[rank] for key, rank in ranks.items()}


def table(
    players: Sequence[Key], tournaments: Sequence[Mapping[Key, Finish]], best: int | None
) -> list[Row[Key]]:
    """Players who are level on every tie-break share a rank, and keep the order that they were given in."""
    rows = sorted((_row(player, tournaments, best) for player in players), key=_merit, reverse=True)
    ranked: list[Row[Key]] = []
    for position, row in enumerate(rows, start=1):
        level = ranked and _merit(ranked[-1]) == _merit(row)
        ranked.append(row._replace(rank=ranked[-1].rank if level else position))
    return ranked


def moves(
    tables: Sequence[Sequence[Row[Key]]], count: int, draw: int, unplayed: Container[int] = ()
) -> list[Move[Key]]:
    """As many go down as come up: `count`, but at most half of either division, and only who has played.

    Nobody goes down from the divisions whose positions are in `unplayed`.
    """
    chance, found = Random(draw), []
    orders = [sorted(rows, key=lambda row: (row.rank, chance.random())) for rows in tables]
    for level, (upper, lower) in enumerate(pairwise(orders)):
        places = min(count, len(upper) // 2, len(lower) // 2, sum(any(row.results) for row in lower))
        if places and level not in unplayed:
            last_safe, first_left = upper[-places - 1].rank, lower[places].rank
            found += [Move(row.player, level + 1, level, row.rank == first_left) for row in lower[:places]]
            found += [Move(row.player, level, level + 1, row.rank == last_safe) for row in upper[-places:]]
    return found


def _row(player: Key, tournaments: Sequence[Mapping[Key, Finish]], best: int | None) -> Row[Key]:
    results = tuple(finishes.get(player) for finishes in tournaments)
    points = {index: result.points for index, result in enumerate(results) if result}
    counted = sorted(points, key=lambda index: -points[index])[:best]
    total = sum((points[index] for index in counted), Fraction(0))
    return Row(0, player, total, results, frozenset(points) - frozenset(counted))


def _merit(row: Row[Key]) -> tuple[Fraction, list[Fraction], list[Fraction]]:
    points = [result.points if result else Fraction(0) for result in row.results]
    return row.points, sorted(points, reverse=True), points[::-1]
