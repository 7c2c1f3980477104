"""Tells whether visitors may still share a drawing of a season's tables."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from django.db.models import OuterRef, Subquery

from tongist.accounts.models import User
from tongist.core.serving.shared_answers import Stamp
from tournaments.models import JournalEntry, Season, Tournament
from tournaments.services.base import reading


def public_season_stamps(ids: Collection[UUID]) -> dict[UUID, Stamp]:
    """As `feeds.public_stamps`. Only a finished tournament counts for a season."""
    journal = JournalEntry.objects.filter(league=OuterRef("league")).values("id")[:1]
    public = Season.objects.filter(id__in=ids, league__is_public=True).order_by()
    if not (done := dict(public.values_list("id", Subquery(journal)))):
        return {}
    finished = Tournament.objects.filter(division__season__in=done, status=Tournament.Status.FINISHED)
    rows = list(finished.order_by().values_list("division__season", "id", "head__seq"))
    renames = reading.renames([id_ for _, id_, _ in rows])
    news: dict[UUID, set[object]] = defaultdict(set)
    for season, id_, seq in rows:
        news[season].add((id_, seq, renames.get(id_)))
    erased = User.objects.filter(erased_at__isnull=False).count()
    return {id_: Stamp((last, erased), news[id_]) for id_, last in done.items()}
