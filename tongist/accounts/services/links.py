"""Single-use links that set an account's password."""

import secrets
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from tongist.accounts.models import User, digest_of
from tongist.accounts.services.accounts import ACTIVE_STAFF, create_account, refuse_erased, refuse_house_bot
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Problem

LINK_LIFETIME = timedelta(days=3)
FIRST_ORGANISER = "organiser"


def make_login_link(user: User, base_url: str) -> str:
    """A link that replaces the account's earlier ones. Whoever holds it can take the account."""
    refuse_erased(user)
    if not user.is_active:
        raise Problem(409, "account_inactive", f"The account {user} is not active. Turn it on in the admin.")
    with write_transaction():
        user.login_links.all().delete()
        return add_link(user, base_url)


def find_link_holder(secret: str) -> User | None:
    """The account that a link still opens. Looking does not use the link up, as mail scanners look too."""
    return User.objects.filter(
        is_active=True, login_links__digest=digest_of(secret), login_links__expires_at__gt=timezone.now()
    ).first()


def redeem_login_link(secret: str, user: User, password: str) -> bool:
    """Sets the password and uses up the account's links. False if this one no longer opens it."""
    user.set_password(password)
    with write_transaction():
        User.objects.select_for_update().get(pk=user.pk)
        if find_link_holder(secret) != user:
            return False
        user.login_links.all().delete()
        user.save(update_fields=["password"])
    return True


def first_organiser_link(base_url: str) -> str | None:
    """A fresh link for the first organiser, made if need be, while no organiser has a password."""
    with write_transaction():
        staff = list(User.objects.filter(ACTIVE_STAFF).order_by("-is_superuser", "date_joined"))
        if any(user.password and user.has_usable_password() for user in staff):
            return None
        first = staff[0] if staff else create_account(_free_name(), organiser=True)
        # Earlier links stay, or starting the server would spoil one that `login_link` has just printed.
        return add_link(first, base_url)


def add_link(user: User, base_url: str, lifetime: timedelta = LINK_LIFETIME) -> str:
    refuse_house_bot(user)
    secret = secrets.token_urlsafe(32)
    user.login_links.create(digest=digest_of(secret), expires_at=timezone.now() + lifetime)
    return f"{base_url.rstrip('/')}{reverse('accounts:welcome')}?key={secret}"


def _free_name() -> str:
    """Never promotes a player who took the name first."""
    name, number = FIRST_ORGANISER, 1
    while User.objects.named(name).exists():
        number += 1
        name = f"{FIRST_ORGANISER}{number}"
    return name
