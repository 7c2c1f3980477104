"""Who may look at a game. Games know no tournaments, so whoever hosts games answers for them here."""

from collections.abc import Iterable
from typing import Protocol
from uuid import UUID

from django.db.models import Q, QuerySet

from games.models import Game, Seat
from games.store import NoSuchGame
from tongist.accounts.models import User


class Hosts(Protocol):
    def may_watch(self, user: User | None, host: UUID) -> bool: ...

    def staffed_by(self, user: User) -> Iterable[UUID]:
        """The hosts whose games `user` may open in the admin."""


_hosts: Hosts


def register_hosts(hosts: Hosts) -> None:
    global _hosts
    _hosts = hosts


def may_watch(user: User | None, game: Game) -> bool:
    return (
        game.host is None
        or (user is not None and Seat.objects.filter(game=game, player=user).exists())
        or _hosts.may_watch(user, game.host)
    )


def watched_game(user: User | None, game_id: UUID) -> Game:
    """The game, or the same 404 whether it is missing or private."""
    game = Game.objects.filter(id=game_id).first()
    if game is None or not may_watch(user, game):
        raise NoSuchGame
    return game


def staffed_games(user: User) -> QuerySet[Game]:
    """Friendly games have no staff, so superusers look after them."""
    staffed = Q(host__in=_hosts.staffed_by(user))
    return Game.objects.filter(staffed | Q(host=None) if user.is_superuser else staffed)
