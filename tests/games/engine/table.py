"""A game to play in a test, and positions written as short text."""

from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from msgspec.structs import replace

from games.engine import chain, commands
from games.engine.cards import in_deck_order
from games.engine.decide import create, decide
from games.engine.evolve import begin
from games.engine.legality import Refusal
from games.engine.rules import read_rules
from games.engine.views import view_of

SECRET = bytes(range(32))
START = datetime(2030, 1, 1, tzinfo=UTC)
NAMES = ("ada", "ben", "cy", "di", "eve", "flo")
REFEREE = "referee"
RULED = (REFEREE, chain.reason_digest("salt", "A misdeal."))  # how every ruling starts


def after(seconds):
    return START + timedelta(seconds=seconds)


def as_command(seat, move):
    return msgspec.convert({"seat": seat, **move}, commands.AnyMove)


def read_move(text):
    """`1 7H`, `1 7H claim AH`, `1 JOKER as KH`, `1 swap 3C`, `1 challenge 0` or `1 resign`."""
    seat, verb, *rest = text.split()
    if verb == "swap":
        move = {"type": verb, "card": rest[0]}
    elif verb == "challenge":
        move = {"type": verb, "target": int(rest[0])}
    elif verb.islower():
        move = {"type": verb}
    else:
        move = {"type": "play", "card": verb, **dict(zip(rest[::2], rest[1::2], strict=True))}
    return as_command(int(seat), move)


class Table:
    def __init__(self, players, *, secret=SECRET, friendly=True, start_deadline=None, **options):
        self.secret, self.now, self.names = secret, START, NAMES[:players]
        rules = read_rules(options, players)
        created = create("g", self.names, rules, secret, friendly=friendly, start_deadline=start_deadline)
        self.history = [(created, START)]
        self.state = begin(created, START)

    def do(self, command):
        decision = decide(self.state, command, self.now, self.secret)
        self.state = decision.state
        self.history += [(event, self.now) for event in decision.events]
        return decision.events

    def when(self, moves):
        """Makes moves separated by commas, and gives the events of the last."""
        return [self.do(read_move(move)) for move in moves.split(",")][-1]

    def refusal(self, move):
        with pytest.raises(Refusal) as caught:
            self.do(read_move(move) if isinstance(move, str) else move)
        return caught.value.code, caught.value.detail

    def start(self):
        for seat in self.state.awaited_seats:
            self.do(commands.Ready(seat))
        return self

    def score(self):
        return self.do(commands.ScoreRound())

    def expire(self):
        self.now = max(self.now, self.state.deadline)
        return self.do(commands.Expire())

    def view(self, seat):
        return view_of(self.state, seat, self.names)

    def of_seats(self, field):
        return [seat[field] for seat in self.view(None)["seats"]]


def given(hands, *, pile="4D 5D 6D", scores=None, **options):
    """A round in play with seat 0 to lead, from hands such as `7H 2S | 9H 3C`."""
    dealt = [tuple(hand.split()) for hand in hands.split("|")]
    table = Table(len(dealt), **options).start()
    state = table.state
    table.state = replace(
        state,
        turn=0,
        draw_pile=tuple(pile.split()),
        holdings=tuple(
            replace(held, hand=tuple(in_deck_order(hand)))
            for held, hand in zip(state.holdings, dealt, strict=True)
        ),
        players=tuple(
            replace(player, score=scores[seat] if scores else 0) for seat, player in enumerate(state.players)
        ),
    )
    return table


def types(events):
    return [event.type for event in events]
