"""A browser's visit to the provider, which a signed cookie of its own remembers.

So two tabs do not overwrite each other, and a visit that is never finished leaves nothing on the server.
"""

import secrets
from datetime import timedelta
from typing import Literal

import msgspec
from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from tongist.accounts.services.provider import Secrets

PREFIX = "tongist_sso_"
PATH = "/sso/"
LIFETIME = timedelta(minutes=15)
MOST_AT_ONCE = 5
LONGEST_NEXT = 1000  # A browser drops a cookie of over 4 KB.


def _secrets() -> Secrets:
    return Secrets(secrets.token_hex(16), secrets.token_urlsafe(24), secrets.token_urlsafe(48))


class Visit(msgspec.Struct):
    purpose: Literal["log in", "link", "invitation"]
    next: str = ""
    account: str = ""  # which is to be linked
    proof: str = ""  # the digest of the session that asked for that, or of the invitation's key
    secrets: Secrets = msgspec.field(default_factory=_secrets)


def find(request: HttpRequest, state: str) -> Visit | None:
    try:
        kept = signing.loads(request.COOKIES.get(PREFIX + state, ""), salt=PREFIX + state, max_age=LIFETIME)
    except signing.BadSignature:
        return None
    return msgspec.convert(kept, Visit)


def remember(request: HttpRequest, response: HttpResponse, visit: Visit) -> HttpResponse:
    name = PREFIX + visit.secrets.state
    # A browser sends its oldest first.
    others = [other for other in request.COOKIES if other.startswith(PREFIX) and other != name]
    for other in others[: 1 - MOST_AT_ONCE]:
        if other.isidentifier() and other.isascii():
            response.delete_cookie(other, PATH)
    if name not in request.COOKIES:
        value = signing.dumps(msgspec.to_builtins(visit), salt=name)
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(name, value, LIFETIME, path=PATH, secure=secure, httponly=True, samesite="Lax")
    return response


def forget(response: HttpResponse, visit: Visit) -> None:
    response.delete_cookie(PREFIX + visit.secrets.state, PATH)


def set_out(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Answers a form. The policy `form-action 'self'` would block a redirect that ends at another site."""
    onward = f"{reverse('accounts:sso_start')}?state={visit.secrets.state}"
    response = render(request, "accounts/to_the_provider.html", {"onward": onward})
    response["Refresh"] = f"0; url={onward}"
    return remember(request, response, visit)
