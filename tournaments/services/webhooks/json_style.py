"""The `json` style: one delivery for each line of a log."""

from collections.abc import Iterator
from typing import Any

import msgspec

from tournaments.models import Delivery, LogLine, Webhook
from tournaments.services.webhooks.cursors import Position
from tournaments.services.webhooks.parcels import TEST, Parcel, delivery_of, passing

LINES_A_LOAD = 200
# Many receivers refuse a body of over 100 kB, and would then never get past a big round's seating.
LONGEST_LINE = 64_000


def parcels(webhook: Webhook, at: Position) -> Iterator[Parcel]:
    rows = LogLine.objects.filter(tournament=at.tournament, seq__gt=at.seq)
    # Read first, or a line that came between the two queries would be passed unsent.
    last = rows.values_list("seq", flat=True).last() or at.seq
    wanted = rows.filter(type__in=webhook.kinds) if webhook.kinds else rows
    found = list(wanted.filter(seq__lte=last)[:LINES_A_LOAD])
    for row in found:
        delivery = delivery_of(webhook, row.type, row.hash, tournament_id=at.tournament, seq=row.seq)
        yield Parcel(delivery, _of_line(row), at._replace(seq=row.seq))
    if len(found) < LINES_A_LOAD:
        yield passing(at._replace(seq=last))


def body_of(delivery: Delivery) -> bytes:
    if delivery.kind == TEST:
        return _body(TEST, delivery.at, {"league": delivery.webhook.league_id})
    return _of_line(LogLine.objects.get(tournament=delivery.tournament_id, seq=delivery.seq or 0))


def _of_line(row: LogLine) -> bytes:
    logged = msgspec.json.decode(row.text, type=dict[str, msgspec.Raw])
    # The line's own fields stand apart, since some lines have a `seq` and a `hash` of their own.
    line = logged["data"] if len(row.text) <= LONGEST_LINE else None
    data = {"tournament": row.tournament_id, "seq": row.seq, "hash": row.hash, "line": line}
    return _body(row.type, logged["at"], data)


def _body(type_: str, at: object, data: dict[str, Any]) -> bytes:
    return msgspec.json.encode({"type": type_, "timestamp": at, "data": data})
