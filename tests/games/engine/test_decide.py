"""Tricks and tokens: given a position, when these moves are made, then these events follow."""

import pytest

from games.engine.events import CardPlayed, CardSwapped, ClaimChallenged, TrickWon
from tests.games.engine.table import Table, given, types


def test_the_last_ready_deals_and_the_seat_left_of_the_dealer_leads():
    table = Table(3)
    assert types(table.when("2 ready, 0 ready")) == ["seat_ready"]
    assert types(table.when("1 ready")) == ["seat_ready", "round_dealt"]
    assert (table.state.dealer, table.state.turn) == (0, 1)
    assert table.of_seats("cards") == [7, 7, 7]


def test_the_next_round_moves_the_deal_and_renews_the_tokens():
    table = given("7H | 9H | 3H")
    table.when("0 double_down, 0 7H, 1 9H, 2 3H")
    assert types(table.score()) == ["round_scored", "round_dealt"]
    assert (table.state.round, table.state.dealer, table.state.turn) == (2, 1, 2)
    assert table.of_seats("tokens") == [5, 5, 5]
    assert table.of_seats("doubling") == [False, False, False]


def test_the_real_cards_decide_a_trick_and_its_winner_leads():
    table = given("3H 3C | 9H 4C")
    assert table.when("0 3H claim AH, 1 9H")[-1] == TrickWon(1, ("3H", "9H"), points=12, doubled=False)
    assert table.state.turn == 1


def test_a_card_off_the_led_suit_may_go_face_down_as_its_own_suit():
    table = given("3H | 4C | 5H")
    assert table.when("0 3H, 1 4C claim AC") == [CardPlayed(1, "4C", "AC", None, "player")]


@pytest.mark.parametrize(("moves", "named"), [("0 JOKER", "AS"), ("0 7H, 1 JOKER", "AH")])
def test_an_unnamed_joker_is_an_ace(moves, named):
    assert given("JOKER 7H | JOKER 9H").when(moves)[0].as_ == named


def test_a_lone_2s_leads_spades_and_keeps_its_power():
    assert given("2S | AS").when("0 2S, 1 AS")[-1].seat == 0


@pytest.mark.parametrize(("place", "pile"), [("bottom", ("5D", "6D", "3C")), ("top", ("3C", "5D", "6D"))])
def test_a_swap_takes_the_top_card(place, pile):
    table = given("7H 3C | 9H 4C", pile="4D 5D 6D", swap_discard=place)
    assert table.when("0 swap 3C") == [CardSwapped(0, discarded="3C", drawn="4D", cost=1)]
    assert table.view(0)["you"]["hand"] == ["4D", "7H"]
    assert (table.state.draw_pile, table.state.turn, table.of_seats("tokens")) == (pile, 0, [4, 5])


def test_a_swap_can_free_a_player_from_following_suit():
    table = given("AH 3C | 9H 2S")
    assert table.when("0 AH, 1 swap 9H, 1 2S")[-1].seat == 1


def test_a_caught_lie_turns_face_up_and_earns_five():
    table = given("3H | 9H")
    assert table.when("0 3H claim AH, 1 challenge 0") == [ClaimChallenged(1, 0, "3H", True, 2, tokens_lost=0)]
    assert table.view(None)["trick"] == [{"seat": 0, "card": "3H", "claim": "AH", "as": None}]
    table.when("1 9H")
    line = table.score()[0].lines[1]
    assert (line.challenges, line.tokens) == (5, -6)


@pytest.mark.parametrize(("tokens", "lost", "penalty"), [(5, 2, -6), (4, 2, -4), (3, 1, -4), (2, 0, -4)])
def test_a_failed_challenge_loses_tokens_that_still_cost_points(tokens, lost, penalty):
    table = given("3H | 9H", tokens=tokens)
    assert table.when("0 3H claim 3H, 1 challenge 0") == [ClaimChallenged(1, 0, "3H", False, 2, lost)]
    table.when("1 9H")
    line = table.score()[0].lines[1]
    assert (line.challenges, line.tokens) == (0, penalty)


def test_a_double_down_waits_for_a_win_and_covers_one_trick():
    table = given("3H AC KC | 9H 4C 5C")
    assert not table.when("0 double_down, 0 3H, 1 9H")[-1].doubled
    assert table.when("1 4C, 0 AC")[-1].doubled
    assert not table.when("0 KC, 1 5C")[-1].doubled
    line = table.score()[0].lines[0]
    assert (line.cards, line.doubled) == (34, 19)


def test_a_double_down_can_be_bought_again_once_used():
    table = given("AH AC | 9H 4C", tokens=6)
    table.when("0 double_down, 0 AH, 1 9H, 0 double_down, 0 AC, 1 4C")
    assert table.score()[0].lines[0].doubled == 24 + 19


def test_a_double_down_covers_the_trick_in_progress_and_no_bonus():
    table = given("3H | 2S")
    table.when("0 3H, 1 double_down, 1 2S")
    line = table.score()[0].lines[1]
    assert (line.cards, line.doubled, line.tongist, line.most_tricks) == (28, 28, 25, 10)


def test_a_double_down_doubles_a_loss():
    table = given("3H | POISON")
    table.when("0 double_down, 0 3H, 1 POISON")
    assert table.score()[0].lines[0].doubled == -17
