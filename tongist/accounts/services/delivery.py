"""Sends the outbox, outside any transaction and from one worker slot at a time."""

import logging
from contextlib import suppress
from datetime import timedelta
from email.utils import parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.message import sanitize_address
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.accounts.models import MAIL_SWITCHES, Mail
from tongist.accounts.services import notices, smtp, subscriptions
from tongist.accounts.services.outbox import mail_is_set_up
from tongist.core import languages
from tongist.core.background import enqueue
from tongist.core.db.transactions import sole_worker, write_transaction

logger = logging.getLogger(__name__)

MAILS_A_CONNECTION = 50
FIRST_WAIT = timedelta(seconds=30)
# The wait doubles each time, so the last attempt comes about 17 hours after the first.
MOST_ATTEMPTS = 12
# A spent quota may take a day to be renewed, and an operator may be on holiday.
KEPT_WHEN_REFUSED = timedelta(days=14)
LONGEST_WAIT_WHEN_REFUSED = timedelta(hours=2)
# Longer than any turn or time to sit down, so that a key outlives what it reminds of.
KEPT_FOR = timedelta(days=60)
# How a mail's `error` may begin. They are stored in English.
UNWANTED = gettext_noop("The account no longer takes this mail.")
TOO_LATE = gettext_noop("Too late to be of use.")
GIVEN_UP = gettext_noop("Given up:")
DROPPED = gettext_noop("Dropped by a restore from a backup. It may have been sent before that.")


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
    if not mail.user.takes_mail(mail.kind, mail.address):
        _close(mail, UNWANTED)
    elif (mail.useless_at and mail.useless_at <= timezone.now()) or not notices.still_holds(
        mail.kind, mail.key
    ):
        _close(mail, f"{TOO_LATE} {mail.error}".strip())
    return mail.due_at is not None


def held_up() -> QuerySet[Mail]:
    """Waiting mail that the operator should know of: it was refused, or has failed for some minutes."""
    return Mail.objects.filter(Q(refusals__gt=0) | Q(failures__gt=3), due_at__isnull=False)


def error_of(mail: Mail) -> str:
    """In the reader's language, but for what the mail server said."""
    for opening in (UNWANTED, TOO_LATE, GIVEN_UP, DROPPED):
        if mail.error.startswith(opening):
            return _(opening) + mail.error.removeprefix(opening)
    return mail.error


def try_again_now(mail: QuerySet[Mail]) -> int:
    with write_transaction():
        enqueue("accounts.send_mail")
        return mail.exclude(due_at=None).update(due_at=timezone.now())


def _send(unsent: list[Mail]) -> None:
    at_first = len(unsent)
    while unsent:
        server = smtp.Server(**settings.MAIL_SERVER)
        try:
            _check_sender()
            server.open()
        except (OSError, ValueError) as error:
            logger.warning("The mail server failed, and mail will be tried again: %s", error)
            if len(unsent) == at_first:  # Otherwise it has just worked, and may limit connections too.
                with write_transaction():
                    for mail in unsent:
                        _put_off(mail, error)
                return
            goes_on = False
        else:
            goes_on = _send_over(server, unsent)
        finally:
            with suppress(OSError):
                server.close()
        if not goes_on:
            _rest()
            return


def _send_over(server: smtp.Server, unsent: list[Mail]) -> bool:
    """Takes from `unsent` what this connection settles. Returns whether another is worth opening.

    Servers cap the messages of one connection, and say so with any code, or by hanging up. So a failure on a
    connection that has been used counts against no mail, and that mail goes first on the next.
    """
    tried = delivered = False
    while unsent:
        mail = unsent[0]
        try:
            server.send_messages([_message(mail)])
        except ValueError as error:  # No server would take its address.
            _give_up(mail, error)
        except OSError as error:
            if smtp.has_no_mailbox(error):
                _give_up(mail, error)
            elif delivered or (tried and not smtp.is_about_one_mail(error)):
                return True
            else:
                # The server's words may quote the address, so they are for the admin alone.
                code = smtp.reply_in(error)[0] or type(error).__name__
                logger.warning("The mail server did not take mail %s (%s). See Outgoing mail.", mail.id, code)
                _put_off(mail, error)
                if not smtp.is_about_one_mail(error):
                    return False
        else:
            mail.sent_at, delivered = timezone.now(), True
            _close(mail, "")
        tried = True
        del unsent[0]
    return True


def _rest() -> None:
    """Mail that was not tried waits a moment, and loses no attempt."""
    now = timezone.now()
    with write_transaction():
        Mail.objects.filter(due_at__lte=now).update(due_at=now + FIRST_WAIT)


def _check_sender() -> None:
    """Django would come upon a bad one in each message, where it would pass for that message's fault."""
    sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8")
    _own_domain()


def _own_domain() -> str:
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2].encode("idna").decode()


def _message(mail: Mail) -> EmailMessage:
    # The same id on every attempt lets a mailbox drop a message that a crash made us send twice.
    headers = {"Message-ID": f"<{mail.id}.{mail.created_at.timestamp()}@{_own_domain()}>"}
    headers |= {"Auto-Submitted": "auto-generated", "Content-Language": mail.language}
    body = mail.body
    if mail.kind in MAIL_SWITCHES:
        link = subscriptions.unsubscribe_link(mail.user, mail.kind)
        with languages.override(mail.language):
            footer = _("To stop mail about {topic}:").format(topic=subscriptions.topic(mail.kind))
        body += f"\n\n-- \n{footer}\n{link}\n"
        headers |= {"List-Unsubscribe": f"<{link}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    # Mail programs would decode a subject that looks like an encoded word, line breaks and all.
    subject = mail.subject.replace("=?", "=\N{ZERO WIDTH SPACE}?")
    return EmailMessage(subject, body, to=[mail.address or mail.user.email], headers=headers)


def _put_off(mail: Mail, error: Exception) -> None:
    now = timezone.now()
    if smtp.is_for_the_operator(error):
        mail.refusals += 1
        wait = min(FIRST_WAIT * 2 ** min(mail.refusals - 1, MOST_ATTEMPTS), LONGEST_WAIT_WHEN_REFUSED)
        is_over = now - mail.created_at >= KEPT_WHEN_REFUSED
    else:
        mail.failures += 1
        wait, is_over = FIRST_WAIT * 2 ** (mail.failures - 1), mail.failures >= MOST_ATTEMPTS
    if is_over:
        _give_up(mail, error)
    else:
        mail.due_at, mail.error = now + wait, _cause(error)
        _save(mail)


def _give_up(mail: Mail, error: Exception) -> None:
    logger.warning("Gave up on mail %s: %s", mail.id, type(error).__name__)
    _close(mail, f"{GIVEN_UP} {_cause(error)}")


def _cause(error: Exception) -> str:
    code, words = smtp.reply_in(error)
    return (f"{code} {ascii(words)[1:-1]}" if code else ascii(error))[:300]


def _close(mail: Mail, error: str) -> None:
    mail.due_at, mail.body, mail.error = None, "", error
    _save(mail)


def _save(mail: Mail) -> None:
    """An update, so that a mail that was deleted meanwhile stays deleted."""
    values = {
        name: getattr(mail, name) for name in ("due_at", "body", "error", "failures", "refusals", "sent_at")
    }
    with write_transaction():
        Mail.objects.filter(id=mail.id).update(**values)
