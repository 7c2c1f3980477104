"""Replacing a password, which ends every other way into the account."""

from collections.abc import Collection
from uuid import UUID

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from tongist.accounts.models import Identity, User
from tongist.accounts.services import addresses, provider
from tongist.accounts.services.accounts import check_new_password
from tongist.accounts.services.guards import hold_login, require_password
from tongist.accounts.services.notices import Notice, emit
from tongist.core import languages
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Invalid


def change_password(
    user: User,
    old_password: str,
    password: str,
    keep_tokens: Collection[str] = (),
    keep_single_log_in: bool | None = None,
) -> None:
    require_password(user, old_password, "old_password")
    check_new_password(user, password)
    hashed = make_password(password)
    with write_transaction():
        replace_password(hold_login(user), hashed, keep_tokens, keep_single_log_in)
    user.refresh_from_db()


def set_first_password(user: User, password: str, keep_tokens: Collection[str]) -> None:
    """For someone who has just logged in through the provider, and so keeps that way in."""
    hashed = make_password(password)
    with write_transaction():
        held = hold_login(user)
        replace_password(held, hashed, keep_tokens, keep_single_log_in=True)
        addresses.offer_link(held)
    user.refresh_from_db()


def replace_password(
    user: User, hashed: str, keep_tokens: Collection[str], keep_single_log_in: bool | None
) -> None:
    """`user` is locked, and fresh. Unless it is said, only a link that made the account is kept."""
    had_one, identity = user.has_password, user.identity
    if keep_single_log_in is None:
        user.identities.filter(made_account=False).delete()
    elif identity and keep_single_log_in:
        user.identities.exclude(id=identity.id).delete()
    else:
        user.identities.all().delete()
    revoked, kept = end_other_ways_in(user, keep_tokens, hashed)
    if user.confirmed_email and (had_one or revoked or identity):
        with languages.override(user.mail_language):
            subject, body = _("Your Tongist password was changed"), _letter(user, revoked, kept, identity)
        emit([Notice(user, "security", subject, body, to=user.confirmed_email)])


def end_other_ways_in(user: User, keep_tokens: Collection[str], hashed: str = "") -> tuple[int, int]:
    """Gives how many tokens were revoked and kept. Sessions and their streams end with the old hash."""
    kept = _tokens_meant(user, keep_tokens)
    revoked, __ = user.tokens.exclude(id__in=kept).delete()
    user.login_links.all().delete()
    user.password, user.password_changed_at = hashed or make_password(None), timezone.now()
    user.email = user.confirmed_email or user.email  # An intruder may have given the pending one.
    user.save(update_fields=["password", "password_changed_at", "email", "confirmed_email"])
    return revoked, len(kept)


def fate_of(identity: Identity) -> str:
    """What a new password has just done to a link that the account had."""
    if Identity.objects.filter(id=identity.id).exists():
        words = _("{person} can still log in through {provider}.")
    else:
        words = _("{person} can no longer log in through {provider}. Link again under Your details.")
    return words.format(person=identity, provider=provider.name())


def _letter(user: User, revoked: int, kept: int, identity: Identity | None) -> str:
    paragraphs = [
        _(
            "The password of the Tongist account {name} was changed, and other browsers were logged out."
        ).format(name=user.username),
        _("Tokens revoked: {revoked}. Tokens kept: {kept}.").format(revoked=revoked, kept=kept),
        *([fate_of(identity)] if identity else []),
        _("If that was not you, reset the password now:"),
        settings.PUBLIC_URL + reverse("accounts:reset_password"),
    ]
    return "\n\n".join(paragraphs)


def _tokens_meant(user: User, wanted: Collection[str]) -> set[UUID]:
    """By id or by name. An intruder can give their own token the name of the owner's, or its id as a name."""
    tokens, meant = list(user.tokens.values_list("id", "name")), set()
    for one in wanted:
        found = [id_ for id_, __ in tokens if str(id_) == one] or [id_ for id_, name in tokens if name == one]
        if not found:
            raise Invalid("keep_tokens", _("You have no token {name}.").format(name=repr(one)))
        if len(found) > 1:
            raise Invalid(
                "keep_tokens",
                _("Several tokens are named {name}. Give the id of the one to keep.").format(name=repr(one)),
            )
        meant.add(found[0])
    return meant
