"""What follows from a command by itself: tricks close, forfeited seats play, rounds are dealt, games end."""

from datetime import datetime

from games.engine import events, scoring, tricks
from games.engine.cards import Card
from games.engine.evolve import evolve
from games.engine.rules import HAND_SIZE
from games.engine.shuffle import shuffled_deck
from games.engine.state import State, Status


class Decision:
    """The events that one command gives rise to, and the state after them."""

    __slots__ = ("events", "now", "secret", "state")

    def __init__(self, state: State, now: datetime, secret: bytes) -> None:
        self.state = state
        self.now = now
        self.secret = secret
        self.events: list[events.Event] = []

    def emit(self, event: events.Event) -> None:
        self.events.append(event)
        self.state = evolve(self.state, event, self.now)


def deal(decision: Decision) -> None:
    state = decision.state
    seats, scored = len(state.players), len(state.rounds)
    entropy = [player.entropy for player in state.players]
    deck = shuffled_deck(state.rules, decision.secret, entropy, state.deals + 1)
    dealer, dealt = scored % seats, seats * HAND_SIZE
    hands = tuple(deck[(seat - dealer - 1) % seats : dealt : seats] for seat in range(seats))
    decision.emit(events.RoundDealt(scored + 1, state.deals + 1, dealer, hands, deck[dealt:]))


def play_card(
    decision: Decision,
    seat: int,
    card: Card,
    by: events.PlayedBy,
    claim: Card | None = None,
    as_: Card | None = None,
) -> None:
    named = as_ or tricks.unnamed_rank(card, decision.state.trick)
    decision.emit(events.CardPlayed(seat, card, claim, named, by))
    state = decision.state
    if len(state.trick) == len(state.players):
        winner = tricks.winning_play(state.trick).seat
        cards = tuple([played.card for played in state.trick])
        points = tricks.trick_points(state.trick)
        decision.emit(events.TrickWon(winner, cards, points, state.holdings[winner].doubling))


def play_for(decision: Decision, seat: int, by: events.PlayedBy) -> None:
    state = decision.state
    play_card(decision, seat, tricks.cheapest_playable(state.holdings[seat].hand, state.trick), by)


def forfeit(
    decision: Decision, seats: tuple[int, ...], reason: events.ForfeitReason, by: str | None = None
) -> None:
    decision.emit(events.SeatsForfeited(seats, reason, by))
    end_if_uncontested(decision)


def end_if_uncontested(decision: Decision) -> None:
    sides_left = len(decision.state.sides_left)
    if sides_left == 0:
        decision.emit(events.GameAborted("nobody_came"))
    elif sides_left == 1:
        decision.emit(events.GameFinished(scoring.places(decision.state)))


def score_round(decision: Decision) -> None:
    decision.emit(events.RoundScored(decision.state.round, scoring.score_lines(decision.state)))
    if scoring.has_winner(decision.state):
        decision.emit(events.GameFinished(scoring.places(decision.state)))
    else:
        deal(decision)


def advance_locked(decision: Decision) -> None:
    """Does whatever needs no player, until the game waits for one, for its score, or is over."""
    state = decision.state
    if not state.deals and state.status is Status.WAITING and not state.awaited_seats:
        deal(decision)
        state = decision.state
    while state.turn is not None and state.players[state.turn].forfeit and state.status is Status.PLAYING:
        play_for(decision, state.turn, "forfeit")
        state = decision.state
