from fractions import Fraction
from random import Random

import pytest

from tournaments.formats.seasons import Finish, finishes, moves, table


def event(order):
    return finishes({player: rank for rank, player in enumerate(order, start=1)})


def worth(**points):
    return {player: Finish(1, 1, Fraction(value)) for player, value in points.items()}


@pytest.mark.parametrize("size", range(2, 71))
def test_points_average_fifty_and_follow_the_rank(size):
    chance = Random(size)
    ranks = {player: chance.randint(1, size) for player in range(size)}
    points = {player: finish.points for player, finish in finishes(ranks).items()}
    assert sum(points.values()) == 50 * size
    assert all((ranks[a] < ranks[b]) == (points[a] > points[b]) for a in ranks for b in ranks)
    assert min(points.values()) > 0


def test_a_shared_rank_splits_the_points_of_its_places():
    assert [finish.points for finish in event("abcd").values()] == [87.5, 62.5, 37.5, 12.5]
    shared = finishes({"a": 2, "b": 3, "c": 3, "d": 5})
    assert [(finish.rank, finish.points) for finish in shared.values()] == [
        (1, 87.5),
        (2, 50),
        (2, 50),
        (4, 12.5),
    ]


def test_only_the_best_results_count():
    (row,) = table("a", [worth(a=30), worth(a=10), {}, worth(a=20)], best=2)
    assert (row.points, row.dropped) == (50, {1})


def test_ties_fall_to_the_best_result_then_the_latest_and_are_then_shared():
    rows = table("edcba", [worth(a=80, b=40, c=60, d=50, e=50), worth(a=20, b=60, c=40, d=50, e=50)], None)
    assert [(row.rank, row.player) for row in rows] == [(1, "a"), (2, "b"), (3, "c"), (4, "e"), (4, "d")]


@pytest.mark.parametrize("seed", range(60))
def test_moves_keep_every_division_its_size_and_move_nobody_twice(seed):
    chance = Random(seed)
    divisions = [[(level, n) for n in range(chance.randint(0, 9))] for level in range(chance.randint(1, 4))]
    tables = [table(players, [event(players[: chance.randint(0, 9)])], None) for players in divisions]
    found = moves(tables, chance.randint(0, 6), seed)
    assert len({move.player for move in found}) == len(found)
    assert sorted(move.origin for move in found) == sorted(move.destination for move in found)
    played = {row.player for rows in tables for row in rows if row.points}
    assert all(move.player in played for move in found if move.destination < move.origin)


def test_a_tie_across_the_line_is_drawn_and_says_so():
    tables = [table("abc", [worth(a=90)], None), table("xy", [event("xy")], None)]
    drawn = {tuple(moves(tables, 1, draw)) for draw in range(20)}
    assert drawn == {(("x", 1, 0, False), (player, 0, 1, True)) for player in "bc"}
