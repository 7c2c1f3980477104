"""The order of a knockout's entries."""

from collections import Counter

from msgspec import Struct

from tournaments.formats import knockout
from tournaments.formats.values import EntryId, Field


class Standing(Struct, frozen=True):
    rank: int
    entry: EntryId
    points: int  # one for each opponent placed below
    wins: int
    score: int
    tricks: int
    seed: int


def standings(field: Field) -> list[Standing]:
    """By how far each came, then by points, wins, game score, tricks and seed."""
    points, wins, score, tricks = (Counter[EntryId]() for _ in range(4))
    for result in field.results:
        for outcome in result.outcomes:
            if not outcome.absent and len(result.outcomes) > 1:
                points[outcome.entry] += sum(other.place > outcome.place for other in result.outcomes)
                wins[outcome.entry] += outcome.place == 1
                score[outcome.entry] += outcome.score
                tricks[outcome.entry] += outcome.tricks
    progress = knockout.progress(field)
    seeds = {entry: seed for seed, entry in enumerate(field.entries, start=1)}
    order = sorted(seeds, key=lambda e: (progress[e], points[e], wins[e], score[e], tricks[e]), reverse=True)
    return [
        Standing(rank, e, points[e], wins[e], score[e], tricks[e], seeds[e])
        for rank, e in enumerate(order, 1)
    ]
