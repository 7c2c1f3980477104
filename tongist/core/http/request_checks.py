"""Turns away, before any view, what no page should have to think about."""

from http import HTTPStatus
from urllib.parse import unquote

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from tongist.core.api.errors import UNAVAILABLE, refuse
from tongist.core.api.throttling import PASSWORD_PATH, client_address, limiter_for
from tongist.core.db import watchdog
from tongist.core.http.content_policy import Handler
from tongist.core.problems import Invalid, Problem, TooSoon


def check_request(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        problem = (
            _hung_database() or _nul_in_address(request) or _too_many_pages(request) or _nul_in_form(request)
        )
        return refuse(request, problem) if problem else get_response(request)

    return middleware


def explain_wrong_methods(get_response: Handler) -> Handler:
    """Django's own 405 has no body, so a browser shows a blank page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != HTTPStatus.METHOD_NOT_ALLOWED or request.path_info.startswith("/api/"):
            return response
        detail = (
            _(
                "This address works only through its button, so nothing was done. Go back, and press the "
                "button."
            )
            if request.method == "GET"
            else _("This address takes no form, so nothing was done. Go back, reload the page and try again.")
        )
        page = refuse(request, Problem(response.status_code, "method_not_allowed", detail))
        page["Allow"], page.cookies = response.get("Allow", ""), response.cookies
        return page

    return middleware


def _hung_database() -> Problem | None:
    """Each request would otherwise hold a thread for as long as a connection may take."""
    return UNAVAILABLE if watchdog.database_is_hung() else None


def _nul_in_form(request: HttpRequest) -> Problem | None:
    """A form's fields refuse a NUL themselves, but the admin reads some values with no form."""
    if request.method == "POST" and not request.path_info.startswith("/api/"):
        for name, values in request.POST.lists():
            if any("\0" in value for value in values):
                return Invalid(name[:60].replace("\0", ""), _("Text may not hold a NUL."))
    return None


def _nul_in_address(request: HttpRequest) -> Problem | None:
    """PostgreSQL fails on a NUL, even in a search."""
    if "\0" in request.path_info:
        return Invalid("address", _("It may not hold a NUL."))
    for parameter in request.META.get("QUERY_STRING", "").split("&"):
        if "%00" in parameter:
            name = unquote(parameter.partition("=")[0][:60].replace("%00", ""))
            return Invalid(name or "address", _("Text may not hold a NUL."))
    return None


def _too_many_pages(request: HttpRequest) -> Problem | None:
    """Counted apart from the API, so that reloading pages never costs anyone a move."""
    path = request.path_info
    # Probes have no final slash. The ways in have their own limits, which a neighbour cannot spend.
    if path.startswith("/api/") or not path.endswith("/") or PASSWORD_PATH.search(path):
        return None
    limiter = limiter_for("pages", settings.RATE_LIMIT)
    wait = limiter.take(request.user.pk or client_address(request)) if limiter else 0
    return TooSoon(_("Too many requests."), wait) if wait else None
