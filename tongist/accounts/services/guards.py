"""What someone who is already in an account must show before they change the ways into it."""

from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.accounts.services.attempts import Guess
from tongist.core.problems import Invalid, Problem


def require_password(account: User, password: str, field: str = "password") -> None:
    if not account.has_password:
        if account.identity:
            raise choose_a_password_first()
        detail = _("This account has no password. Ask whoever runs this server for a login link.")
        raise Problem(409, "no_password", detail)
    # Counted by account, since only someone who is already in it can guess here. A reset starts a new count.
    guess = Guess(account.username, address="", device=f"{account.id} {account.password_changed_at}")
    guess.check()
    if not account.check_password(password):
        guess.count_as_wrong()
        raise Invalid(
            field, _("That is not your password.") if password else _("Confirm with your password.")
        )


def choose_a_password_first() -> Problem:
    """For someone who logs in through the provider, and so needs nobody's help to get one."""
    return Problem(409, "no_password", _("This takes a password. Choose one first, under Change password."))


def hold_login(account: User) -> User:
    """Locks the account and returns it afresh. A request that was let in before a reset ends here."""
    now = User.objects.select_for_update(no_key=True).get(pk=account.pk)
    if now.password_changed_at != account.password_changed_at or now.erased_at:
        raise Problem(401, "authentication_failed", _("This log-in has just been ended. Log in again."))
    return now
