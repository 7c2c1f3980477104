"""What a game's host may do to it. The host has checked who is acting, and keeps the reason.

A game that has already ended, or is already as asked, is left as it is: a player may have got there first.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from uuid import UUID

from games.engine import commands
from games.engine.legality import Refusal
from games.engine.rules import LIMITS
from games.engine.state import Status
from games.services import clocks
from games.store import writer
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem

_, MOST_ADDED_SECONDS = LIMITS["turn_seconds"]


def pause(game_id: UUID, official: User) -> None:
    with _settled(game_id) as table:
        if table.state.status in (Status.WAITING, Status.PLAYING):
            table.apply(commands.Pause(str(official.id)))


def resume(game_id: UUID, official: User) -> None:
    with _settled(game_id) as table:
        if table.state.status is Status.PAUSED:
            table.apply(commands.Resume(str(official.id)))


def add_time(game_id: UUID, official: User, seconds: int) -> None:
    if not 1 <= seconds <= MOST_ADDED_SECONDS:
        raise Invalid("seconds", f"Give a whole number from 1 to {MOST_ADDED_SECONDS}.")
    with _settled(game_id) as table:
        try:
            table.apply(commands.AddTime(str(official.id), seconds))
        except Refusal as refusal:
            raise Problem(409, refusal.code.value, refusal.detail) from None


def remove_players(game_id: UUID, official: User, accounts: Collection[UUID]) -> None:
    """Their seats forfeit, and the others finish."""
    leaving = {str(account) for account in accounts}
    with _settled(game_id) as table:
        players = enumerate(table.state.players)
        seats = tuple(seat for seat, player in players if player.account in leaving and not player.forfeit)
        if seats and not table.state.is_over:
            table.apply(commands.RemoveSeats(str(official.id), seats))


def abort(game_id: UUID, official: User) -> None:
    with writer.locked(game_id) as table:
        if not table.state.is_over:
            table.apply(commands.Abort(str(official.id)))


def abort_if_undealt(game_id: UUID, official: User) -> bool:
    with writer.locked(game_id) as table:
        if table.state.deals or table.state.is_over:
            return False
        table.apply(commands.Abort(str(official.id)))
        return True


@contextmanager
def _settled(game_id: UUID) -> Iterator[writer.LockedGame]:
    """The game, once it has had the score and the lost time that it is owed."""
    with writer.locked(game_id) as table:
        if table.state.status is Status.SCORING:
            table.apply(commands.ScoreRound())
        clocks.credit_outages(table)
        yield table
