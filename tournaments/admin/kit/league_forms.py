"""A form about a league or a season, which is refused if what it showed has changed."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from tournaments.admin.kit.actions import Fields, action_page
from tournaments.admin.kit.staleness import sent_with
from tournaments.models import League
from tournaments.services.base.freshness import Fact, Seen, digest_of
from tournaments.services.leagues import freshness


def fresh_page(
    request: HttpRequest,
    action: Callable[..., Any],
    fields: forms.Form | Fields,
    back: str = "",
    *,
    league: League,
    facts: Callable[[], list[Fact]],
    **context: Any,
) -> HttpResponse:
    """As `action_page`."""
    sent = sent_with(request).digest

    def if_unchanged(**answers: Any) -> Any:
        with freshness.unchanged(league, facts, sent):
            return action(**answers)

    seen = Seen(digest=sent or digest_of(facts()))
    return action_page(request, if_unchanged, fields, back, league=league, seen=seen, **context)
