"""A league's stored ratings against a replay of its games."""

from collections.abc import Iterator
from math import isclose
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from tournaments.models import League, Rating, RatingChange
from tournaments.services.leagues import ratings


def faults(league: League) -> Iterator[str]:
    """Stops at the first game that differs, since every later one follows from it."""
    pending_since = ratings.pending_since(league)
    changes = RatingChange.objects.filter(rating__league=league)
    replayed: dict[UUID, Rating] = {}
    count = 0
    for game_id, at, rated in ratings.rate_games(league, replayed):
        if pending_since and at >= pending_since:
            return
        kept = {
            change.rating.player_id: change
            for change in changes.filter(Q(game=game_id) | Q(result=game_id)).select_related("rating")
        }
        count += len(rated)
        if not all(_same(rating, kept.get(rating.player_id)) for rating in rated):
            yield _("the ratings kept after game {game_id} are not those that the games give").format(
                game_id=game_id
            )
            return
    if pending_since:
        return
    stored = {rating.player_id: rating for rating in league.ratings.all()}
    for player in sorted(stored.keys() | replayed.keys()):
        if not _same(replayed.get(player), stored.get(player)):
            yield _("the rating of account {player} is not the one that the games give").format(player=player)
    if changes.count() != count:
        yield _("its ratings take in games that do not count")


def _same(due: Rating | None, found: Rating | RatingChange | None) -> bool:
    if due is None or found is None:
        return False
    return all(isclose(getattr(due, name), getattr(found, name)) for name in ratings.FIGURES)
