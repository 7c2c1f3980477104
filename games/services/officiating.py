"""What a game's host may do to it. The host has checked who is acting, and keeps the reason.

A game that has already ended, or is already as asked, is left as it is: a player may have got there first.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.utils.translation import gettext as _

from games.engine import commands
from games.engine.legality import Refusal
from games.engine.rules import LIMITS
from games.engine.state import Status
from games.services import clocks
from games.store import writer
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem

MOST_ADDED_SECONDS = LIMITS["turn_seconds"][1]


def pause(game_id: UUID, official: User) -> None:
    with _settled(game_id) as locked:
        if locked.state.status in (Status.WAITING, Status.PLAYING):
            clocks.credit_waiting_move(locked)
            locked.apply(commands.Pause(str(official.id)))


def resume(game_id: UUID, official: User) -> None:
    with _settled(game_id) as locked:
        if locked.state.status is Status.PAUSED:
            locked.apply(commands.Resume(str(official.id)))


def add_time(game_id: UUID, official: User, seconds: int) -> None:
    if not 1 <= seconds <= MOST_ADDED_SECONDS:
        raise Invalid(
            "seconds",
            _("Give a whole number from 1 to {most}.").format(most=MOST_ADDED_SECONDS),
        )
    with _settled(game_id) as locked:
        try:
            locked.apply(commands.AddTime(str(official.id), seconds))
        except Refusal as refusal:
            raise Problem(409, refusal.code.value, refusal.detail) from None


def remove_players(game_id: UUID, official: User, accounts: Collection[UUID]) -> None:
    """Their seats forfeit, and the others finish."""
    leaving = {str(account) for account in accounts}
    with _settled(game_id) as locked:
        players = enumerate(locked.state.players)
        seats = tuple(seat for seat, player in players if player.account in leaving and not player.forfeit)
        if seats and not locked.state.is_over:
            locked.apply(commands.RemoveSeats(str(official.id), seats))


def abort(game_id: UUID, official: User) -> None:
    with writer.locked(game_id) as locked:
        if not locked.state.is_over:
            locked.apply(commands.Abort(str(official.id)))


def abort_if_undealt(game_id: UUID, official: User) -> bool:
    with writer.locked(game_id) as locked:
        if locked.state.deals or locked.state.is_over:
            return False
        locked.apply(commands.Abort(str(official.id)))
        return True


@contextmanager
def _settled(game_id: UUID) -> Iterator[writer.LockedGame]:
    """The game, once it has had any pending score and lost time."""
    with writer.locked(game_id) as locked:
        if locked.state.status is Status.SCORING:
            locked.apply(commands.ScoreRound())
        clocks.credit_outages(locked)
        yield locked
