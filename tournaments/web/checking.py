"""The page Check a file."""

from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from games import translation
from tongist.core.api.throttling import client_address
from tongist.core.http.pages import form_page
from tongist.core.keys import signing
from tongist.core.limits.uploads import is_over_the_limit
from tongist.core.problems import Problem, TooSoon
from tournaments.audit.verdict import AT_FAULT, HOLDS, MEGABYTE, NO_RECORD, Verdict
from tournaments.services.audit import uploads

OUTCOMES = {HOLDS: "holds", AT_FAULT: "fails", NO_RECORD: "unreadable"}
POINT = "  - "
MOST_POINTS = 200


class Part(NamedTuple):
    """A paragraph, or the title of a list."""

    text: str
    points: list[str]


@never_cache
@form_page
def check(request: HttpRequest) -> HttpResponse:
    most_bytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    megabytes = most_bytes // MEGABYTE
    too_big = _(
        "This is too big for this page, which takes {megabytes} MB. Try a proof with only your own "
        "games, or check it without this server."
    ).format(megabytes=megabytes)
    context: dict[str, Any] = {"most_bytes": most_bytes, "too_big": too_big, "keys": signing.public_keys()}
    refusal = None
    try:
        if is_over_the_limit(request):
            raise Problem(413, "too_large", too_big)
        if "file" in request.FILES:
            context["verdict"] = _laid_out(_verdict(request))
        elif request.method == "POST":
            context["refusal"] = _("Choose a record, a proof or a bundle to check.")
    except Problem as problem:
        context["refusal"] = refusal = problem
    response = render(
        request, "tournaments/public/check.html", context, status=refusal.status if refusal else 200
    )
    if isinstance(refusal, TooSoon):
        response["Retry-After"] = refusal.seconds
    return response


def _verdict(request: HttpRequest) -> Verdict:
    file, receipts = request.FILES.getlist("file")[0], request.FILES.getlist("receipts")
    caller = str(request.user.pk or client_address(request))
    return uploads.check(caller, file.read(), [one.read() for one in receipts])


def _laid_out(verdict: Verdict) -> dict[str, Any]:
    headline, *rest = verdict.lines
    parts: list[Part] = []
    for line in filter(None, rest):
        if parts and line.startswith(POINT):
            parts[-1].points.append(line.removeprefix(POINT))
        else:
            parts.append(Part(line, []))
    for __, points in parts:
        if len(points) > MOST_POINTS:
            count = len(points) - MOST_POINTS
            points[MOST_POINTS:] = [
                _("and {count} more, which tongist verify lists").format(count=translation.number(count))
            ]
    return {"outcome": OUTCOMES[verdict.status], "headline": headline, "parts": parts}
