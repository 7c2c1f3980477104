"""Which account a person at the provider is. Only their subject counts, never an address or a name."""

from contextlib import suppress

from django.conf import settings
from django.db import IntegrityError
from django.urls import reverse
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tongist.accounts.models import Identity, LoginLink, User
from tongist.accounts.services import links, newcomers, passwords, provider
from tongist.accounts.services.accounts import save_account
from tongist.accounts.services.addresses import WARNINGS
from tongist.accounts.services.guards import hold_login
from tongist.accounts.services.notices import Notice, emit
from tongist.accounts.services.provider import Person
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Problem

LINKED = gettext_lazy(
    "The Tongist account {name} can now be opened through {provider}, by {person}.\n\n"
    "If that was not you, reset your password now, and do not keep that log-in:\n\n{link}"
)


def account_of(person: Person) -> User | None:
    found = Identity.objects.filter(issuer=settings.OIDC["issuer"], subject=person.subject)
    identity = found.select_related("user").first()
    if identity and not identity.user.is_active:
        raise Problem(403, "account_inactive", _("Your account here is turned off. Ask an organiser."))
    return identity.user if identity else None


def sign_up(person: Person, browser_language: str) -> User:
    if not settings.SIGNUP_OPEN:
        detail = _(
            "No account here is linked to that log-in, and sign-up is turned off. Open your invitation, or "
            "ask an organiser for one. If you have an account, log in with its password and link it under "
            "Your details."
        )
        raise Problem(403, "signup_closed", detail)
    with suppress(Problem):  # Another tab has just made the account, or a namesake took its name.
        return _create(person, browser_language)
    return account_of(person) or _create(person, browser_language)


def _create(person: Person, browser_language: str) -> User:
    user = newcomers.draft_for(person)
    user.browser_language = browser_language
    with write_transaction():
        _add(save_account(user), person, made_account=True)
    return user


def obstacle(user: User) -> Problem | None:
    """Why the account cannot be linked."""
    if user.is_bot:
        return Problem(409, "bot_account", _("A bot's account cannot be linked. Its program uses a token."))
    return None


def link(user: User, person: Person) -> None:
    """`user` is logged in, and has just shown that it is them. It is safe to repeat."""
    with write_transaction():
        user = hold_login(user)
        if problem := obstacle(user):
            raise problem
        if linked := user.identity:
            if linked.subject == person.subject:
                return
            detail = _("Your account is linked to another log-in at {provider}. Unlink that one first.")
            raise Problem(409, "already_linked", detail.format(provider=provider.name()))
        identity = _add(user, person)
        if user.confirmed_email and not WARNINGS.take(str(user.pk)):
            reset = settings.PUBLIC_URL + reverse("accounts:reset_password")
            body = format_lazy(
                LINKED, name=user.username, provider=provider.name(), person=identity, link=reset
            )
            subject = gettext_lazy("Your Tongist account has a new way to log in")
            emit([Notice(user, "security", subject, body, to=user.confirmed_email)])


def unlink(user: User) -> None:
    with write_transaction():
        if not hold_login(user).has_password:
            detail = _("This is your only way to log in. Set a password before you unlink it.")
            raise Problem(409, "last_way_in", detail)
        user.identities.filter(issuer=settings.OIDC["issuer"]).delete()


def may_take_up(invitation: LoginLink) -> bool:
    """A link to an account that has a way in is a reset, which only a new password completes."""
    user = invitation.user
    return bool(settings.OIDC) and not (user.has_password or user.identity or obstacle(user))


def take_up(digest: str, person: Person) -> User:
    """Uses an invitation or a login link up, as choosing a password with it would."""
    with write_transaction():
        invitation = links.hold_link(digest)
        if invitation is None or not may_take_up(invitation):
            raise links.link_spent()
        user = invitation.user
        user.confirmed_email = user.confirmed_email or invitation.address
        passwords.end_other_ways_in(user, links.kept_by_default(invitation))
        _add(user, person)
        # With no password, this alone tells organisers that the account is no longer theirs to hand out.
        User.objects.filter(id=user.id).update(last_login=timezone.now())
    return user


def _add(user: User, person: Person, made_account: bool = False) -> Identity:
    label = person.says("email") or person.says("preferred_username") or person.says("name") or person.subject
    try:
        with write_transaction():
            return user.identities.create(
                issuer=settings.OIDC["issuer"],
                subject=person.subject,
                label=label[:255],
                made_account=made_account,
            )
    except IntegrityError:
        detail = _(
            "That log-in at {provider} is linked to another account here, so nothing was changed. To free "
            "it, log in with it, and unlink or erase that account."
        )
        raise Problem(409, "linked_elsewhere", detail.format(provider=provider.name())) from None
