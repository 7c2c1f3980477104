"""An account's e-mail address. `email` is pending, and gets no reset, until it is `confirmed_email` too."""

from datetime import timedelta

from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from tongist.accounts.models import User
from tongist.accounts.services.guards import choose_a_password_first, hold_login, require_password
from tongist.accounts.services.notices import Notice, emit
from tongist.accounts.services.outbox import mail_is_set_up
from tongist.core.db.transactions import write_transaction
from tongist.core.limits.rate_limits import RateLimit
from tongist.core.problems import Problem, TooSoon

LIFETIME = timedelta(days=3)
LINKS = RateLimit("confirmation links of an account", 5, timedelta(hours=1))
WARNINGS = RateLimit("warnings of an account", 5, timedelta(hours=1))
# Anyone can give someone else's address, to any number of accounts.
TO_A_MAILBOX = RateLimit("mail to an unconfirmed mailbox", 10, timedelta(hours=1))

LINK = """This address was given for the Tongist account {name}.

Confirm it here with the account's password, within {days} days. Until then it cannot reset that password.

{link}

If that account is not yours, ignore this mail."""
ASKED = """Someone who is logged in to the Tongist account {name} asked to {change}.

Password resets still come to this address, until the change is confirmed with the password.

If that was not you, reset your password now. That cancels the change, and ends every log-in and token:

{link}"""
CHANGED = """This is no longer the address of the Tongist account {name}, and cannot reset its password.

If that account is yours and you did not want this, ask whoever runs {site} for a login link at once."""


def change_address(user: User, email: str) -> None:
    """On the word of a token or a session, which may be stolen. `user` is locked, and fresh."""
    before, user.email = user.email, email
    if email == before:
        return
    User.objects.filter(pk=user.pk).update(email=email)
    if not mail_is_set_up():
        return
    if user.address_is_pending:
        offer_link(user)
        if user.confirmed_email and not WARNINGS.take(str(user.pk)):
            change = f"change its address to {email}" if email else "remove its address"
            link = settings.PUBLIC_URL + reverse("accounts:reset_password")
            body = ASKED.format(name=user.username, change=change, link=link)
            subject = "Your Tongist address is being changed"
            emit([Notice(user, "security", subject, body, to=user.confirmed_email)])
    if before and not user.confirmed_email and not TO_A_MAILBOX.take(before.lower()):
        _tell_former(user, before)


def set_confirmed_address(user: User, email: str) -> None:
    """On proof, or on a superuser's word. `user` is locked, and fresh."""
    former = user.confirmed_email
    user.email = user.confirmed_email = email
    User.objects.filter(pk=user.pk).update(email=email, confirmed_email=email)
    if former.lower() != email.lower():
        user.login_links.all().delete()  # They may lie in the mailbox that is being left.
        if former:
            _tell_former(user, former)


def _tell_former(user: User, address: str) -> None:
    body = CHANGED.format(name=user.username, site=settings.PUBLIC_URL)
    emit([Notice(user, "security", "Your Tongist address was changed", body, to=address)])


def obstacle(user: User) -> Problem | None:
    """Why no link can be sent for the account's address."""
    if not user.email or not user.address_is_pending:
        return Problem(409, "nothing_to_confirm", "No address is waiting to be confirmed.")
    if not mail_is_set_up():
        return Problem(409, "mail_not_set_up", "This server sends no mail, so it cannot confirm an address.")
    if user.is_bot:
        return Problem(409, "bot_account", "A bot's account is sent no mail.")
    if not user.has_password:
        if user.identity:
            return choose_a_password_first()
        return Problem(
            409, "no_password", "Ask whoever runs this server for a login link, to set a password."
        )
    return None


def offer_link(user: User) -> None:
    """Sends the link if it can. The change that led here stands either way."""
    if not obstacle(user):
        _send_link(user)


def send_link_again(user: User) -> None:
    if problem := obstacle(user):
        raise problem
    if wait := _send_link(user):
        raise TooSoon("Several links have been sent already.", wait)


def _send_link(user: User) -> float:
    """Returns the seconds to wait, if the account has had its share."""
    if wait := LINKS.take(str(user.pk)):
        return wait
    if not TO_A_MAILBOX.take(user.email.lower()):  # In silence, or it would tell of other accounts.
        link = f"{settings.PUBLIC_URL}{reverse('accounts:confirm_address')}?key={make_key(user)}"
        body = LINK.format(name=user.username, days=LIFETIME.days, link=link)
        subject, until = "Confirm your address for Tongist", timezone.now() + LIFETIME
        emit([Notice(user, "confirmation", subject, body, until=until, secret=True, to=user.email)])
    return 0


def make_key(user: User) -> str:
    return _signer().sign(f"{user.id.hex}.{_fingerprint(user.email)}")


def find_key_holder(key: str) -> User | None:
    """The account that a link was sent for, while it still has that address."""
    try:
        account, _, fingerprint = _signer().unsign(key, max_age=LIFETIME).partition(".")
    except BadSignature:
        return None
    user = User.objects.filter(id=account, is_active=True).first()
    return user if user and _fingerprint(user.email) == fingerprint else None


def confirm(holder: User, password: str) -> None:
    """`holder` comes from `find_key_holder`."""
    require_password(holder, password)
    with write_transaction():
        user = hold_login(holder)
        if user.email != holder.email:
            raise Problem(409, "address_changed", "The account's address has just been changed again.")
        set_confirmed_address(user, user.email)


def remove(user: User, password: str) -> None:
    require_password(user, password)
    with write_transaction():
        set_confirmed_address(hold_login(user), "")


def _fingerprint(email: str) -> str:
    return salted_hmac("address", email, algorithm="sha256").hexdigest()[:32]


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="confirm address", sep=".")
