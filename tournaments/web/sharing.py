"""The page that gives the snippets for a club's own site."""

from typing import NamedTuple
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from tongist.core import languages
from tongist.core.http.link_previews import absolute
from tournaments import access
from tournaments.formats.registry import format_of
from tournaments.models import Season, Tournament
from tournaments.services.base import reading
from tournaments.web import link_previews
from tournaments.web.visiting import public_page, reader_of

FRAME = '<iframe src="{}" title="{}" width="100%" height="480" style="border: 0" loading="lazy"></iframe>'


class Snippet(NamedTuple):
    name: str
    label: str
    path: str
    code: str


@public_page
def tournament(request: HttpRequest, id: UUID) -> HttpResponse:
    visible = access.visible_tournaments(reader_of(request)).select_related("league")
    found = get_object_or_404(visible.prefetch_related(reading.stages_to_show()), id=id)
    labels = {"standings": _("Standings"), "fixtures": _("Fixtures")}
    if any(format_of(stage).is_bracket for stage in found.stages.all()):
        labels["bracket"] = _("Bracket")
    return _page(
        request,
        found,
        labels,
        back=reverse("tournaments:tournament", args=[id]),
        data=absolute(request, f"/api/v1/tournaments/{id}/standings/"),
        link_preview=link_previews.of_tournament(found),
    )


@public_page
def season(request: HttpRequest, id: UUID) -> HttpResponse:
    visible = Season.objects.filter(league__in=access.visible_leagues(reader_of(request)))
    found = get_object_or_404(visible.select_related("league"), id=id)
    return _page(
        request,
        found,
        {"season": _("The season's table")},
        back=reverse("tournaments:season", args=[id]),
        data=absolute(request, f"/api/v1/seasons/{id}/table/"),
        link_preview=link_previews.of_season(found, None),
    )


def _page(
    request: HttpRequest, subject: Tournament | Season, labels: dict[str, str], **context: object
) -> HttpResponse:
    language = languages.named(request.GET.get("shown_in", ""))
    query = {"language": language} if language else None
    snippets = []
    for name, label in labels.items():
        path = reverse(f"tournaments:embed_{name}", args=[subject.id], query=query)
        code = format_html(FRAME, absolute(request, path), label)
        snippets.append(Snippet(name, label, path, code))
    context |= {
        "subject": subject,
        "club": subject.league,
        "snippets": snippets,
        "shown": next((one for one in snippets if one.name == request.GET.get("show")), snippets[0]),
        "languages": languages.choices(),
        "shown_in": language,
    }
    return render(request, "tournaments/public/share.html", context)
