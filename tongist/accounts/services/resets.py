"""Resetting a forgotten password by mail. No answer tells whether an account exists."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from tongist.accounts.models import LoginLink, User
from tongist.accounts.services.accounts import check_new_password
from tongist.accounts.services.links import add_link, find_link_holder, link_spent, redeem_login_link
from tongist.accounts.services.notices import Notice, emit
from tongist.accounts.services.outbox import mail_is_set_up
from tongist.core.db.transactions import write_transaction
from tongist.core.limits.rate_limits import RateLimit
from tongist.core.problems import Problem

KIND = "password_reset"
LIFETIME = timedelta(hours=1)
# For each account, so that nobody can flood a mailbox. Its owner can use any of the links that did come.
MOST_IN_A_LIFETIME = 3
# Any organiser can import someone else's address. That must neither flood the mailbox, nor use up the share
# of the account that had the address first.
FOR_THE_FIRST_ACCOUNT = RateLimit("resets of a mailbox's first account", MOST_IN_A_LIFETIME, LIFETIME)
FOR_THE_OTHER_ACCOUNTS = RateLimit("resets of a mailbox's other accounts", 10, LIFETIME)
WHOM_TO_ASK = gettext_lazy(
    "This server sends no mail. Ask whoever runs it for a login link, which sets a new password."
)
BODY = gettext_lazy(
    "Someone asked to reset the password of {name}. Choose a new one here, within an hour:\n\n{link}\n\n"
    "That logs out every browser, and revokes every API token that you do not choose to keep.\n\nIf that "
    "was not you, ignore this mail. Your password stays as it is."
)


def request_reset(typed: str) -> None:
    """Takes a username or an address. A family may share an address, and then each account gets a link."""
    if not mail_is_set_up():
        raise Problem(409, "mail_not_set_up", WHOM_TO_ASK)
    matches = Q(resets_go_to__iexact=typed.strip()) | Q(id__in=User.objects.named(typed))
    for user in _reachable().filter(matches).order_by("date_joined")[: 1 + FOR_THE_OTHER_ACCOUNTS.most]:
        _send_link(user)


def _reachable() -> QuerySet[Any]:
    """An imported player whose invitation has lapsed has confirmed nothing, but was sent a link already."""
    invited = LoginLink.objects.filter(user=OuterRef("id"), address=OuterRef("email"))
    address = Case(When(Exists(invited), confirmed_email="", then="email"), default="confirmed_email")
    accounts = User.objects.filter(is_active=True, is_bot=False)
    return accounts.annotate(resets_go_to=address).exclude(resets_go_to="")


def _send_link(found: User) -> None:
    now = timezone.now()
    with write_transaction():
        User.objects.select_for_update(no_key=True).get(pk=found.pk)
        user = _reachable().filter(pk=found.pk).first()
        if (
            not user
            or user.mail.filter(kind=KIND, created_at__gt=now - LIFETIME).count() >= MOST_IN_A_LIFETIME
        ):
            return
        address = user.resets_go_to
        older = _reachable().filter(resets_go_to__iexact=address, date_joined__lt=user.date_joined)
        limit = FOR_THE_OTHER_ACCOUNTS if older.exists() else FOR_THE_FIRST_ACCOUNT
        if not limit.take(address.lower()):
            # Earlier links stay, or a stranger could spoil someone's invitation.
            body = format_lazy(
                BODY, name=user.username, link=add_link(user, settings.PUBLIC_URL, LIFETIME, address)
            )
            subject = gettext_lazy("Reset your Tongist password")
            emit([Notice(user, KIND, subject, body, until=now + LIFETIME, secret=True, to=address)])


def set_password(
    key: str,
    password: str,
    keep_tokens: Collection[str] | None = None,
    keep_single_log_in: bool | None = None,
) -> User:
    if user := find_link_holder(key):
        check_new_password(user, password)
        if redeem_login_link(key, user, password, keep_tokens, keep_single_log_in):
            return user
    raise link_spent()
