from random import Random

import hypothesis
import pytest

from games.engine import events, views
from games.engine.evolve import replay
from tests.games.engine.random_games import SAMPLE_OPTIONS, play_at_random, seeded, setups
from tests.games.engine.redeal import redeal
from tests.games.engine.table import Table, given


def seen_by(viewer, history, names):
    data = [(event.type, views.event_data(event, viewer)) for event, _ in history]
    return views.view_of(replay(history), viewer, names), data


def check_that_nothing_hidden_shows(players, options, seed):
    rng = Random(seed)

    def check(table):
        face_down = any(played.face_down for played in table.state.trick)
        if table.state.is_over or rng.random() < (0.2 if face_down else 0.03):
            viewer = rng.choice([None, *range(players)])
            otherwise = redeal(table.history, viewer, rng)
            same = seen_by(viewer, otherwise, table.names) == seen_by(viewer, table.history, table.names)
            assert same, f"Hidden cards show to {viewer} at event {table.state.seq}."

    play_at_random(players, options, seed, check)


@seeded
@hypothesis.given(setups(most_rounds=2))
def test_redealing_the_unseen_cards_changes_nothing_for_a_viewer(setup):
    check_that_nothing_hidden_shows(*setup)


LEAKS = {
    "other hands": ("view_of", lambda state, *_: [sorted(held.hand) for held in state.holdings]),
    "the top of the pile": ("view_of", lambda state, *_: state.draw_pile[:1]),
    "a face-down card": ("view_of", lambda state, *_: [played.card for played in state.trick]),
    "whether a claim is true": ("view_of", lambda state, *_: [p.card == p.claim for p in state.trick]),
    "the deal": ("event_data", lambda event, _: getattr(event, "hands", None)),
    "a play's real card": ("event_data", lambda event, _: getattr(event, "card", None)),
    "a discard": ("event_data", lambda event, _: getattr(event, "discarded", None)),
    "a drawn card": ("event_data", lambda event, _: getattr(event, "drawn", None)),
}


@pytest.mark.parametrize(("function", "leak"), LEAKS.values(), ids=LEAKS)
def test_the_redeal_finds_a_planted_leak(monkeypatch, function, leak):
    sound = getattr(views, function)
    monkeypatch.setattr(views, function, lambda *args: {**sound(*args), "leak": leak(*args)})
    with pytest.raises(AssertionError, match="Hidden cards show"):
        check_that_nothing_hidden_shows(4, SAMPLE_OPTIONS, seed=1)


def test_an_unknown_type_of_event_shows_nothing():
    class CardPeeked(events.Event, frozen=True):
        type = "card_peeked"
        seat: int
        card: str

    table, event = Table(2), CardPeeked(0, "AS")
    table.when("0 resign")
    assert [views.event_data(event, viewer) for viewer in (None, 0, 1)] == [{}, {}, {}]
    assert views.opened_event_data(event, table.state, 0) == {}


def test_players_see_their_own_hidden_cards():
    table = given("7H 3C | 9H 4C", pile="4D")
    (swapped,), (played,) = table.when("0 swap 3C"), table.when("0 7H claim AH")
    assert views.event_data(swapped, 0) == {"seat": 0, "cost": 1, "discarded": "3C", "drawn": "4D"}
    assert [views.event_data(played, viewer)["card"] for viewer in (0, 1, None)] == ["7H", None, None]
    assert [table.view(viewer)["trick"][0]["card"] for viewer in (0, 1, None)] == ["7H", None, None]
    assert table.view(None)["you"] is None


def test_legal_moves_are_ready_to_post_and_listed_once():
    table = given("7H 3C | 9H 9H", decks=2)
    table.when("0 7H claim AH")
    assert table.view(0)["you"]["legal_moves"] == []
    assert table.view(1)["you"]["legal_moves"] == [
        {"type": "play", "card": "9H"},
        {"type": "swap", "card": "9H"},
        {"type": "challenge", "target": 0},
        {"type": "double_down"},
    ]


def test_staff_see_a_deal_only_once_its_round_is_scored():
    table = given("7H | 9H")
    dealt = table.history[-1][0]
    table.when("0 7H, 1 9H")
    assert views.opened_event_data(dealt, table.state, 1) == views.event_data(dealt, None)
    next_dealt = table.score()[-1]
    assert views.opened_event_data(dealt, table.state, 1)["draw_pile"] == list(dealt.draw_pile)
    assert views.opened_event_data(next_dealt, table.state, 2) == views.event_data(next_dealt, None)


def test_a_state_prints_without_its_cards():
    assert repr(given("7H | 9H").state) == "<State of g at 4>"
