"""Resetting a forgotten password by mail. No answer tells whether an account exists."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from tongist.accounts.models import User
from tongist.accounts.services.accounts import check_new_password
from tongist.accounts.services.links import add_link, find_link_holder, redeem_login_link
from tongist.accounts.services.notices import Notice, emit
from tongist.accounts.services.outbox import mail_is_set_up
from tongist.core.db.transactions import write_transaction
from tongist.core.limits.rate_limits import RateLimit
from tongist.core.problems import Problem

KIND = "password_reset"
LIFETIME = timedelta(hours=1)
# For each account, so that nobody can flood a mailbox. Its owner can use any of the links that did come.
MOST_IN_A_LIFETIME = 3
# Anyone can sign up with someone else's address. That must neither flood the mailbox, nor use up the share
# of the account that had the address first.
FOR_THE_FIRST_ACCOUNT = RateLimit("resets of a mailbox's first account", MOST_IN_A_LIFETIME, LIFETIME)
FOR_THE_OTHER_ACCOUNTS = RateLimit("resets of a mailbox's other accounts", 10, LIFETIME)
WHOM_TO_ASK = "This server sends no mail. Ask whoever runs it for a login link, which sets a new password."
BODY = """Someone asked to reset the password of {name}. Choose a new one here, within an hour:

{link}

If that was not you, ignore this mail. Your password stays as it is."""


def request_reset(typed: str) -> None:
    """Takes a username or an address. A family may share an address, and then each account gets a link."""
    if not mail_is_set_up():
        raise Problem(409, "mail_not_set_up", WHOM_TO_ASK)
    matches = Q(email__iexact=typed.strip()) | Q(id__in=User.objects.named(typed))
    accounts = User.objects.filter(matches, is_active=True, is_bot=False).exclude(email="")
    for user in accounts.order_by("date_joined")[: 1 + FOR_THE_OTHER_ACCOUNTS.most]:
        _send_link(user)


def _send_link(found: User) -> None:
    now = timezone.now()
    with write_transaction():
        user = User.objects.select_for_update(no_key=True).get(pk=found.pk)
        lately = user.mail.filter(kind=KIND, created_at__gt=now - LIFETIME).count()
        if not user.takes_mail(KIND) or lately >= MOST_IN_A_LIFETIME:
            return
        older = User.objects.filter(email__iexact=user.email, date_joined__lt=user.date_joined)
        limit = FOR_THE_OTHER_ACCOUNTS if older.exists() else FOR_THE_FIRST_ACCOUNT
        if not limit.take(user.email.lower()):
            # Earlier links stay, or a stranger could spoil someone's invitation.
            body = BODY.format(name=user.username, link=add_link(user, settings.PUBLIC_URL, LIFETIME))
            emit([Notice(user, KIND, "Reset your Tongist password", body, until=now + LIFETIME, secret=True)])


def set_password(key: str, password: str) -> User:
    if user := find_link_holder(key):
        check_new_password(user, password)
        if redeem_login_link(key, user, password):
            return user
    raise Problem(410, "link_spent", "This link has been used or has expired. Ask for another.")
