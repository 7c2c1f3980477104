"""What is ready to be sent."""

from typing import Any, NamedTuple
from uuid import uuid5

from tournaments.models import Delivery, Webhook
from tournaments.services.webhooks.cursors import Position

TEST = "test"
UNWRITTEN = "unwritten"  # The kind of the delivery that tells an owner of a fault in this server.


class Parcel(NamedTuple):
    delivery: Delivery | None  # None where the cursor only passes what the webhook does not want
    body: bytes
    reaches: Position | None  # None for one that an owner asked for


def passing(reaches: Position) -> Parcel:
    return Parcel(None, b"", reaches)


def delivery_of(webhook: Webhook, kind: str, source: str, **fields: Any) -> Delivery:
    """`source` is a line's hash or an announcement's id, so the id is the same at every attempt.

    After a restore, another line may take a `seq` that has been sent. Its hash gives it an id of its own.
    """
    return Delivery(id=uuid5(webhook.id, f"{kind}:{source}"), webhook=webhook, kind=kind, **fields)
