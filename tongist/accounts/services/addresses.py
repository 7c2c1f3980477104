"""An account's e-mail address. `email` is pending, and gets no reset, until it is `confirmed_email` too."""

from datetime import timedelta

from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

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

LINK = gettext_lazy(
    "This address was given for the Tongist account {name}.\n\nConfirm it here with the account's "
    "password, within {days} days. Until then it cannot reset that password.\n\n{link}\n\nIf that account "
    "is not yours, ignore this mail."
)
ASKED_TO_CHANGE = gettext_lazy(
    "Someone who is logged in to the Tongist account {name} asked to change its address to {email}."
)
ASKED_TO_REMOVE = gettext_lazy(
    "Someone who is logged in to the Tongist account {name} asked to remove its address."
)
IF_NOT_YOU = gettext_lazy(
    "Password resets still come to this address, until the change is confirmed with the password.\n\n"
    "If that was not you, reset your password now. That cancels the change, and ends every log-in and token:"
)
CHANGED = gettext_lazy(
    "This is no longer the address of the Tongist account {name}, and cannot reset its password.\n\nIf "
    "that account is yours and you did not want this, ask whoever runs {site} for a login link at once."
)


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
            asked = format_lazy(
                ASKED_TO_CHANGE if email else ASKED_TO_REMOVE, name=user.username, email=email
            )
            link = settings.PUBLIC_URL + reverse("accounts:reset_password")
            body = format_lazy("{}\n\n{}\n\n{}", asked, IF_NOT_YOU, link)
            subject = gettext_lazy("Your Tongist address is being changed")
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
    body = format_lazy(CHANGED, name=user.username, site=settings.PUBLIC_URL)
    emit([Notice(user, "security", gettext_lazy("Your Tongist address was changed"), body, to=address)])


def obstacle(user: User) -> Problem | None:
    """Why no link can be sent for the account's address."""
    if not user.email or not user.address_is_pending:
        return Problem(409, "nothing_to_confirm", _("No address is waiting to be confirmed."))
    if not mail_is_set_up():
        return Problem(
            409, "mail_not_set_up", _("This server sends no mail, so it cannot confirm an address.")
        )
    if user.is_bot:
        return Problem(409, "bot_account", _("A bot's account is sent no mail."))
    if not user.has_password:
        if user.identity:
            return choose_a_password_first()
        return Problem(
            409, "no_password", _("Ask whoever runs this server for a login link, to set a password.")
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
        raise TooSoon(_("Several links have been sent already."), wait)


def _send_link(user: User) -> float:
    """Returns the seconds to wait, if the account has had its share."""
    if wait := LINKS.take(str(user.pk)):
        return wait
    if not TO_A_MAILBOX.take(user.email.lower()):  # In silence, or it would tell of other accounts.
        link = f"{settings.PUBLIC_URL}{reverse('accounts:confirm_address')}?key={make_key(user)}"
        body = format_lazy(LINK, name=user.username, days=LIFETIME.days, link=link)
        subject, until = gettext_lazy("Confirm your address for Tongist"), timezone.now() + LIFETIME
        emit([Notice(user, "confirmation", subject, body, until=until, secret=True, to=user.email)])
    return 0


def make_key(user: User) -> str:
    return _signer().sign(f"{user.id.hex}.{_fingerprint(user.email)}")


def find_key_holder(key: str) -> User | None:
    """The account that a link was sent for, while it still has that address."""
    try:
        account, __, fingerprint = _signer().unsign(key, max_age=LIFETIME).partition(".")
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
            raise Problem(409, "address_changed", _("The account's address has just been changed again."))
        set_confirmed_address(user, user.email)


def remove(user: User, password: str) -> None:
    require_password(user, password)
    with write_transaction():
        set_confirmed_address(hold_login(user), "")


def _fingerprint(email: str) -> str:
    return salted_hmac("address", email, algorithm="sha256").hexdigest()[:32]


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="confirm address", sep=".")
