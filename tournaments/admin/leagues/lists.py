"""The paged lists that several pages show, and the list of all the reader's tournaments."""

from typing import Any

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from tournaments import access
from tournaments.admin.kit.pages import actor_of, page, paged
from tournaments.models import Entry, JournalEntry, Tournament
from tournaments.services.base import journal


def searched(request: HttpRequest, rows: QuerySet[Any], *columns: str) -> QuerySet[Any]:
    """Narrows `rows` by what search.html asks for."""
    if term := request.GET.get("q", "").replace("\x00", "").strip():
        rows = rows.filter(Q(*((f"{column}__icontains", term) for column in columns), _connector=Q.OR))
    status = request.GET.get("status")
    return rows.filter(status=status) if status in rows.model.Status.values else rows


def tournaments_page(request: HttpRequest, tournaments: QuerySet[Tournament]) -> dict[str, Any]:
    """The context for tournament_rows.html."""
    rows = (
        searched(request, tournaments, "name")
        .select_related("league", "division__season")
        .annotate(entered=Count("entries", filter=Q(entries__status=Entry.Status.ENTERED)))
        .order_by("-created_at", "id")
    )
    return {"rows": paged(request, rows), "statuses": Tournament.Status.choices}


def journal_page(request: HttpRequest, entries: QuerySet[JournalEntry]) -> dict[str, Any]:
    """The context for journal_rows.html."""
    rows = paged(request, entries.select_related("actor", "reason", "tournament"))
    return {"rows": rows, "lines": journal.lines(rows, lambda account: account.name)}


def tournaments(request: HttpRequest) -> HttpResponse:
    mine = access.tournaments_staffed_by(actor_of(request))
    return page(request, "tournaments.html", title=_("Tournaments"), **tournaments_page(request, mine))


urlpatterns = [path("tournament/", tournaments, name="tournaments_tournament_changelist")]
