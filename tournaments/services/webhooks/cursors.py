"""How far each webhook has got in each of its league's tournaments, and which have more to send."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from tongist.core.db import bulk
from tournaments.models import Announcement, LogHead, Tournament, Webhook, WebhookCursor

# A line's time is taken before its commit. Any that commits later than this is left to a full look.
LATELY = timedelta(minutes=10)
_STORED = ["tournament", "seq", "standings_due", "announcements", "announced"]


class Position(NamedTuple):
    tournament: UUID
    seq: int = 0
    standings_due: bool = False
    announcements: tuple[str, ...] = ()


def skip_to_the_present(webhook: Webhook) -> None:
    """A tournament that is made later has no cursor, and so is sent from its first line."""
    made: dict[UUID, list[str]] = defaultdict(list)
    if webhook.is_chat:
        rows = Announcement.objects.filter(tournament__league=webhook.league_id)
        for tournament, id_ in rows.values_list("tournament", "id"):
            made[tournament].append(id_.hex)
    heads = LogHead.objects.filter(tournament__league=webhook.league_id).values_list("tournament", "seq")
    webhook.cursors.all().delete()
    present = [(webhook.id, id_, seq, False, made[id_], len(made[id_])) for id_, seq in heads]
    bulk.insert(WebhookCursor, ["webhook", *_STORED], present)


def stirring() -> set[UUID]:
    """The tournaments that have had news lately. Looking at these alone keeps a sweep cheap."""
    since = timezone.now() - LATELY
    lines = LogHead.objects.filter(at__gt=since).values_list("tournament", flat=True)
    made = Announcement.objects.filter(created_at__gt=since).order_by().values_list("tournament", flat=True)
    return set(lines.union(made))


def webhooks_behind(webhooks: QuerySet[Webhook], among: Collection[UUID] | None) -> set[UUID]:
    return set(_behind(webhooks, among).values_list("hook", flat=True))


def behind(webhook: Webhook, among: Collection[UUID] | None, most: int) -> list[Position]:
    """The longest quiet come first, so a busy tournament cannot hold them up."""
    rows = _behind(Webhook.objects.filter(id=webhook.id), among).order_by("head__at")
    ids = list(rows.values_list("id", flat=True)[:most])
    stored = {
        row.tournament_id: Position(row.tournament_id, row.seq, row.standings_due, tuple(row.announcements))
        for row in webhook.cursors.filter(tournament__in=ids)
    }
    return [stored.get(id_, Position(id_)) for id_ in ids]


def save(webhook: Webhook, reached: Iterable[Position]) -> None:
    """The last position in each tournament counts."""
    rows = [
        WebhookCursor(
            webhook=webhook,
            tournament_id=at.tournament,
            seq=at.seq,
            standings_due=at.standings_due,
            announcements=at.announcements,
            announced=len(at.announcements),
        )
        for at in {at.tournament: at for at in reached}.values()
    ]
    WebhookCursor.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["webhook", "tournament"], update_fields=_STORED[1:]
    )


def _behind(webhooks: QuerySet[Webhook], among: Collection[UUID] | None) -> QuerySet[Any]:
    """A row for each tournament and webhook."""
    tournaments = Tournament.objects.all() if among is None else Tournament.objects.filter(id__in=among)
    cursor = WebhookCursor.objects.filter(webhook=OuterRef("hook"), tournament=OuterRef("id"))
    made = Announcement.objects.filter(tournament=OuterRef("id")).order_by().values("tournament")
    return (
        tournaments.order_by()
        .annotate(hook=F("league__webhooks"), style=F("league__webhooks__style"))
        .filter(hook__in=webhooks.values("id"))
        .alias(
            sent=Coalesce(Subquery(cursor.values("seq")), 0),
            standings_due=Subquery(cursor.values("standings_due")),
            announced=Coalesce(Subquery(cursor.values("announced")), 0),
            made=Subquery(made.annotate(count=Count("*")).values("count")),
        )
        .filter(
            Q(head__seq__gt=F("sent"))
            | ~Q(style=Webhook.Style.JSON) & (Q(standings_due=True) | Q(made__gt=F("announced")))
        )
    )
