"""Queues mail in the caller's transaction. Only `delivery` talks to the mail server."""

import uuid
from collections.abc import Iterable
from datetime import datetime

from django.conf import settings
from django.utils import timezone

from tongist.accounts.models import Mail, User
from tongist.core.background import nudge
from tongist.core.db import write_transaction

BATCH = 500


def mail_is_set_up() -> bool:
    return bool(settings.MAIL_SERVER)


def queue_mail(
    user: User, subject: str, body: str, *, kind: str, key: str | None = None, until: datetime | None = None
) -> bool:
    """False if mail is not set up, or the account takes none of this kind. See `letter`."""
    return queue_letters([letter(user, subject, body, kind=kind, key=key, until=until)]) == 1


def letter(
    user: User, subject: str, body: str, *, kind: str, key: str | None = None, until: datetime | None = None
) -> Mail:
    """An account gets one letter for each `key`. One that cannot be sent before `until` is dropped."""
    return Mail(
        user=user,
        kind=kind,
        key=key or uuid.uuid4().hex,
        subject=" ".join(subject.split()),  # A line break would start a header of its own.
        body=body,
        due_at=timezone.now(),
        useless_at=until,
    )


def queue_letters(letters: Iterable[Mail]) -> int:
    """Returns how many of them are wanted, whether queued now or before."""
    wanted = [mail for mail in letters if mail.user.takes_mail(mail.kind)] if mail_is_set_up() else []
    for start in range(0, len(wanted), BATCH):
        batch = wanted[start : start + BATCH]
        # Sweeps offer the same letters again and again, which should cost no write.
        known = set(Mail.objects.filter(key__in={mail.key for mail in batch}).values_list("key", "user_id"))
        if new := [mail for mail in batch if (mail.key, mail.user_id) not in known]:
            with write_transaction():
                Mail.objects.bulk_create(new, ignore_conflicts=True)
                nudge("accounts.send_mail")
    return len(wanted)
