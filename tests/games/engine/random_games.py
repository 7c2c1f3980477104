"""Random games over every option, with timeouts, outages, resignations, the host's acts and rulings."""

from contextlib import suppress
from datetime import timedelta
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from games.engine import commands, events
from games.engine.bots import random_move
from games.engine.legality import Refusal
from games.engine.power_cards import POWER_CARDS
from games.engine.rules import JOKERS_PER_DECK, LIMITS, NULLABLE, SWAP_DISCARDS
from games.engine.state import Status
from tests.games.engine.table import REFEREE, RULED, Table, after, as_command

SAMPLE_OPTIONS = {"jokers": 2, "power_cards": list(POWER_CARDS), "turn_seconds": 30, "max_rounds": 2}
MOST_COMMANDS = 20_000
SEEDS_FOR_EVERY_EVENT = 60
UNEVENTFUL = 0.5

seeded = settings(
    max_examples=25, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


@st.composite
def setups(draw, most_rounds=None):
    """The arguments of `play_at_random`."""
    players = draw(st.integers(2, 6))
    options = {
        name: draw(st.integers(*limits) | st.none() if name in NULLABLE else st.integers(*limits))
        for name, limits in LIMITS.items()
    }
    options["jokers"] = min(options["jokers"], JOKERS_PER_DECK * options["decks"])
    options["power_cards"] = draw(st.lists(st.sampled_from(sorted(POWER_CARDS)), unique=True))
    options["teams"] = players in (4, 6) and draw(st.booleans())
    options["swap_discard"] = draw(st.sampled_from(SWAP_DISCARDS))
    if most_rounds:
        options["max_rounds"] = draw(st.integers(1, most_rounds))
    return players, options, draw(st.integers(0, 2**32))


def play_at_random(players, options, seed, check=lambda table: None):
    """Plays a game to its end, and calls `check` after every command."""
    rng = Random(seed)
    tournament = {"friendly": False, "start_deadline": after(600)} if rng.random() < 0.5 else {}
    table = Table(players, secret=rng.randbytes(32), **tournament, **options)
    # Forfeits end any game sooner or later, so some games have none and must end on points.
    mishaps = rng.random() < 0.6
    for _ in range(MOST_COMMANDS):
        _step(table, rng, luck=rng.random() if mishaps else UNEVENTFUL)
        check(table)
        if table.state.is_over:
            break
    assert table.state.is_over, "The game did not end."
    for _ in range(rng.randrange(4) if mishaps else 0):
        _intervene(table, rng)
        check(table)
    return table


def _intervene(table, rng):
    """One of the host's commands, which the engine may refuse."""
    state = table.state
    seat = rng.randrange(len(state.players))
    out = [number for number, player in enumerate(state.players) if player.forfeit]
    drawn = [rng.randrange(3) for _ in state.sides]
    places = tuple(1 + sum(other < own for other in drawn) for own in drawn) * (1 + state.rules.teams)
    rulings = [
        events.DisputeDismissed(*RULED),
        events.ScoreAdjusted(*RULED, seat, rng.randint(-200, 200)),
        events.RoundVoided(*RULED, state.round),
        events.SeatRuledOut(*RULED, seat),
        events.SeatReinstated(*RULED, rng.choice(out or [seat])),
        events.PlacesSet(*RULED, places),
    ]
    acts = [
        commands.Pause(REFEREE),
        commands.AddTime(REFEREE, rng.randint(1, 60)),
        *map(commands.Rule, rulings),
    ]
    if seat not in out:
        acts.append(commands.RemoveSeats(REFEREE, (seat,)))
    if rng.random() < (0.5 if state.is_over else 0.15):
        acts = [*acts[2:], commands.Abort(REFEREE), commands.Rule(events.GameVoided(*RULED))]
    with suppress(Refusal):
        table.do(rng.choice(acts))


def _step(table, rng, luck):
    state, before = table.state, table.now
    table.now += timedelta(microseconds=rng.randrange(100_000))
    if state.status is Status.PAUSED and 0.4 < luck < 0.9:
        table.do(commands.Resume(REFEREE))
    elif state.status is Status.PAUSED or 0.94 < luck < 0.98:
        _intervene(table, rng)
    elif luck < (0.1 if state.status is Status.SCORING else 0.004):
        table.do(commands.Resign(rng.choice([n for n, p in enumerate(state.players) if not p.forfeit])))
    elif state.status is Status.SCORING:
        table.score()
    elif state.deadline and (luck < 0.08 or state.deadline <= table.now):
        table.expire()
    elif luck > 0.98:
        table.do(commands.GiveTimeBack(before, table.now))
    else:
        seat = rng.choice(state.awaited_seats)
        table.do(as_command(seat, random_move(table.view(seat), rng)))
