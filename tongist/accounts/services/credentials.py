"""Whose account a name or an address, and a password, open. No answer tells whether an account exists."""

from collections.abc import Callable

from django.contrib.auth.hashers import make_password
from django.db.models import Case, Q, When
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.accounts.names import is_address, username_key
from tongist.accounts.services.attempts import Guess
from tongist.core.problems import Problem

# Each costs a hash. The rest of a larger family log in by username.
MOST_AT_AN_ADDRESS = 5


def authenticate(
    typed: str, password: str, address: str, device_of: Callable[[User], str | None] = lambda user: None
) -> User | None:
    """`address` is the caller's. `device_of` gives the browser's mark, if it is known to that account."""
    named, by_mail = User.objects.named(typed).filter(is_active=True).first(), is_address(typed)
    holders = [user for user in _holders(typed) if user != named] if by_mail else []
    for user in filter(None, [named, *holders]):
        if device := device_of(user):
            # A mark buys guesses at its own account alone, as anyone can sign up with another's address.
            own = Guess(user.username, address, device)
            own.check()
            if user.check_password(password):
                return user
            own.count_as_wrong()
            if not by_mail:
                return None
    guess = Guess(typed, address)
    guess.check()
    if _opens(named, password):
        return named
    opened = [user for user in holders if user.check_password(password)]
    if not opened:
        for __ in range(MOST_AT_AN_ADDRESS - len(holders) if by_mail else 0):
            make_password(password)  # So that it takes as long, however many accounts there are.
        guess.count_as_wrong()
        return None
    guess.count_at_the_name()  # It was a guess at the address's other accounts too.
    if len(opened) > 1:
        detail = _("Several accounts have this address and this password. Log in with your username.")
        raise Problem(409, "several_accounts", detail)
    return opened[0]


def _opens(user: User | None, password: str) -> bool:
    if user is None:
        make_password(password)
    return user is not None and user.check_password(password)


def _holders(typed: str) -> list[User]:
    """Those who confirmed it come first, so that strangers who give the same address crowd nobody out."""
    confirmed = Q(confirmed_email__iexact=typed.strip())
    found = User.objects.filter(confirmed | Q(email__iexact=typed.strip()), is_active=True)
    first = found.order_by(Case(When(confirmed, then=0), default=1), "date_joined")[:MOST_AT_AN_ADDRESS]
    # Guesses are counted by this key, so no spelling with another key may reach the account.
    key = username_key(typed)
    return [user for user in first if key in (username_key(user.email), username_key(user.confirmed_email))]
