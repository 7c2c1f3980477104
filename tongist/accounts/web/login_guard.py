"""Rate limits and known devices, for the pages that let people in."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from tongist.accounts.models import User, digest_of
from tongist.core.api.errors import refuse
from tongist.core.problems import TooSoon

DEVICE_COOKIE = "tongist_device"
DEVICE_LIFETIME = timedelta(days=365)
LOGGED_IN_AT = "logged_in_at"
JUST_NOW = timedelta(minutes=10)


def guard_login(view: Callable[..., Any]) -> Callable[..., HttpResponse]:
    """Answers too many attempts with a 429, and marks the browser of whoever gets in as theirs."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        before = _salt(request.user) if isinstance(request.user, User) else None
        try:
            response: HttpResponse = view(request, *args, **kwargs)
        except TooSoon as problem:
            return refuse(request, problem)
        if isinstance(request.user, User) and _salt(request.user) != before:
            response.set_signed_cookie(
                DEVICE_COOKIE,
                secrets.token_hex(16),
                salt=_salt(request.user),
                max_age=DEVICE_LIFETIME,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return guarded


def keeps_its_key(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Keeps a link's key out of Referer. `no-referrer` would also blank the Origin that CSRF checks read."""

    @wraps(view)
    def discreet(request: HttpRequest) -> HttpResponse:
        response = view(request)
        response["Referrer-Policy"] = "strict-origin"
        return response

    return discreet


def note_log_in(request: HttpRequest | None, **_: Any) -> None:
    if request:
        request.session[LOGGED_IN_AT] = timezone.now().timestamp()


def has_just_logged_in(request: HttpRequest) -> bool:
    """Which is as good as giving the password again."""
    return bool(request.session.get(LOGGED_IN_AT, 0) > (timezone.now() - JUST_NOW).timestamp())


def known_device(request: HttpRequest, user: User) -> str | None:
    """This browser's mark, if this is the last account that it got into. It opens nothing."""
    return request.get_signed_cookie(DEVICE_COOKIE, None, _salt(user), DEVICE_LIFETIME)


def _salt(user: User) -> str:
    """A new password voids the marks that an intruder collected with the old one."""
    changed = f" {user.password_changed_at.timestamp()}" if user.password_changed_at else ""
    return digest_of(user.username_key + changed)
