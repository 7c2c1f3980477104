"""Limits on guessing passwords and tokens, signing up and asking for resets. None touches a good token.

Nothing is counted by account alone, or a stranger could keep its owner out from anywhere.
"""

from datetime import timedelta

from django.utils.translation import gettext as _

from tongist.accounts.names import username_key
from tongist.core.api.throttling import request_limiter
from tongist.core.limits.rate_limits import RateLimit
from tongist.core.problems import TooSoon

GUESSES_AT_A_NAME = RateLimit("guesses at a name", 10, timedelta(minutes=5))
# A hall of a thousand shares one address, and some of them mistype.
GUESSES_FROM_AN_ADDRESS = RateLimit("guesses from an address", 300, timedelta(minutes=5))
# Apart from passwords, or a bot that keeps sending a revoked token would keep its hall from logging in.
WRONG_TOKENS = RateLimit("wrong tokens", 300, timedelta(minutes=5))
# That hall, or a field of bots, may all sign up at once.
SIGN_UPS = RateLimit("sign-ups", 1200, timedelta(minutes=10))
RESETS = RateLimit("resets", 60, timedelta(minutes=1))


class Guess:
    """One try at a password. Only a wrong one is counted.

    A `device` has logged in to this account before. It has a limit that nobody at its address shares.
    """

    def __init__(self, username: str, address: str, device: str | None = None) -> None:
        self._counts = [(GUESSES_AT_A_NAME, f"{device or address} {username_key(username)}")]
        if not device:
            self._counts.append((GUESSES_FROM_AN_ADDRESS, address))
        if not request_limiter():
            self._counts = []

    def check(self) -> None:
        """Comes before the hashing, which is what costs."""
        _refuse_for(max((limit.wait(caller) for limit, caller in self._counts), default=0))

    def count_as_wrong(self) -> None:
        for limit, caller in self._counts:
            limit.take(caller)

    def count_at_the_name(self) -> None:
        for limit, caller in self._counts[:1]:
            limit.take(caller)


def count_wrong_token(address: str) -> None:
    """A bearer token or a link's key."""
    if request_limiter():
        _refuse_for(WRONG_TOKENS.take(address))


def count_sign_up(address: str) -> None:
    if request_limiter():
        _refuse_for(SIGN_UPS.take(address))


def count_reset(address: str) -> None:
    if request_limiter():
        _refuse_for(RESETS.take(address))


def _refuse_for(seconds: float) -> None:
    if seconds:
        raise TooSoon(_("Too many attempts."), seconds)
