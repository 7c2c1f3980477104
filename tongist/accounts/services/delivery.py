"""Sends the outbox, outside any transaction and from one worker slot at a time."""

import logging
from contextlib import suppress
from datetime import timedelta
from email.utils import parseaddr
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.utils import timezone

from tongist.accounts.models import MAIL_SWITCHES, Mail
from tongist.accounts.services import subscriptions
from tongist.accounts.services.outbox import mail_is_set_up
from tongist.core.background import enqueue
from tongist.core.db.transactions import sole_worker, write_transaction

logger = logging.getLogger(__name__)

MAILS_A_CONNECTION = 50
FIRST_WAIT = timedelta(seconds=30)
# The wait doubles each time, so the last attempt comes about 17 hours after the first.
MOST_ATTEMPTS = 12
# Longer than any turn or time to sit down, so that a key outlives what it reminds of.
KEPT_FOR = timedelta(days=60)


def send_due() -> None:
    due = Mail.objects.filter(due_at__lte=timezone.now()).select_related("user").order_by("due_at", "id")
    if not mail_is_set_up() or not due.exists():
        return
    with sole_worker("mail") as alone:
        if not alone:
            return
        _send([mail for mail in due[:MAILS_A_CONNECTION] if _still_wanted(mail)])
    with write_transaction():
        Mail.objects.filter(due_at=None, created_at__lt=timezone.now() - KEPT_FOR).delete()
    if due.exists():
        enqueue("accounts.send_mail")


def _still_wanted(mail: Mail) -> bool:
    if not mail.user.takes_mail(mail.kind):
        _close(mail, "The account no longer takes this mail.")
    elif mail.useless_at and mail.useless_at <= timezone.now():
        _close(mail, f"Too late to be of use. {mail.error}".strip())
    return mail.due_at is not None


def _send(unsent: list[Mail]) -> None:
    if not unsent:
        return
    server = EmailBackend(**settings.MAIL_SERVER)
    try:
        server.open()
        while unsent:
            _send_one(server, unsent[0])
            del unsent[0]
    except OSError as error:
        logger.warning("The mail server failed, and mail will be tried again: %s", error)
        with write_transaction():
            for mail in unsent:
                _put_off(mail, error)
    finally:
        with suppress(OSError):
            server.close()


def _send_one(server: EmailBackend, mail: Mail) -> None:
    """Raises only if the fault is the server's. One bad message must not keep the rest waiting."""
    try:
        server.send_messages([_message(mail)])
    except SMTPRecipientsRefused as error:
        _put_off(mail, error, for_good=all(code >= 500 for code, _ in error.recipients.values()))
    except SMTPDataError as error:
        _put_off(mail, error, for_good=error.smtp_code >= 500)
    except ValueError as error:
        _put_off(mail, error, for_good=True)
    else:
        mail.sent_at = timezone.now()
        _close(mail, "")


def _message(mail: Mail) -> EmailMessage:
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2].encode("idna").decode()
    # The same id on every attempt lets a mailbox drop a message that a crash made us send twice.
    headers = {"Message-ID": f"<{mail.id}.{mail.created_at.timestamp()}@{domain}>"}
    headers["Auto-Submitted"] = "auto-generated"
    body = mail.body
    if mail.kind in MAIL_SWITCHES:
        link = subscriptions.unsubscribe_link(mail.user, mail.kind)
        body += f"\n\n-- \nTo stop mail about {subscriptions.topic(mail.kind)}:\n{link}\n"
        headers |= {"List-Unsubscribe": f"<{link}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    # Mail programs would decode a subject that looks like an encoded word, line breaks and all.
    subject = mail.subject.replace("=?", "=\N{ZERO WIDTH SPACE}?")
    return EmailMessage(subject, body, to=[mail.user.email], headers=headers)


def _put_off(mail: Mail, error: Exception, for_good: bool = False) -> None:
    cause = ascii(error)[:300]
    mail.failures += 1
    if for_good or mail.failures >= MOST_ATTEMPTS:
        logger.warning("Gave up on mail %s: %s", mail.id, type(error).__name__)
        _close(mail, f"Given up: {cause}")
    else:
        mail.due_at, mail.error = timezone.now() + FIRST_WAIT * 2 ** (mail.failures - 1), cause
        _save(mail)


def _close(mail: Mail, error: str) -> None:
    mail.due_at, mail.body, mail.error = None, "", error
    _save(mail)


def _save(mail: Mail) -> None:
    """An update, so that a mail that was deleted meanwhile stays deleted."""
    values = {name: getattr(mail, name) for name in ("due_at", "body", "error", "failures", "sent_at")}
    with write_transaction():
        Mail.objects.filter(id=mail.id).update(**values)
