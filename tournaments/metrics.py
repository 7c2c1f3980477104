"""What `/metrics` tells of tournaments."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Max
from prometheus_client import Counter

from tongist.monitoring import metrics
from tournaments.services.play import progress
from tournaments.services.webhooks import settling
from tournaments.services.webhooks.answers import Answer, Error

_attempts = Counter(
    "tongist_webhook_attempts", "Attempts to post to a webhook.", ["outcome"], registry=metrics.registry
)
_by_error = {error: _attempts.labels(error or "delivered") for error in (None, *Error)}


def register() -> None:
    metrics.backlogs["tournaments"] = _overdue
    settling.attempted.connect(_count_attempts)


def _count_attempts(answers: Iterable[Answer], **kwargs: Any) -> None:
    for answer in answers:
        _by_error[answer.error].inc()


def _overdue(before: datetime) -> Iterable[datetime]:
    """Only a table's time or its game's end leaves work for a worker. An official's action does its own."""
    tables = progress._due_tables().order_by().annotate(played_at=Max("games__game__ended_at"))
    waiting: dict[UUID, datetime] = {}
    for tournament_id, *moments in tables.values_list("tournament_id", "starts_at", "played_at"):
        since = max(filter(None, moments), default=before)
        if since < waiting.get(tournament_id, before):
            waiting[tournament_id] = since
    return waiting.values()
