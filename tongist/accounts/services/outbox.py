"""Queues mail in the caller's transaction. Only `delivery` talks to the mail server."""

import uuid
from collections.abc import Iterable
from datetime import datetime

from django.conf import settings
from django.utils import timezone

from tongist.accounts.models import Mail, User
from tongist.core.background import nudge
from tongist.core.db import write_transaction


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
    if wanted:
        with write_transaction():
            Mail.objects.bulk_create(wanted, batch_size=500, ignore_conflicts=True)
            nudge("accounts.send_mail")
    return len(wanted)
