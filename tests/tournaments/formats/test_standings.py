import json
from fractions import Fraction
from itertools import permutations

import msgspec
import pytest

from tests.tournaments.formats.events import competition_of, play_stage
from tournaments.formats import points
from tournaments.formats.standings import stage_standings, standings
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.formats.values import (
    Competition,
    Outcome,
    Penalty,
    Result,
    Scoring,
    Settings,
    StageRecord,
)


def result_of(round_, number, table):
    """A table from first place to last, as "a b=c -d ~e": b and c share, d is absent and e excused."""
    outcomes = [
        Outcome(name[-1], place, absent=name[0] in "-~", excused=name[0] == "~")
        for place, sharing in enumerate(table.split(), start=1)
        for name in sharing.split("=")
    ]
    return Result(round_, number, tuple(outcomes))


def rows_of(entries, *rounds, **more):
    results = tuple(
        result_of(round_, number, table)
        for round_, tables in enumerate(rounds, start=1)
        for number, table in enumerate(tables.split(","), start=1)
    )
    stage = StageRecord(Settings("swiss", 4), (tuple(entries),), results)
    return {row.entry: row for row in standings(Competition(tuple(entries), (stage,), **more))}


def column(rows, name):
    return [rows[entry].as_dict()[name] for entry in sorted(rows)]


@pytest.mark.parametrize("given", ["3 2 1 0", "5 2 1 0", "1 0", "45 5 -15 -35", "10 6 4 3 2 1", "4 3.5 0"])
def test_first_last_and_mean_are_the_same_at_every_size(given):
    given = tuple(given.split())
    assert points.stretched(given, len(given)) == tuple(map(Fraction, given))
    for size in range(3, 7):
        worth = points.stretched(given, size)
        assert (worth[0], worth[-1]) == (Fraction(given[0]), Fraction(given[-1]))
        assert sum(worth) / size == points.mean(given)
        assert list(worth) == sorted(worth, reverse=True)


def test_a_middle_place_is_never_worth_less_than_last():
    assert points.stretched(("1", "0", "0", "0"), 3) == (1, 0, 0)


def test_shared_places_short_tables_and_byes():
    rows = rows_of("abcdefghi", "a=b c d, e f g, h")
    assert column(rows, "points") == [2.5, 2.5, 1, 0, 3, 1.5, 0, 3, 0]
    assert column(rows, "wins") == [0.5, 0.5, 0, 0, 1, 0, 0, 0, 0]
    assert column(rows, "played") == [1] * 7 + [0, 0]


def test_those_who_came_are_placed_above_absences():
    assert column(rows_of("abcd", "-a ~b c d"), "points") == [0, 1.5, 3, 2]
    assert column(rows_of("ab", "a -b", scoring=Scoring(("1", "-1"))), "points") == [1, -1]
    assert column(rows_of("ab", "a -b", scoring=Scoring(("2", "1"))), "points") == [2, 0]


def test_byes_and_missed_rounds_flatter_nobody():
    full = rows_of("abcd", "a b, c d", "a c, b d")
    assert column(full, "opponents") == [1.5, 1.5, 1.5, 1.5]
    left_unbeaten = rows_of("abcd", "a b, c d", "b d, c")
    assert left_unbeaten["b"].figures["opponents"] < full["b"].figures["opponents"]
    came_late = rows_of("abcd", "a b, c", "a d, c b")
    assert came_late["d"].figures["opponents"] < came_late["b"].figures["opponents"]
    with_bye, without = (rows_of("abcd", "a b, c d", last) for last in ("a c, b", "a c"))
    assert with_bye["a"].figures["opponents"] == without["a"].figures["opponents"]


def test_head_to_head_counts_only_those_still_tied():
    rows = rows_of("abcd", "b a, c d", "c b, a d", scoring=Scoring(tie_breaks=("head_to_head", "seed")))
    assert list(rows) == ["c", "b", "a", "d"]
    assert column(rows, "head_to_head") == [-1, 1, 0, 0]


@pytest.mark.parametrize("entries", list(permutations("abc")), ids="".join)
def test_a_cycle_falls_to_the_next_tie_break(entries):
    cycle = "a b, c", "b c, a", "c a, b"
    assert tuple(rows_of(entries, *cycle)) == entries
    assert column(rows_of(entries, *cycle, scoring=Scoring(tie_breaks=("head_to_head",))), "rank") == [
        1,
        1,
        1,
    ]


def test_tie_breaks_apply_in_the_organisers_order():
    result = Result(1, 1, (Outcome("a", 1, score=10, tricks=2), Outcome("b", 1, score=5, tricks=4)))
    stage = StageRecord(Settings("swiss", 2), (("a", "b"),), (result,))
    for order, leader in [(("score", "tricks"), "a"), (("tricks", "score"), "b")]:
        assert standings(Competition(("a", "b"), (stage,), Scoring(tie_breaks=order)))[0].entry == leader


def test_points_are_compared_exactly():
    scoring = Scoring(("0.3", "0.2", "0.1", "0"), ())
    rows = rows_of("abcd", "a b c d", "d c b a", scoring=scoring)
    assert column(rows, "rank") == [1, 1, 1, 1]


def test_a_rank_stays_shared_when_one_of_the_two_had_a_bye():
    rows = rows_of("abc", "a b, c", "c a, b", "b a", scoring=Scoring(tie_breaks=()))
    assert column(rows, "rank") == [3, 1, 1]


def test_penalties_withdrawals_and_disqualifications():
    rows = rows_of(
        "abcd",
        "a b c d",
        penalties=(Penalty("c", 1, "1"), Penalty("c", 1, "0.5"), Penalty("d", 2, "9")),
        withdrawn=frozenset("b"),
        disqualified=frozenset("a"),
    )
    assert [(row.entry, row.points, row.penalty) for row in rows.values()] == [
        ("b", 2, 0),
        ("d", 0, 0),
        ("c", -0.5, 1.5),
        ("a", 3, 0),
    ]


def test_before_the_start_everyone_stands_by_seed_with_plain_numbers():
    rows = json.loads(msgspec.json.encode(standings(competition_of(3, Settings("knockout", 2)))))
    assert [(row["rank"], row["entry"]) for row in rows] == [(1, "01"), (2, "02"), (3, "03")]
    assert [rows[1]["figures"][name] for name in TIE_BREAKS] == [0, 0, 0, 0, 0, 2]


def test_groups_rank_apart_in_a_stage_and_merge_by_position_overall():
    event, _ = play_stage(competition_of(7, Settings("round_robin", 2, groups=2)))
    assert [(row.group, row.rank) for row in stage_standings(event, 1)][2:4] == [(1, 3), (2, 1)]
    # 04 has as many points as 03, but three of them from a bye.
    assert [row.entry for row in standings(event)][2:4] == ["03", "04"]
    assert {row.entry for row in standings(event)[:2]} == {"01", "02"}
