"""Erasing an account. Its row stays under a neutral name, because games and the journal hold its id.

An app does its share by registering a `Part` when it is ready.
"""

from collections.abc import Callable
from typing import NamedTuple

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from tongist.accounts.models import Token, User
from tongist.accounts.names import erased_names, username_key
from tongist.accounts.services.accounts import refuse_erased, refuse_house_bot
from tongist.accounts.services.guards import require_password
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Invalid, Problem


class Part(NamedTuple):
    # Takes the actor and the account out of whatever is under way. It may refuse, and is safe to repeat.
    leave: Callable[[User, User], None]
    # Takes the account as it was and as it now is, and removes what the app holds of the first.
    forget: Callable[[User, User], None] | None = None
    # Why `leave` would refuse.
    obstacles: Callable[[User], list[Problem]] | None = None


_parts: list[Part] = []


def register(part: Part) -> None:
    _parts.append(part)


def obstacles(account: User) -> list[Problem]:
    """What must be done first, for a page to say before it asks."""
    found = [problem for part in _all_parts() if part.obstacles for problem in part.obstacles(account)]
    try:
        _require_erasable(account)
    except Problem as problem:
        return [problem, *found]
    return found


def require_name(account: User, typed: str) -> None:
    if username_key(typed) != account.username_key:
        raise Invalid(
            "username", _("To confirm, give the account's username, {account}.").format(account=account)
        )


def erase_own(account: User, password: str = "", username: str = "") -> User:
    """A stolen token or an open browser is not enough, where there is a password to ask for."""
    if not account.has_password:
        require_name(account, username)
    else:
        require_password(account, password)
    return erase(account, account)


def erase(actor: User, account: User) -> User:
    """All or nothing. Returns the account as it now is."""
    _require_erasable(account)
    sessions = _sessions_of(account)  # Every session must be decoded, so no lock is held for it.
    with write_transaction():
        # Elsewhere too, leagues and tournaments are locked before accounts.
        _leave(actor, account)
        # With the superusers, or the last two could erase each other.
        held = User.objects.filter(Q(id=account.id) | Q(is_superuser=True)).order_by("id")
        was = next(user for user in held.select_for_update(no_key=True) if user == account)
        _require_erasable(was)
        _leave(actor, was)  # Whatever it joined before the lock.
        erased = _blank(was)
        for part in _all_parts():
            if part.forget:
                part.forget(was, erased)
        _forget_admin_log(was)
        logged_in = Session.objects.filter(pk__in=sessions)
        for rows in (was.tokens, was.login_links, was.identities, was.mail, logged_in):
            rows.all().delete()
    return erased


def _all_parts() -> list[Part]:
    """The highest app first: a tournament settles its own games."""
    return _parts[::-1]


def _leave(actor: User, account: User) -> None:
    for part in _all_parts():
        part.leave(actor, account)


def _require_erasable(account: User) -> None:
    refuse_house_bot(account)
    refuse_erased(account)
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(id=account.id)
    if account.is_superuser and account.is_active and not others.exists():
        detail = _("{account} is the only superuser. Make another account one first, in the admin.").format(
            account=account
        )
        raise Problem(409, "last_superuser", detail)


def _sessions_of(account: User) -> list[str]:
    sessions = Session.objects.iterator()
    return [session.pk for session in sessions if session.get_decoded().get(SESSION_KEY) == str(account.id)]


def _blank(was: User) -> User:
    """Built anew, so that a field that is added later is erased too. Saving it closes its streams."""
    name = next(name for name in erased_names(was.id) if not User.objects.named(name).exists())
    now = timezone.now()
    erased = User(id=was.id, username=name, is_active=False, is_bot=was.is_bot, erased_at=now)
    erased.set_unusable_password()
    erased.save(force_update=True)
    return User.objects.get(id=was.id)


def _forget_admin_log(was: User) -> None:
    revoked = Q(content_type=ContentType.objects.get_for_model(Token), object_repr__endswith=f" of {was}")
    LogEntry.objects.filter(Q(user=was) | Q(object_id=str(was.id)) | revoked).delete()
