"""A referee's ruling: whether it can be made, and what follows from it."""

from games.engine import events, flow, scoring
from games.engine.flow import Decision
from games.engine.legality import Code, Refusal
from games.engine.state import State, Status
from games.translation import Phrase, phrase

MOST_POINTS = 2000


def rule(decision: Decision, ruling: events.Ruling) -> None:
    before = decision.state
    _check(before, ruling)
    decision.emit(ruling)
    match ruling:
        case events.RoundVoided():
            flow.deal(decision)
            if before.status is Status.PAUSED:
                decision.emit(events.GamePaused(ruling.by))
        case events.GameVoided() if not before.is_over:
            decision.emit(events.GameAborted("called_off", ruling.by))
        case events.SeatRuledOut() if not before.is_over:
            flow.end_if_uncontested(decision)
        case events.SeatRuledOut() | events.ScoreAdjusted() if before.status is Status.FINISHED:
            places = scoring.places(decision.state)
            if places != tuple(player.place for player in before.players):
                decision.emit(events.PlacesRevised(places))


def _check(state: State, ruling: events.Ruling) -> None:
    if state.seat_of(ruling.by) is not None:
        raise _refusal(phrase("Nobody rules on a game that they sit in."))
    if isinstance(ruling, events.DisputeDismissed):
        return
    if state.void:
        raise _refusal(phrase("This game was set aside, and counts for nothing."))
    if isinstance(ruling, events.GameVoided):
        return
    if state.status is Status.ABORTED:
        raise _refusal(phrase("This game was aborted. It can only be replayed as a new game."))
    match ruling:
        case events.ScoreAdjusted():
            _check_seat(state, ruling.seat)
            if not 0 < abs(ruling.points) <= MOST_POINTS:
                raise _refusal(phrase("Add or take off 1 to {most} points.", most=MOST_POINTS))
        case events.RoundVoided():
            _check_playable(state)
            if not state.deals or ruling.round != state.round:
                raise _refusal(
                    phrase(
                        "Round {round} is not in play. A scored round is mended by adjusting the score.",
                        round=ruling.round,
                    )
                )
        case events.SeatRuledOut():
            _check_seat(state, ruling.seat)
            if state.players[ruling.seat].forfeit:
                raise _refusal(phrase("That seat has already forfeited."))
            # The last side out is placed highest, so this would leave the winner the winner.
            if all(p.forfeit for seat, p in enumerate(state.players) if seat != ruling.seat):
                raise _refusal(
                    phrase("Every other seat has forfeited already. Set the game's places instead.")
                )
        case events.SeatReinstated():
            _check_playable(state)
            _check_seat(state, ruling.seat)
            if not state.players[ruling.seat].forfeit:
                raise _refusal(phrase("That seat has not forfeited."))
        case events.PlacesSet():
            _check_places(state, ruling.places)


def _check_playable(state: State) -> None:
    if state.is_over:
        raise _refusal(
            phrase("This game's secret is out, so it is never played on. Set its places, or replay it.")
        )


def _check_seat(state: State, seat: int) -> None:
    if not 0 <= seat < len(state.players):
        raise _refusal(phrase("The seats here are 0 to {last}.", last=len(state.players) - 1))


def _check_places(state: State, places: tuple[int, ...]) -> None:
    if state.status is not Status.FINISHED:
        raise _refusal(phrase("Places can be set only once the game has finished."))
    if len(places) != len(state.players):
        raise _refusal(phrase("Give a place for each of the {seats} seats.", seats=len(state.players)))
    if any(places[side[0]] != places[side[-1]] for side in state.sides):
        raise _refusal(phrase("Partners share a place."))
    of_sides = [places[side[0]] for side in state.sides]
    if any(place != 1 + sum(other < place for other in of_sides) for place in of_sides):
        raise _refusal(phrase("Places start at 1, and a shared one uses up the next, as in 1, 2, 2, 4."))


def _refusal(words: Phrase) -> Refusal:
    return Refusal(Code.BAD_RULING, words)
