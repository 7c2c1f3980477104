"""Turns a command into events, or raises a `Refusal`. Time and the secret arrive as arguments."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from games.engine import commands, events, flow, rulings
from games.engine.flow import Decision
from games.engine.legality import Code, Refusal, check_move, require_status
from games.engine.rules import (
    CHALLENGE_COST,
    DOUBLE_DOWN_COST,
    FAILED_CHALLENGE_LOSS,
    SWAP_COST,
    Rules,
)
from games.engine.shuffle import commitment_to
from games.engine.state import State, Status
from games.engine.versions import version_of
from games.translation import phrase


def create(
    game: str,
    players: Sequence[str],
    rules: Rules,
    secret: bytes,
    *,
    friendly: bool = True,
    start_deadline: datetime | None = None,
) -> events.GameCreated:
    commitment = commitment_to(secret)
    return events.GameCreated(
        game, tuple(players), rules, version_of(rules), commitment, friendly, start_deadline
    )


def decide(state: State, command: commands.Command, now: datetime, secret: bytes) -> Decision:
    if isinstance(command, commands.Move):
        check_move(state, command)
    decision = Decision(state, now, secret)
    _DECIDERS[type(command)](decision, command)
    flow.advance_locked(decision)
    return decision


def _ready(decision: Decision, move: commands.Ready) -> None:
    decision.emit(events.SeatReady(move.seat, move.entropy))


def _play(decision: Decision, move: commands.Play) -> None:
    flow.play_card(decision, move.seat, move.card, "player", move.claim, move.as_)


def _swap(decision: Decision, move: commands.Swap) -> None:
    decision.emit(events.CardSwapped(move.seat, move.card, decision.state.draw_pile[0], SWAP_COST))


def _challenge(decision: Decision, move: commands.Challenge) -> None:
    state = decision.state
    played = next(played for played in state.trick if played.seat == move.target)
    caught = played.card != played.claim
    lost = 0 if caught else min(FAILED_CHALLENGE_LOSS, state.holdings[move.seat].tokens - CHALLENGE_COST)
    decision.emit(events.ClaimChallenged(move.seat, move.target, played.card, caught, CHALLENGE_COST, lost))


def _double_down(decision: Decision, move: commands.DoubleDown) -> None:
    decision.emit(events.DoubledDown(move.seat, DOUBLE_DOWN_COST))


def _resign(decision: Decision, move: commands.Resign) -> None:
    if decision.state.status is Status.SCORING:
        flow.score_round(decision)
        flow.advance_locked(decision)
        if decision.state.is_over:
            return
    if decision.state.status is Status.WAITING and decision.state.friendly:
        decision.emit(events.SeatsForfeited((move.seat,), "resigned"))
        decision.emit(events.GameAborted("resigned"))
    else:
        flow.forfeit(decision, (move.seat,), "resigned")


def _score_round(decision: Decision, command: commands.ScoreRound) -> None:
    require_status(decision.state, Status.SCORING)
    flow.score_round(decision)


def _expire(decision: Decision, command: commands.Expire) -> None:
    state = decision.state
    require_status(state, Status.WAITING, Status.PLAYING)
    if state.deadline is None or decision.now < state.deadline:
        raise Refusal(Code.NOT_IN_PLAY, phrase("No clock has run out."))
    if state.turn is None:
        flow.forfeit(decision, tuple(state.awaited_seats), "absent")
        return
    decision.emit(events.TurnTimedOut(state.turn))
    if decision.state.players[state.turn].timeouts >= state.rules.max_timeouts:
        flow.forfeit(decision, (state.turn,), "timeouts")
    else:
        flow.play_for(decision, state.turn, "clock")


def _give_time_back(decision: Decision, command: commands.GiveTimeBack) -> None:
    """Gives no event when the outage took nothing from the running clock."""
    state = decision.state
    if state.deadline is None or state.clock_since is None:
        return
    start, end = max(command.outage_start, state.clock_since), command.outage_end
    if start < end and start < state.deadline:
        decision.emit(events.TimeGivenBack(start, end, state.deadline + (end - start)))


def _pause(decision: Decision, command: commands.Pause) -> None:
    require_status(decision.state, Status.WAITING, Status.PLAYING)
    decision.emit(events.GamePaused(command.by))


def _resume(decision: Decision, command: commands.Resume) -> None:
    require_status(decision.state, Status.PAUSED)
    time_left = decision.state.time_left
    decision.emit(events.GameResumed(command.by, None if time_left is None else decision.now + time_left))


def _add_time(decision: Decision, command: commands.AddTime) -> None:
    if decision.state.deadline is None and decision.state.time_left is None:
        raise Refusal(Code.NOT_IN_PLAY, phrase("No clock is running in this game."))
    decision.emit(events.TimeAdded(command.by, command.seconds))


def _remove_seats(decision: Decision, command: commands.RemoveSeats) -> None:
    require_status(decision.state, Status.WAITING, Status.PLAYING, Status.PAUSED)
    flow.forfeit(decision, command.seats, "removed", command.by)


def _abort(decision: Decision, command: commands.Abort) -> None:
    require_status(decision.state, Status.WAITING, Status.PLAYING, Status.SCORING, Status.PAUSED)
    decision.emit(events.GameAborted("called_off", command.by))


def _void_after_restore(decision: Decision, command: commands.VoidAfterRestore) -> None:
    require_status(decision.state, Status.WAITING, Status.PLAYING, Status.SCORING, Status.PAUSED)
    decision.emit(events.GameAborted("restored"))


_DECIDERS: dict[type[commands.Command], Callable[[Decision, Any], None]] = {
    commands.Ready: _ready,
    commands.Play: _play,
    commands.Swap: _swap,
    commands.Challenge: _challenge,
    commands.DoubleDown: _double_down,
    commands.Resign: _resign,
    commands.ScoreRound: _score_round,
    commands.Expire: _expire,
    commands.GiveTimeBack: _give_time_back,
    commands.VoidAfterRestore: _void_after_restore,
    commands.Pause: _pause,
    commands.Resume: _resume,
    commands.AddTime: _add_time,
    commands.RemoveSeats: _remove_seats,
    commands.Abort: _abort,
    commands.Rule: lambda decision, command: rulings.rule(decision, command.ruling),
}
