"""Sets games up and plays them through the services, and moves the clock."""

from datetime import timedelta
from random import Random
from unittest.mock import patch

import pytest
from django.utils import timezone

from games.engine import chain
from games.engine.bots import sensible_move
from games.engine.shuffle import unshuffled_deck
from games.engine.state import Status
from games.models import Game
from games.services import clocks, creation, moves, reading
from games.store import history
from tests.support.tasks import run_commit_callbacks
from tongist.accounts.models import User
from tongist.core import heartbeat
from tongist.core.models import Heartbeat


def new_game(*players, start_deadline=None, host=None, **options):
    rules = creation.rules_for(options, len(players))
    ids = [player.id for player in players]
    return creation.create_game(ids, rules, host=host, start_deadline=start_deadline)


def started_game(*players, hands=None, **options):
    """Seat 1 leads. `hands`, such as ["2C 3C ...", "2D 3D ..."], stacks the first deal."""
    game = new_game(*players, **options)
    if hands is None:
        return ready(game, *players)
    with stacked(hands):
        return ready(game, *players)


def stacked(hands):
    return patch("games.engine.flow.shuffled_deck", lambda rules, *_: _stacked_deck(rules, hands))


def _stacked_deck(rules, hands):
    from_the_dealers_left = [hand.split() for hand in [*hands[1:], hands[0]]]
    dealt = [card for cards in zip(*from_the_dealers_left, strict=True) for card in cards]
    rest = list(unshuffled_deck(rules))
    for card in dealt:
        rest.remove(card)
    return (*dealt, *rest)


def ready(game, *players):
    for player in players:
        move(game, player, type="ready")
    return game


def move(game, player, key=None, **body):
    accepted = moves.submit_move(player, game.id, body, key)
    run_commit_callbacks()
    return accepted


def state_of(game):
    return history.state_of(Game.objects.get(id=game.id))


def events_of(game, after=0):
    """The stored events, with nothing hidden."""
    return [chain.read_event(link.text)[0] for link in history.links(Game.objects.get(id=game.id), after)]


def types_of(game, after=0):
    return [event.type for event in events_of(game, after)]


def bot_move(game, bot=sensible_move, chance=None):
    """Makes one move for the first seat that the game waits for."""
    state = state_of(game)
    player = User.objects.get(id=state.players[state.awaited_seats[0]].account)
    return move(game, player, **bot(reading.view_for(player, state), chance or Random(state.seq)))


def play_round(game, bot=sensible_move):
    """Plays until the round's score is pending, or the game is over."""
    state = state_of(game)
    while state.status in (Status.WAITING, Status.PLAYING):
        state = bot_move(game, bot).state
    return state


def play_out(game, bot=sensible_move):
    """Plays to the end, scoring as a worker would, and returns the last state."""
    while not (state := play_round(game, bot)).is_over:
        clocks.score_round(game.id)
    return state


class Clock:
    """Time stands still until a test moves it. The server's heartbeat is kept up, except in `go_down`."""

    def __init__(self, time_machine):
        self.time_machine = time_machine
        time_machine.move_to(timezone.now().replace(microsecond=0), tick=False)
        heartbeat.beat()

    def after(self, seconds):
        return timezone.now() + timedelta(seconds=seconds)

    def advance(self, seconds):
        self.time_machine.shift(seconds)
        Heartbeat.objects.filter(pk=heartbeat.THE_ROW).update(at=timezone.now())

    def go_down(self, seconds):
        """Time passes with no heartbeat. The outage stays open until `come_back`."""
        self.time_machine.shift(seconds)

    def come_back(self):
        heartbeat.beat()


@pytest.fixture
def clock(db, time_machine):
    """Import it into a conftest.py to use it."""
    return Clock(time_machine)
