"""A browser that has opened a private link keeps its key in a cookie, and never in an address."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from tongist.accounts.services import attempts
from tongist.core.api.errors import refuse
from tongist.core.api.throttling import client_address
from tongist.core.db import watchdog
from tongist.core.http.content_policy import Handler
from tongist.core.problems import Problem
from tournaments.link_reach import reaches
from tournaments.services.entries import private_links
from tournaments.services.entries.private_links import Link

COOKIE = "tongist_slip"
KEPT_FOR = timedelta(days=365)
ENDED = Problem(404, "link_ended", private_links.DEAD)
# Only here is the cookie looked at, so it costs a move no query.
IN_REACH = ("/tournaments/", "/disputes/", "/api/v1/tournaments/", "/api/v1/disputes/")


def use_private_link(get_response: Handler) -> Handler:
    """Where the link reaches, the request is its holder's. Anywhere else it is as if there were none.

    It stands before the rate limit, since a whole hall may share one address.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        key = request.COOKIES.get(COOKIE)
        if key and request.path_info.startswith(IN_REACH) and not watchdog.database_is_hung():
            link = private_links.find(key)
            if link and reaches(link, request):
                request.user = link.holder()
            # A script's request keeps the cookie, so that a person gets to read why the link has ended.
            elif not link and "text/html" in request.headers.get("Accept", ""):
                is_its_own = str(private_links.tournament_of(key)) in request.path_info
                tell = is_its_own and not request.user.is_authenticated
                return _forget(refuse(request, ENDED) if tell else get_response(request))
        response = get_response(request)
        # Whoever logs in or out is done with the link.
        return _forget(response) if key and request.session.modified else response

    return middleware


def _forget(response: HttpResponse) -> HttpResponse:
    if COOKIE not in response.cookies:  # Or it has just been given a new one.
        response.delete_cookie(COOKIE)
    return response


@never_cache
@require_safe
def open_link(request: HttpRequest) -> HttpResponse:
    """It shows no page, so the key is in no referrer."""
    link = private_links.find(request.GET.get("key", "").strip())
    if link is None:
        try:
            attempts.count_wrong_token(client_address(request))
        except Problem as too_soon:
            return refuse(request, too_soon)
        return refuse(request, ENDED)
    return keep(link, redirect("tournaments:tournament", link.entry.tournament_id))


@require_POST
def forget_link(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("This browser has forgotten the private link. Open it again to go on."))
    return _forget(redirect("accounts:home"))


def keep(link: Link, response: HttpResponse) -> HttpResponse:
    assert link.key is not None
    response.set_cookie(COOKIE, link.key, KEPT_FOR, secure=settings.BEHIND_TLS, httponly=True, samesite="Lax")
    return response
