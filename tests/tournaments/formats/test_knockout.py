import itertools
from random import Random

import pytest
from msgspec.structs import replace

from tournaments.formats import knockout
from tournaments.formats.values import Field, Outcome, Result, Settings

SETTINGS = [Settings(sides, advance) for sides in range(2, 7) for advance in range(1, sides)]


def field_of(settings, entrants):
    return Field(settings, tuple(f"{seed:02}" for seed in range(1, entrants + 1)))


def by_seed(entries):
    return [Outcome(entry, sorted(entries).index(entry) + 1) for entry in entries]


def play(field, outcomes_of=by_seed):
    rounds = []
    while seatings := knockout.seat_round(field, len(rounds) + 1):
        rounds.append([seating.entries for seating in seatings])
        results = [Result(len(rounds), table.number, tuple(outcomes_of(table.entries))) for table in seatings]
        field = replace(field, results=(*field.results, *results))
    return field, rounds


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_every_size_narrows_to_one_final_with_top_seeds_apart(settings):
    for entrants in range(2, 71):
        field, rounds = play(field_of(settings, entrants))
        assert sorted(entry for table in rounds[0] for entry in table) == list(field.entries)
        assert len(rounds[-1]) == 1
        assert {"01", "02"} <= set(rounds[-1][0])
        for tables, following in itertools.pairwise(rounds):
            assert sorted(min(table) for table in tables) == list(field.entries[: len(tables)])
            assert max(map(len, tables)) <= settings.sides
            assert max(map(len, tables)) - min(map(len, tables)) <= 1
            going_on = {entry for table in following for entry in table}
            for table in tables:
                count = max(1, min(settings.advance_per_table, len(table) - 1))
                assert going_on & set(table) == set(sorted(table)[:count])
        byes = [table[0] for tables in rounds for table in tables if len(table) == 1]
        assert byes == (list(field.entries[: len(byes)]) if settings.sides == 2 else [])


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_absent_players_never_advance_and_the_event_still_ends(settings):
    chance = Random(1)

    def some_absent(entries):
        return [Outcome(entry, chance.randint(1, 2), absent=chance.random() < 0.4) for entry in entries]

    for entrants in range(2, 71):
        field, _ = play(field_of(settings, entrants), some_absent)
        out = set()
        for result in field.results:
            assert not out & {outcome.entry for outcome in result.outcomes}
            out |= {outcome.entry for outcome in result.outcomes if outcome.absent}


def test_a_shared_place_at_the_cut_is_split_by_seed():
    _, rounds = play(
        field_of(Settings(4, 2), 8), lambda entries: [Outcome(entry, 1) for entry in entries[::-1]]
    )
    assert rounds[1] == [("01", "02", "03", "04")]
