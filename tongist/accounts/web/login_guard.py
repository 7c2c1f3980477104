"""Rate limits and known devices, for the pages that let people in."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from tongist.accounts.models import User, digest_of
from tongist.accounts.names import username_key
from tongist.core.api.errors import refuse
from tongist.core.problems import TooSoon

DEVICE_COOKIE = "tongist_device"
DEVICE_LIFETIME = timedelta(days=365)


def guard_login(view: Callable[..., Any]) -> Callable[..., HttpResponse]:
    """Answers too many attempts with a 429, and marks the browser of whoever gets in as theirs."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        before = request.user.pk
        try:
            response: HttpResponse = view(request, *args, **kwargs)
        except TooSoon as problem:
            return refuse(request, problem)
        if isinstance(request.user, User) and request.user.pk != before:
            response.set_signed_cookie(
                DEVICE_COOKIE,
                secrets.token_hex(16),
                salt=_salt(request.user.username),
                max_age=DEVICE_LIFETIME,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return guarded


def known_device(request: HttpRequest, username: str) -> str | None:
    """This browser's mark, if the last account that it got into has this name. It opens nothing."""
    return request.get_signed_cookie(DEVICE_COOKIE, None, _salt(username), DEVICE_LIFETIME)


def _salt(username: str) -> str:
    return digest_of(username_key(username))
