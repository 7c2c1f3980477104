"""Single-use links that set an account's password."""

import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from tongist.accounts.models import LoginLink, User, digest_of
from tongist.accounts.services.accounts import STAFF, create_account
from tongist.core.db import write_transaction
from tongist.core.problems import Problem

LINK_LIFETIME = timedelta(days=3)
FIRST_ORGANISER = "organiser"


def make_login_link(user: User, base_url: str) -> str:
    """A link that replaces the account's last. Whoever holds it can take the account."""
    if not user.is_active:
        raise Problem(
            409, "account_inactive", f"{user} is not active. Turn the account on in the admin first."
        )
    secret = secrets.token_urlsafe(32)
    with write_transaction():
        LoginLink.objects.update_or_create(
            user=user, defaults={"digest": digest_of(secret), "expires_at": timezone.now() + LINK_LIFETIME}
        )
    return f"{base_url.rstrip('/')}{reverse('accounts:welcome')}?key={secret}"


def find_link_holder(secret: str) -> User | None:
    """The account that a link still opens. Looking does not use the link up, as mail scanners look too."""
    link = _live_links(secret).select_related("user").first()
    return link.user if link else None


def redeem_login_link(secret: str, user: User, password: str) -> bool:
    """Sets the password and uses the link up. False if it no longer opens this account."""
    user.set_password(password)
    with write_transaction():
        used, _ = _live_links(secret).filter(user=user).delete()
        if used:
            user.save(update_fields=["password"])
    return bool(used)


def first_organiser_link(base_url: str) -> str | None:
    """A fresh link for the first organiser, made if need be, while no organiser has a password."""
    with write_transaction():
        staff = list(User.objects.filter(STAFF, is_active=True).order_by("-is_superuser", "date_joined"))
        if any(user.password and user.has_usable_password() for user in staff):
            return None
        first = staff[0] if staff else create_account(_free_name(), organiser=True)
        return make_login_link(first, base_url)


def _live_links(secret: str) -> QuerySet[LoginLink]:
    return LoginLink.objects.filter(
        digest=digest_of(secret), expires_at__gt=timezone.now(), user__is_active=True
    )


def _free_name() -> str:
    """Never promotes a player who took the name first."""
    name, number = FIRST_ORGANISER, 1
    while User.objects.named(name).exists():
        number += 1
        name = f"{FIRST_ORGANISER}{number}"
    return name
