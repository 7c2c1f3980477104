"""Bare pages for a frame on a club's own site. Whoever asks, they are drawn as for a visitor."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from tongist.core import languages, zones
from tongist.core.http.language import pinned
from tongist.core.serving.shared_answers import shared_by_visitors
from tongist.core.streams.feeds import Stamps
from tournaments.services.reports.feeds import public_stamps
from tournaments.services.reports.season_stamps import public_season_stamps
from tournaments.web import leagues, tournament
from tournaments.web.visiting import View, tagged_page

# A frame has no cookies, so its links pass these on.
PASSED_ON = ("language", "zone")
NOT_IN_A_FRAME = ("all", "find", "match", "me", "par")


def _embed(name: str, context_of: Callable[[HttpRequest, UUID], dict[str, Any]], stamps: Stamps) -> View:
    @tagged_page
    def view(request: HttpRequest, id: UUID) -> HttpResponse:
        request.user, query = AnonymousUser(), request.GET.copy()
        for key in NOT_IN_A_FRAME:
            query.pop(key, None)
        request.GET = query  # type: ignore[assignment]
        language = pinned(request) or languages.of_browser(request.headers.get("Accept-Language", ""))
        with languages.override(language), zones.found_by(partial(zones.named, query.get("zone", ""))):
            try:
                context = context_of(request, id)
            except Http404:
                return render(request, "tournaments/embed/missing.html", status=404)
            passed_on = {key: query[key] for key in PASSED_ON if key in query}
            context |= {"embedded": True, "passed_on": passed_on}
            return render(request, f"tournaments/embed/{name}.html", context)

    return shared_by_visitors(stamps, view)


standings = _embed("standings", partial(tournament.context_of, fill=tournament.fill_standings), public_stamps)
fixtures = _embed("fixtures", partial(tournament.context_of, fill=tournament.fill_fixtures), public_stamps)
bracket = _embed("bracket", partial(tournament.context_of, fill=tournament.fill_bracket), public_stamps)
season = _embed("season", leagues.season_context, public_season_stamps)
