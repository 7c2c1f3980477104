"""The transport that queues notices as mail. Only `delivery` talks to the mail server."""

import uuid
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.conf import settings
from django.utils import timezone

from tongist.accounts.models import Mail
from tongist.accounts.services.notices import Notice, Told
from tongist.core import languages
from tongist.core.background import enqueue
from tongist.core.db.transactions import write_transaction

BATCH = 500


def mail_is_set_up() -> bool:
    return bool(settings.MAIL_SERVER)


class MailTransport:
    carries_secrets = True  # The address is how an account is taken back.

    def is_set_up(self) -> bool:
        return mail_is_set_up()

    def queue(self, notices: Sequence[Notice]) -> int:
        wanted = [_mail(notice) for notice in notices if notice.user.takes_mail(notice.kind, notice.to)]
        for start in range(0, len(wanted), BATCH):
            batch = wanted[start : start + BATCH]
            # Sweeps emit the same notices again and again, which should cost no write.
            known = set(
                Mail.objects.filter(key__in={mail.key for mail in batch}).values_list("key", "user_id")
            )
            if new := [mail for mail in batch if (mail.key, mail.user_id) not in known]:
                with write_transaction():
                    Mail.objects.bulk_create(new, ignore_conflicts=True)
                    enqueue("accounts.send_mail")
        return len(wanted)

    def told_since(self, kind: str, since: datetime) -> Iterable[Told]:
        lately = Mail.objects.filter(kind=kind, created_at__gte=since)
        return map(Told._make, lately.values_list("key", "user", "created_at"))


def _mail(notice: Notice) -> Mail:
    language = notice.user.mail_language
    with languages.override(language):
        subject, body = str(notice.subject), str(notice.body)
    return Mail(
        user=notice.user,
        # A way into the account must not follow a change of address while it waits.
        address=notice.to or (notice.user.email if notice.secret else ""),
        kind=notice.kind,
        key=notice.key or uuid.uuid4().hex,
        subject=" ".join(subject.split()),  # A line break would start a header of its own.
        body=f"{body}\n\n{notice.link}" if notice.link else body,
        language=language,
        due_at=timezone.now(),
        useless_at=notice.until,
    )
