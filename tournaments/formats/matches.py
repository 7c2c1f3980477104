"""A match: several games at one table, which add up to one result."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from tournaments.formats.values import EntryId, Outcome

T = TypeVar("T")


class SeatResult(NamedTuple):
    place: int | None
    score: int
    tricks: int
    absent: bool


def seat_order(sides: Sequence[T], games_played: int) -> list[T]:
    """Everyone moves up one seat after each game."""
    first = games_played % len(sides)
    return [*sides[first:], *sides[:first]]


def game_outcomes(entries: Sequence[EntryId], seats: Sequence[SeatResult]) -> list[Outcome]:
    """With teams there are twice as many seats as entries, and partners sit opposite."""
    outcomes = []
    for first, entry in enumerate(entries):
        own = seats[first :: len(entries)]
        score, tricks = sum(seat.score for seat in own), sum(seat.tricks for seat in own)
        # An aborted game has no places: nobody sat down to it.
        absent = own[0].place is None or all(seat.absent for seat in own)
        outcomes.append(Outcome(entry, own[0].place or 1, score, tricks, absent))
    return outcomes


def missed(games: Sequence[Sequence[Outcome]]) -> set[EntryId]:
    return {outcome.entry for game in games for outcome in game if outcome.absent}


def table_result(
    entries: Sequence[EntryId],
    games: Sequence[Sequence[Outcome]],
    here: Sequence[EntryId],
    left_to_play: int,
    *,
    dealt: bool,
) -> tuple[list[Outcome], str]:
    """The outcomes and their source. Whoever is still `here` wins the games that are left, unopposed."""
    unopposed = [[Outcome(entry, 1) for entry in here]] * left_to_play
    unplayed = "bye" if len(entries) == len(here) == 1 else "walkover"
    return combine(entries, [*games, *unopposed]), "played" if dealt else unplayed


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
