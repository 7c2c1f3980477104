import pytest

from tournaments.formats.matches import combine, seat_order
from tournaments.formats.values import Outcome


def game(order, **scores):
    return [Outcome(entry, place, *scores.get(entry, ())) for place, entry in enumerate(order, start=1)]


def places(entries, *games):
    return [outcome.place for outcome in combine(entries, games)]


@pytest.mark.parametrize("size", range(2, 7))
def test_everyone_takes_each_seat_once(size):
    orders = [seat_order(range(size), played) for played in range(size, 2 * size)]
    assert all(sorted(seat) == list(range(size)) for seat in zip(*orders, strict=True))


def test_a_single_game_keeps_its_places_whatever_the_scores():
    only = [Outcome("a", 4, 190), Outcome("b", 2, 50, 3), Outcome("c", 2, 50, 9), Outcome("d", 1, 60)]
    assert combine("abcd", [only]) == combine("abcd", [only, []]) == only


def test_opponents_beaten_then_score_then_tricks_or_else_shared():
    assert places("abc", game("abc", c=(900,)), game("bca")) == [2, 1, 3]
    assert places("ab", game("ab", a=(5, 9)), game("ba", b=(6, 1))) == [2, 1]
    assert places("ab", game("ab", a=(5, 1)), game("ba", b=(5, 2))) == [2, 1]
    assert places("ab", game("ab"), game("ba")) == [1, 1]


def test_only_an_entry_that_came_to_no_game_is_absent():
    first = [Outcome("c", 1, 99, absent=True), Outcome("a", 2), Outcome("b", 3)]
    outcomes = combine("abc", [first, game("b"), game("b")])
    assert [(one.place, one.absent) for one in outcomes] == [(2, False), (1, False), (3, True)]
    assert [one.absent for one in combine("ab", [[]])] == [True, True]
