"""Single-use links that set an account's password."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from tongist.accounts.models import LoginLink, User, digest_of
from tongist.accounts.services import addresses
from tongist.accounts.services.accounts import ACTIVE_STAFF, create_account, refuse_erased, refuse_house_bot
from tongist.accounts.services.passwords import replace_password
from tongist.core import arrivals
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Problem

LINK_LIFETIME = timedelta(days=3)
FIRST_ORGANISER = "organiser"


def make_login_link(user: User, base_url: str) -> str:
    """A link that replaces the account's earlier ones. Whoever holds it can take the account."""
    refuse_erased(user)
    if not user.is_active:
        raise Problem(
            409,
            "account_inactive",
            _("The account {name} is not active. Turn it on in the admin.").format(name=user),
        )
    with write_transaction():
        user.login_links.all().delete()
        return add_link(user, base_url)


def find_link(secret: str) -> LoginLink | None:
    """A link that still opens its account. Looking does not use it up, as mail scanners look too."""
    return _live(digest_of(secret))


def hold_link(digest: str) -> LoginLink | None:
    """Locks its account, and then looks whether it still opens it."""
    User.objects.select_for_update().filter(
        id__in=LoginLink.objects.filter(digest=digest).values("user")
    ).first()
    return _live(digest)


def _live(digest: str) -> LoginLink | None:
    live = LoginLink.objects.filter(user__is_active=True, expires_at__gt=arrivals.moment())
    return live.filter(digest=digest).select_related("user").first()


def find_link_holder(secret: str) -> User | None:
    link = find_link(secret)
    return link.user if link else None


def link_spent() -> Problem:
    return Problem(410, "link_spent", _("This link has been used or has expired. Ask for another."))


def kept_by_default(link: LoginLink) -> list[str]:
    """A link that is handed over to set a first password is no reset, so the tokens of `adduser` stay."""
    if link.address or link.user.has_password or link.user.identity:
        return []
    return [str(id_) for id_ in link.user.tokens.values_list("id", flat=True)]


def redeem_login_link(
    secret: str,
    user: User,
    password: str,
    keep_tokens: Collection[str] | None = None,
    keep_single_log_in: bool | None = None,
) -> bool:
    """Sets the password and ends the account's other ways in. False if this link no longer opens it."""
    hashed = make_password(password)
    with write_transaction():
        link = hold_link(digest_of(secret))
        if link is None or link.user != user:
            return False
        holder, is_first = link.user, not link.user.has_password
        holder.confirmed_email = holder.confirmed_email or link.address
        kept = kept_by_default(link) if keep_tokens is None else keep_tokens
        replace_password(holder, hashed, kept, keep_single_log_in)
        if is_first:
            addresses.offer_link(holder)
        user.refresh_from_db()
    return True


def first_organiser_link(base_url: str) -> str | None:
    """A fresh link for the first organiser, made if need be, while no organiser can log in."""
    with write_transaction():
        staff = list(User.objects.filter(ACTIVE_STAFF).order_by("-is_superuser", "date_joined"))
        if any(user.has_password or user.identity for user in staff):
            return None
        first = staff[0] if staff else create_account(_free_name(), organiser=True)
        # Earlier links stay, or starting the server would spoil one that `login_link` has just printed.
        return add_link(first, base_url)


def add_link(user: User, base_url: str, lifetime: timedelta = LINK_LIFETIME, address: str = "") -> str:
    refuse_house_bot(user)
    secret = secrets.token_urlsafe(32)
    user.login_links.create(digest=digest_of(secret), expires_at=timezone.now() + lifetime, address=address)
    return f"{base_url.rstrip('/')}{reverse('accounts:welcome')}?key={secret}"


def _free_name() -> str:
    """Never promotes a player who took the name first."""
    name, number = FIRST_ORGANISER, 1
    while User.objects.named(name).exists():
        number += 1
        name = f"{FIRST_ORGANISER}{number}"
    return name
