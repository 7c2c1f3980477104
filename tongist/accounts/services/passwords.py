"""Replacing a password, which ends every other way into the account."""

from collections.abc import Collection
from uuid import UUID

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.urls import reverse
from django.utils import timezone

from tongist.accounts.models import User
from tongist.accounts.services.accounts import check_new_password
from tongist.accounts.services.guards import hold_login, require_password
from tongist.accounts.services.notices import Notice, emit
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Invalid

CHANGED = """The password of the Tongist account {name} was changed, and other browsers were logged out.

Tokens revoked: {revoked}. Tokens kept: {kept}.

If that was not you, reset the password now:

{link}"""


def change_password(user: User, old_password: str, password: str, keep_tokens: Collection[str] = ()) -> None:
    require_password(user, old_password, "old_password")
    check_new_password(user, password)
    hashed = make_password(password)
    with write_transaction():
        replace_password(hold_login(user), hashed, keep_tokens)
    user.refresh_from_db()


def replace_password(user: User, hashed: str, keep_tokens: Collection[str]) -> None:
    """`user` is locked, and fresh. Sessions and their streams end because they are tied to the old hash."""
    kept, had_one = _tokens_meant(user, keep_tokens), user.has_password
    revoked, _ = user.tokens.exclude(id__in=kept).delete()
    user.login_links.all().delete()
    user.password, user.password_changed_at = hashed, timezone.now()
    user.email = user.confirmed_email or user.email  # An intruder may have given the pending one.
    user.save(update_fields=["password", "password_changed_at", "email", "confirmed_email"])
    if user.confirmed_email and (had_one or revoked):
        link = settings.PUBLIC_URL + reverse("accounts:reset_password")
        body = CHANGED.format(name=user.username, revoked=revoked, kept=len(kept), link=link)
        emit([Notice(user, "security", "Your Tongist password was changed", body, to=user.confirmed_email)])


def _tokens_meant(user: User, wanted: Collection[str]) -> set[UUID]:
    """By id or by name. An intruder can give their own token the name of the owner's, or its id as a name."""
    tokens, meant = list(user.tokens.values_list("id", "name")), set()
    for one in wanted:
        found = [id_ for id_, _ in tokens if str(id_) == one] or [id_ for id_, name in tokens if name == one]
        if not found:
            raise Invalid("keep_tokens", f"You have no token {one!r}.")
        if len(found) > 1:
            raise Invalid("keep_tokens", f"Several tokens are named {one!r}. Give the id of the one to keep.")
        meant.add(found[0])
    return meant
