"""Rate limits, counted in this process: they cost no round trip, and hold while Redis is down."""

import ipaddress
import re
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

if TYPE_CHECKING:  # DRF's views import this module.
    from rest_framework.views import APIView

# The routes that hash a password, on the API, the pages and the admin.
PASSWORD_PATH = re.compile(
    r"/(login|signup|welcome|password-reset/confirm|password|password_change|address/(confirm|remove)|erase)/\Z"
)
MAX_CALLERS = 100_000
RATE = re.compile(r"(?P<count>[1-9][0-9]{0,11})/(?P<period>s|sec|second|m|min|minute|h|hour|d|day)")
PERIOD_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


class Limiter:
    """Allows each caller `count` requests in a window that opens with their first."""

    def __init__(self, count: int, seconds: float) -> None:
        self._count = count
        self._seconds = seconds
        self._windows: OrderedDict[Hashable, tuple[float, int]] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, caller: Hashable) -> float:
        """Counts a request. Returns 0 if it may go ahead, and otherwise the seconds to wait."""
        with self._lock:
            now = time.monotonic()
            self._forget(now)
            closes, used = self._windows.get(caller, (now + self._seconds, 0))
            if used >= self._count:
                return closes - now
            self._windows[caller] = (closes, used + 1)
            return 0

    def _forget(self, now: float) -> None:
        """Windows are kept in the order in which they close."""
        windows = self._windows
        while windows and (len(windows) > MAX_CALLERS or next(iter(windows.values()))[0] <= now):
            windows.popitem(last=False)


@cache
def limiter_for(scope: str, rate: str) -> Limiter | None:
    """This process's one limiter for a scope, or None if the rate is `off`."""
    text = "".join(rate.lower().split())
    if text == "off":
        return None
    match = RATE.fullmatch(text)
    if not match:
        raise ImproperlyConfigured(f"TONGIST_RATE_LIMIT must be 'off' or look like 3000/min, not {rate!r}.")
    return Limiter(int(match["count"]), PERIOD_SECONDS[match["period"][0]])


def request_limiter() -> Limiter | None:
    return limiter_for("requests", settings.RATE_LIMIT)


def client_address(request: HttpRequest) -> str:
    """The peer's address. Only uvicorn reads forwarded headers, and only from a trusted proxy."""
    return network_of(request.META.get("REMOTE_ADDR", ""))


def network_of(address: str) -> str:
    """An IPv6 host can choose any address in its /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class AccountThrottle(BaseThrottle):
    """RATE_LIMIT for each account, and for each address of anonymous readers."""

    seconds_to_wait: float = 0

    def allow_request(self, request: Request, view: "APIView") -> bool:
        limiter = request_limiter()
        self.seconds_to_wait = limiter.take(request.user.pk or client_address(request)) if limiter else 0
        return not self.seconds_to_wait

    def wait(self) -> float:
        return self.seconds_to_wait
