"""What a backup holds that may have been used up, sent or taken back since it was made."""

from django.contrib.sessions.models import Session

from tongist.accounts.models import LoginLink, Mail, Token
from tongist.accounts.services.delivery import DROPPED


def end_logins() -> None:
    Session.objects.all().delete()
    LoginLink.objects.all().delete()


def drop_waiting_mail() -> int:
    """The rows stay, because their keys keep the sweeps from queueing the same letters again."""
    return Mail.objects.exclude(due_at=None).update(due_at=None, body="", error=DROPPED)


def revoke_all_tokens() -> None:
    Token.objects.all().delete()
