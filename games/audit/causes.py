"""The command that an event claims to come from, with the limits that the services put on commands."""

import re
from datetime import datetime, timedelta

from games.engine import commands, events
from games.engine.rules import LIMITS
from games.engine.state import State, Status
from games.translation import gettext as _

# The heartbeat that ends an outage may be written just after the event's time was read.
CLOCK_SLACK = timedelta(seconds=5)
MOST_ADDED_SECONDS = LIMITS["turn_seconds"][1]


class Impossible(Exception):
    """No honest server could have been given this command."""


def command_behind(event: events.Event, state: State, at: datetime) -> commands.Command:
    """`event` is the first that the command gave."""
    command = _command(event, state)
    match command:
        case commands.Move():
            _check_move(command, state, at)
        case commands.Expire() if state.deadline and at < state.deadline:
            raise Impossible(
                _("The clock was called {seconds} before it ran out.").format(
                    seconds=_seconds(state.deadline - at)
                )
            )
        case commands.GiveTimeBack() if command.outage_end - at > CLOCK_SLACK:
            raise Impossible(_("Time is given back for an outage that had not ended yet."))
        case commands.AddTime() if not 1 <= command.seconds <= MOST_ADDED_SECONDS:
            raise Impossible(_("Only 1 to {most} seconds can be added.").format(most=MOST_ADDED_SECONDS))
        case commands.RemoveSeats():
            present = [seat for seat, player in enumerate(state.players) if not player.forfeit]
            if not command.seats or list(command.seats) != [n for n in present if n in command.seats]:
                raise Impossible(_("Only seats still in the game can be removed, each once and in order."))
        case commands.Rule() if not re.fullmatch("[0-9a-f]{64}", command.ruling.reason):
            raise Impossible(_("The ruling has no digest of its reason."))
    return command


def _command(event: events.Event, state: State) -> commands.Command:
    match event:
        case events.SeatReady():
            return commands.Ready(event.seat, event.entropy)
        case events.CardPlayed(by="player"):
            return commands.Play(event.seat, event.card, event.claim, event.as_)
        case events.CardSwapped():
            return commands.Swap(event.seat, event.discarded)
        case events.ClaimChallenged():
            return commands.Challenge(event.seat, event.target)
        case events.DoubledDown():
            return commands.DoubleDown(event.seat)
        case events.SeatsForfeited(reason="resigned", seats=(seat,)):
            if state.status is Status.SCORING:
                raise Impossible(
                    _("A round whose last card is played is scored before a resignation counts.")
                )
            return commands.Resign(seat)
        case events.TurnTimedOut() | events.SeatsForfeited(reason="absent"):
            return commands.Expire()
        case events.RoundScored():
            return commands.ScoreRound()
        case events.TimeGivenBack():
            return commands.GiveTimeBack(event.outage_start, event.outage_end)
        case events.GamePaused():
            return commands.Pause(event.by)
        case events.GameResumed():
            return commands.Resume(event.by)
        case events.TimeAdded():
            return commands.AddTime(event.by, event.seconds)
        case events.SeatsForfeited(reason="removed", by=str(by)):
            return commands.RemoveSeats(by, event.seats)
        case events.GameAborted(reason="called_off", by=str(by)):
            return commands.Abort(by)
        case events.GameAborted(reason="restored"):
            return commands.VoidAfterRestore()
        case events.Ruling():
            return commands.Rule(event)
    raise Impossible(_("Nothing that came before gives rise to this {type}.").format(type=event.type))


def _check_move(move: commands.Move, state: State, at: datetime) -> None:
    if not 0 <= move.seat < len(state.players):
        raise Impossible(_("There is no seat {seat}.").format(seat=move.seat))
    if state.deadline and at >= state.deadline:
        raise Impossible(
            _("The move was accepted {seconds} after the clock ran out.").format(
                seconds=_seconds(at - state.deadline)
            )
        )
    if isinstance(move, commands.Ready) and not re.fullmatch(commands.ENTROPY_PATTERN, move.entropy):
        raise Impossible(_("Entropy is at most 64 ASCII letters and digits."))


def _seconds(span: timedelta) -> str:
    return f"{span.total_seconds():g} s"
