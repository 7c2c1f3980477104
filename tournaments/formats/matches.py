"""A match: several games at one table, which add up to one result."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from tournaments.formats.values import EntryId, Outcome

T = TypeVar("T")


def seat_order(sides: Sequence[T], games_played: int) -> list[T]:
    """Everyone moves up one seat after each game."""
    first = games_played % len(sides)
    return [*sides[first:], *sides[:first]]


def combine(entries: Sequence[EntryId], games: Sequence[Sequence[Outcome]]) -> list[Outcome]:
    """Places by opponents beaten, then score, then tricks. Whoever missed a game is last in it."""
    beaten, score, tricks = Counter[EntryId](), Counter[EntryId](), Counter[EntryId]()
    came: set[EntryId] = set()
    for game in games:
        places = {outcome.entry: outcome.place for outcome in game if not outcome.absent}
        came.update(places)
        for outcome in game:
            score[outcome.entry] += outcome.score
            tricks[outcome.entry] += outcome.tricks
        for entry, place in places.items():
            beaten[entry] += sum(other not in places or places[other] > place for other in entries)
    # A game has already weighed its own scores, and puts a forfeit last whatever it had scored.
    several = sum(1 for game in games if game) > 1

    def merit(entry: EntryId) -> tuple[int, ...]:
        if entry not in came:
            return ()
        return (beaten[entry], score[entry], tricks[entry]) if several else (beaten[entry],)

    return [
        Outcome(
            entry,
            1 + sum(merit(other) > merit(entry) for other in entries),
            score[entry],
            tricks[entry],
            absent=entry not in came,
        )
        for entry in entries
    ]
