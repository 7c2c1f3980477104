"""Signed links that turn one kind of mail off, and can do nothing else."""

from django.conf import settings
from django.core.signing import BadSignature, Signer
from django.urls import reverse

from tongist.accounts.models import MAIL_SWITCHES, User
from tongist.accounts.services.accounts import change_profile


def topic(kind: str) -> str:
    return str(User._meta.get_field(MAIL_SWITCHES[kind]).verbose_name)  # type: ignore[union-attr]


def unsubscribe_link(user: User, kind: str) -> str:
    key = _signer().sign(f"{user.id.hex}.{kind}")
    return f"{settings.PUBLIC_URL}{reverse('accounts:unsubscribe')}?key={key}"


def read_key(key: str) -> tuple[User, str] | None:
    """The account and the kind of mail that a link was made for."""
    try:
        account, _, kind = _signer().unsign(key).partition(".")
        return User.objects.get(id=account), kind
    except (BadSignature, User.DoesNotExist):
        return None


def turn_off(user: User, kind: str) -> None:
    change_profile(user, None, None, time_zone=None, language=None, **{MAIL_SWITCHES[kind]: False})


def _signer() -> Signer:
    return Signer(salt="unsubscribe", sep=".")
