"""The language in which an account is answered and written to."""

from typing import Any

from django.http import HttpRequest

from tongist.accounts.models import User
from tongist.core import languages
from tongist.core.http.language import pinned


def speak_to(user: object, request: HttpRequest) -> None:
    if isinstance(user, User) and user.language and not pinned(request):
        languages.activate(user.language)


def browsers_language(request: HttpRequest) -> str:
    return languages.of_browser(request.META.get("HTTP_ACCEPT_LANGUAGE", ""))


def note_browsers_language(request: HttpRequest | None, user: User, **_: Any) -> None:
    """At each log-in, since mail is written with no browser to ask."""
    if not request or not request.META.get("HTTP_ACCEPT_LANGUAGE"):
        return
    if (code := browsers_language(request)) != (user.browser_language or languages.ENGLISH):
        user.browser_language = code
        User.objects.filter(id=user.id).update(browser_language=code)
