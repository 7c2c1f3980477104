"""Friendly games, which count against whoever made them and never against those whom they seat."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from games.engine.commands import Resign
from games.engine.state import State
from games.models import Game
from games.services.creation import create_friendly
from games.services.house_bots import USUAL_LEVEL
from games.services.moves import own_seat
from games.store import writer
from tongist.accounts.models import User
from tongist.core.db.transactions import write_transaction
from tongist.core.models import QuotaItem
from tongist.core.problems import Problem

MOST_OPEN = 1000
MOST_OPEN_FOR_AN_ORGANISER = 10_000
# House bots play on the workers that score and time everyone else's games.
MOST_OPEN_WITH_BOTS = 25


def open_friendly(
    creator: User,
    names: Sequence[str],
    options: Mapping[str, Any],
    bots: int = 0,
    partner: str | None = None,
    level: str = USUAL_LEVEL,
) -> Game:
    with write_transaction():
        # One at a time for each creator, so that racing requests cannot all take the last place.
        User.objects.select_for_update(no_key=True).get(pk=creator.pk)
        held = QuotaItem.objects.filter(holder=creator.pk)
        its_game = Game.objects.filter(id=OuterRef("subject"), ended_at=None)
        held.filter(~Exists(its_game)).delete()
        most = MOST_OPEN_FOR_AN_ORGANISER if creator.is_organiser else MOST_OPEN
        if held.count() >= most:
            detail = _("You have made {most} games that are not over, which is the limit. Finish one first.")
            raise Problem(409, "too_many_games", detail.format(most=most))
        game = create_friendly(creator, names, options, bots, partner, level)
        # Asked of the game itself, because a house bot can also be seated by its name.
        if game.house_seats and not creator.is_organiser:
            with_bots = held.filter(Exists(its_game.filter(house_seats__gt=0)))
            if with_bots.count() >= MOST_OPEN_WITH_BOTS:
                detail = _(
                    "You have made {most} games with house bots that are not over, which is the limit. "
                    "Finish one first."
                )
                raise Problem(409, "too_many_games", detail.format(most=MOST_OPEN_WITH_BOTS))
        QuotaItem.objects.create(subject=game.id, holder=creator.pk)
    return game


def decline(player: User, game_id: UUID) -> State:
    """Resigns before the deal, which calls the game off. Unlike `resign`, it forfeits no game in play."""
    with writer.locked(game_id) as locked:
        seat, state = own_seat(locked, player), locked.state
        if not state.friendly:
            raise Problem(409, "cannot_decline", _("This is a tournament's game. Resign it, or withdraw."))
        if state.deals:
            raise Problem(
                409, "cannot_decline", _("The cards have been dealt, so it is too late to decline.")
            )
        if not state.is_over:
            locked.apply(Resign(seat))
        return locked.state
