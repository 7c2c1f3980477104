"""Remembers which forms were sent, so that a double click does its work once on any number of processes."""

from datetime import timedelta

from django.utils import timezone

from tongist.core.db.transactions import write_transaction
from tongist.core.models import Submission

REMEMBERED_FOR = timedelta(minutes=10)


def claim(key: str) -> Submission | None:
    """None if the work is the caller's to do, and otherwise the sending that came first."""
    now = timezone.now()
    with write_transaction():
        Submission.objects.filter(expires_at__lte=now).delete()
    with write_transaction():
        first, is_new = Submission.objects.get_or_create(
            key=key, defaults={"expires_at": now + REMEMBERED_FOR}
        )
    return None if is_new else first


def finish(key: str, led_to: str) -> None:
    with write_transaction():
        Submission.objects.filter(key=key).update(led_to=led_to)


def release(key: str) -> None:
    """The form may be sent again."""
    with write_transaction():
        Submission.objects.filter(key=key).delete()
