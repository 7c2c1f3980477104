"""What became of one attempt, and how that is put to an owner."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from enum import StrEnum
from typing import NamedTuple

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from tournaments.models import Delivery
from tournaments.services.webhooks import guard

LONGEST_WAIT_SECONDS = 24 * 3600


class Error(StrEnum):
    NOT_PUBLIC = "not_public"
    UNRESOLVED = "unresolved"
    UNREACHABLE = "unreachable"
    TLS = "tls"
    TIMEOUT = "timeout"
    BAD_ANSWER = "bad_answer"
    REDIRECT = "redirect"
    REFUSED = "refused"
    RATE_LIMITED = "rate_limited"
    INTERNAL = "internal"


class Answer(NamedTuple):
    error: Error | None
    http_status: int | None = None
    wait: float = 0  # the seconds for which the receiver wants nothing more


def read(status: int, headers: Mapping[str, str], body: bytes) -> Answer:
    """`headers` has its names in lower case."""
    spent = headers.get("x-ratelimit-remaining") == "0"
    wait = _seconds(headers.get("x-ratelimit-reset-after")) if spent else 0
    if 200 <= status < 300:
        return Answer(None, status, wait)
    wait = max(wait, _retry_after(headers.get("retry-after", "")))
    if status == 429:
        with suppress(ValueError, RecursionError):  # Discord's body is more exact than its header.
            wait = max(wait, _seconds(msgspec.json.decode(body, type=_Limited).retry_after))
        return Answer(Error.RATE_LIMITED, status, wait)
    return Answer(Error.REDIRECT if 300 <= status < 400 else Error.REFUSED, status, wait)


def in_words(delivery: Delivery) -> str:
    """Blank if nothing went wrong."""
    return {
        Error.NOT_PUBLIC.value: guard.why_private(),
        Error.UNRESOLVED.value: _("The host's name could not be found."),
        Error.UNREACHABLE.value: _("The receiver could not be reached."),
        Error.TLS.value: _("No secure connection could be made. Check the receiver's certificate."),
        Error.TIMEOUT.value: _("The receiver did not answer in time."),
        Error.BAD_ANSWER.value: _("The receiver hung up, or its answer could not be read."),
        Error.REDIRECT.value: _("The receiver points to another address. Give the webhook that one."),
        Error.REFUSED.value: _("The receiver answered with error {status}.").format(
            status=delivery.http_status
        ),
        Error.RATE_LIMITED.value: _("The receiver asked for a pause. It will be tried again."),
        Error.INTERNAL.value: _("This server could not write the message. Tell its operator."),
    }.get(delivery.error, "")


class _Limited(msgspec.Struct):
    retry_after: float


def _retry_after(value: str) -> float:
    try:
        at = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return _seconds(value)
    return _seconds((at.replace(tzinfo=at.tzinfo or UTC) - timezone.now()).total_seconds())


def _seconds(value: str | float | None) -> float:
    try:
        seconds = float(value or 0)
    except ValueError:
        return 0
    return 0 if math.isnan(seconds) else min(max(seconds, 0), LONGEST_WAIT_SECONDS)
