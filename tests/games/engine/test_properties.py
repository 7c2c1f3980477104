"""What holds in every game, whatever the options and the moves."""

from collections import Counter

from hypothesis import given

from games.engine import chain, commands
from games.engine.cards import ALL_CARDS
from games.engine.decide import decide
from games.engine.evolve import replay
from games.engine.legality import Refusal
from games.engine.shuffle import unshuffled_deck
from games.engine.state import Status
from tests.games.engine.random_games import play_at_random, seeded, setups
from tests.games.engine.table import as_command


@seeded
@given(setups(most_rounds=3))
def test_cards_are_conserved_and_a_card_can_always_be_played(setup):
    def check(table):
        state = table.state
        if state.round:
            held = [card for holding in state.holdings for card in holding.hand + holding.collected]
            cards = [*held, *state.draw_pile, *(played.card for played in state.trick)]
            assert Counter(cards) == Counter(unshuffled_deck(state.rules))
        assert min(holding.tokens for holding in state.holdings) >= 0
        if state.status is Status.PLAYING:
            assert not state.players[state.turn].forfeit
            assert any(move["type"] == "play" for move in table.view(state.turn)["you"]["legal_moves"])

    play_at_random(*setup, check)


def accepted_moves(table, seat):
    cards = {*ALL_CARDS[table.state.seq % 8 :: 8], *table.state.holdings[seat].hand}
    candidates = [
        *(kind(seat, card) for kind in (commands.Play, commands.Swap) for card in cards),
        *(commands.Challenge(seat, target) for target in range(-1, 7)),
        commands.DoubleDown(seat),
    ]
    for move in candidates:
        try:
            decide(table.state, move, table.now, table.secret)
        except Refusal:
            continue
        yield move


@seeded
@given(setups(most_rounds=1))
def test_the_listed_moves_are_exactly_those_accepted(setup):
    def check(table):
        for seat in {table.state.turn or 0, table.state.seq % len(table.names)}:
            listed = [as_command(seat, move) for move in table.view(seat)["you"]["legal_moves"]]
            assert Counter(listed) == Counter(accepted_moves(table, seat))

    play_at_random(*setup, check)


@seeded
@given(setups())
def test_a_game_ends_with_one_winning_side_and_replays_from_its_text(setup):
    live = []
    table = play_at_random(*setup, lambda table: live.append(table.state))
    ended = next(state for state in live if state.is_over)
    if ended.status is Status.FINISHED:
        winners = tuple(seat for seat, player in enumerate(ended.players) if player.place == 1)
        assert winners in ended.sides_left
        places = [table.state.players[side[0]].place for side in ended.sides]
        assert all(place == 1 + sum(other < place for other in places) for place in places)
    unchanged = ("status", "ended_at", "holdings", "deals", "turn", "deadline")
    assert all(getattr(table.state, name) == getattr(ended, name) for name in unchanged)

    stored = [chain.canonical_text(seq, *entry) for seq, entry in enumerate(table.history, 1)]
    replayed, read = None, 0
    for state in live:
        replayed, read = replay(map(chain.read_event, stored[read : state.seq]), replayed), state.seq
        assert replayed == state
    assert read == len(stored)
