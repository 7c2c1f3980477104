"""A player who has sat down may leave while the others keep them waiting."""

from uuid import UUID

from games.engine.state import State
from games.models import Game
from games.services.held_turns import hold_turn
from games.services.moves import own_seat
from games.store import writer
from games.translation import Phrase, phrase
from tongist.accounts.models import User
from tongist.core.problems import Problem


def why_not(game: Game, state: State, seat: int) -> Phrase | None:
    """After the deal a player may leave only while the game waits for another who left, and only once."""
    if game.host is None:
        return phrase("Only a tournament's game keeps a seat.")
    if state.is_over or not state.players[seat].ready or state.players[seat].forfeit:
        return phrase("Only a player who is ready, and waits for the others, may leave.")
    if state.deals and (game.held_seats >> seat & 1 or not game.left_seats & game.awaited & ~(1 << seat)):
        return phrase("The cards are dealt, so the game goes on if you leave.")
    return None


def leave(player: User, game_id: UUID) -> None:
    with writer.locked(game_id) as locked:
        game, seat = locked.game, own_seat(locked, player)
        if game.has_left(seat):
            return
        if reason := why_not(game, locked.state, seat):
            raise Problem(409, "not_waiting", reason)
        game.left_seats |= 1 << seat
        game.save(update_fields=["left_seats"])


def come_back(player: User, game_id: UUID) -> None:
    with writer.locked(game_id) as locked:
        game, seat = locked.game, own_seat(locked, player)
        if game.has_left(seat):
            hold_turn(locked)
            game.left_seats &= ~(1 << seat)
            game.save(update_fields=["left_seats"])
