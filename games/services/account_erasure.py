"""An account that is being erased leaves its open games. Their events hold its id alone, and stay."""

from games.engine.commands import Resign
from games.models import Seat
from games.services import officiating
from games.store import writer
from tongist.accounts.models import User
from tongist.accounts.services import erasure


def leave(actor: User, account: User) -> None:
    """It never refuses, or a stranger could prevent an erasure by starting a friendly game."""
    seats = Seat.objects.filter(player=account, forfeit="", game__ended_at=None).order_by("game_id")
    for game_id, host, seat in seats.values_list("game_id", "game__host", "number"):
        if host:
            officiating.remove_players(game_id, actor, [account.id])
            continue
        with writer.locked(game_id) as locked:
            if not (locked.state.is_over or locked.state.players[seat].forfeit):
                locked.apply(Resign(seat))


PART = erasure.Part(leave)
