"""What `/metrics` tells of tournaments."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from django.db.models import Max

from tongist.monitoring import metrics
from tournaments.services.play import progress


def register() -> None:
    metrics.backlogs["tournaments"] = _overdue


def _overdue(before: datetime) -> Iterable[datetime]:
    """Only a table's time or its game's end leaves work for a worker. An official's action does its own."""
    tables = progress._due_tables().order_by().annotate(played_at=Max("games__game__ended_at"))
    waiting: dict[UUID, datetime] = {}
    for tournament_id, *moments in tables.values_list("tournament_id", "starts_at", "played_at"):
        since = max(filter(None, moments), default=before)
        if since < waiting.get(tournament_id, before):
            waiting[tournament_id] = since
    return waiting.values()
