"""What goes on the wall and on the tables: the poster, table slips and private slips."""

from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core.http.link_previews import absolute
from tongist.core.problems import Problem
from tournaments.admin.kit.actions import action_page
from tournaments.admin.kit.pages import actor_of, page, tournament_for
from tournaments.models import Role, Round, Tournament
from tournaments.services.base import hall_addresses, reading, scopes
from tournaments.services.base.finding import sort_key
from tournaments.services.entries import private_links, walk_ins

# Each has a QR code, which takes a while to make.
SLIPS_AT_A_TIME = 120


def poster(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    door = hall_addresses.of_page(request, "join", id, code=walk_ins.door_code(tournament))
    return _sheet(request, tournament, "poster", door=door)


def table_slips(request: HttpRequest, id: UUID, round_id: UUID) -> HttpResponse:
    """The whole table sees one, so its code leads each of them to their own page, and lets nobody in."""
    tournament = tournament_for(request, id)
    round_ = get_object_or_404(Round.objects.with_stage(), id=round_id, stage__tournament=tournament)
    tables = reading.tables_of(tournament, drafts=True).filter(round=round_)
    rows = _some(
        request, tables.annotate(seated=Count("sides")).filter(seated__gt=1).order_by("group", "number")
    )
    address = hall_addresses.of_page(request, "board", id)
    return _sheet(request, tournament, "table_slips", round=round_, rows=rows, address=address)


def private_slips(request: HttpRequest, id: UUID, entry_id: UUID | None = None) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    if entry_id:
        get_object_or_404(tournament.entries, id=entry_id)
    try:
        entries = private_links.entries_with_slips(actor_of(request), tournament)
    except Problem as problem:
        return page(
            request, "form.html", title=_("Private slips"), tournament=tournament, warning=problem.detail
        )
    rows = _some(request, entries.filter(id=entry_id) if entry_id else entries)
    join = hall_addresses.of_page(request, "join", id)
    slips = [
        (link, hall_addresses.of_page(request, "private_link", key=link.key) if link.key else join)
        for link in sorted(private_links.links_of(rows), key=lambda link: sort_key(link.account.name))
    ]
    return _sheet(request, tournament, "private_slips", rows=rows, slips=slips, entry_id=entry_id)


def replace_link(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    entry = get_object_or_404(tournament.entries, id=entry_id)
    members = User.objects.filter(id__in=entry.account_ids)
    whose = forms.ModelChoiceField(members, label=_("Whose"), widget=forms.RadioSelect)
    return action_page(
        request,
        partial(private_links.replace, actor_of(request), entry),
        {"player": whose} if entry.partner_id else {},
        reverse("admin:entry_private_slip", args=[id, entry.id]),
        scope=scopes.entry(entry),
        title=_("Replace the private link: {entry}").format(entry=entry),
        button=_("Replace"),
        warning=_(
            "The old slip stops working at once, also on a phone that has opened it. Print the new one."
        ),
        tournament=tournament,
    )


def _some(request: HttpRequest, rows: Any) -> Page[Any]:
    return Paginator(rows, SLIPS_AT_A_TIME).get_page(request.GET.get("page"))


def _sheet(request: HttpRequest, tournament: Tournament, name: str, **context: Any) -> HttpResponse:
    site, reached = absolute(request, "/").rstrip("/"), hall_addresses.reaches_phones(request)
    return page(request, f"print/{name}.html", tournament=tournament, site=site, reached=reached, **context)


TOURNAMENT = "tournament/<uuid:id>/"
urlpatterns = [
    path(TOURNAMENT + "poster/", poster, name="tournament_poster"),
    path(TOURNAMENT + "round/<uuid:round_id>/slips/", table_slips, name="round_slips"),
    path(TOURNAMENT + "private-slips/", private_slips, name="tournament_private_slips"),
    path(TOURNAMENT + "entry/<uuid:entry_id>/private-slip/", private_slips, name="entry_private_slip"),
    path(TOURNAMENT + "entry/<uuid:entry_id>/replace-link/", replace_link, name="entry_replace_link"),
]
