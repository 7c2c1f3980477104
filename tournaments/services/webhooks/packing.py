"""Works out what a webhook is sent next, and takes its lease."""

import logging
import time
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from tongist.core import languages
from tongist.core.db.faults import is_outage
from tongist.core.db.transactions import read_snapshot, write_transaction
from tournaments.models import Delivery, Webhook
from tournaments.services.webhooks import chat_style, cursors, json_style, posting
from tournaments.services.webhooks.parcels import UNWRITTEN, Parcel

logger = logging.getLogger(__name__)

# A load begins attempts for this long. Its lease outlasts the last of them.
LOAD_SECONDS = 3.0
LEASE = timedelta(seconds=LOAD_SECONDS + posting.PATIENCE_SECONDS + posting.BODY_SECONDS + 1)
TOURNAMENTS_A_LOAD = 20


class Load(NamedTuple):
    webhook: Webhook  # as it was read, but with the `turn` that is this load's
    parcels: list[Parcel]
    until: float  # by the monotonic clock
    is_broken: bool = False  # the next message could not be written

    @property
    def is_all(self) -> bool:
        """Whether it holds all that was waiting, which saves another look and its commit."""
        passed = sum(not parcel.delivery for parcel in self.parcels)
        is_full = passed >= TOURNAMENTS_A_LOAD or len(self.parcels) >= json_style.LINES_A_LOAD
        return not (is_full or self.webhook.is_chat) and all(parcel.reaches for parcel in self.parcels)

    @property
    def messages(self) -> list[tuple[str, bytes]]:
        return [(str(parcel.delivery.id), parcel.body) for parcel in self.parcels if parcel.delivery]


def take(webhook_id: UUID) -> Load | None:
    """None if there is nothing to do, or another worker has it. Give a load to `settling.settle`."""
    now, is_broken = timezone.now(), False
    with read_snapshot():
        webhook = Webhook.objects.filter(id=webhook_id).exclude(busy_until__gt=now).first()
        if webhook is None:
            return None
        asked = webhook.deliveries.filter(asked=True).last()
        if not asked and (not webhook.active or (webhook.retry_at and webhook.retry_at > now)):
            return None
        try:
            with languages.override(webhook.language):
                parcels = [_asked_for(asked)] if asked else _next(webhook)
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("Could not write the next message of webhook %s", webhook.id)
            unwritten = asked or Delivery(id=webhook.id, webhook=webhook, kind=UNWRITTEN)
            parcels, is_broken = [Parcel(unwritten, b"", None)], True
    if not (parcels or webhook.busy_until or webhook.retry_at):
        return None
    unchanged = Webhook.objects.filter(
        id=webhook.id, turn=webhook.turn, url=webhook.url, off_reason=webhook.off_reason
    )
    with write_transaction():
        load = Load(webhook, parcels, time.monotonic() + LOAD_SECONDS, is_broken)
        webhook.turn += 1
        if load.messages:
            return load if unchanged.update(turn=webhook.turn, busy_until=timezone.now() + LEASE) else None
        # With nothing to send, one commit is enough.
        is_done = load.is_all or not parcels
        if unchanged.update(turn=webhook.turn, busy_until=None if is_done else now):
            cursors.save(webhook, [parcel.reaches for parcel in parcels if parcel.reaches])
            if is_done and webhook.retry_at:
                Webhook.objects.filter(id=webhook.id).update(failures=0, failing_since=None, retry_at=None)
    return None


def _asked_for(delivery: Delivery) -> Parcel:
    return Parcel(delivery, (chat_style if delivery.webhook.is_chat else json_style).body_of(delivery), None)


def _next(webhook: Webhook) -> list[Parcel]:
    """A chat gets one message at a time, to keep to its rate."""
    most = 1 if webhook.is_chat else json_style.LINES_A_LOAD
    parcels: list[Parcel] = []
    for parcel in _waiting(webhook):
        parcels.append(parcel)
        if parcel.delivery and not (most := most - 1):
            break
    # An owner may have got the first through with Send again, which moves no cursor.
    for index, first in [(index, one.delivery) for index, one in enumerate(parcels) if one.delivery][:1]:
        same = Delivery.objects.filter(id=first.id, last_seq=first.last_seq)
        if same.filter(status=Delivery.Status.DELIVERED).exists():
            parcels[index] = parcels[index]._replace(delivery=None)
    return parcels


def _waiting(webhook: Webhook) -> Iterator[Parcel]:
    was_at_work = webhook.busy_until or webhook.retry_at
    for at in cursors.behind(webhook, None if was_at_work else cursors.stirring(), TOURNAMENTS_A_LOAD):
        yield from (chat_style if webhook.is_chat else json_style).parcels(webhook, at)
