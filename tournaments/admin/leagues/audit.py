"""Asks for an audit of a league, or of the whole database, and shows how it is going."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _

from tournaments.admin.kit.pages import actor_of, league_for, page
from tournaments.models import AuditRun, League
from tournaments.services.audit import runs

REFRESH_SECONDS = 2


def of_league(request: HttpRequest, id: UUID) -> HttpResponse:
    return _audit_page(request, league_for(request, id))


def of_everything(request: HttpRequest) -> HttpResponse:
    if not actor_of(request).is_superuser:
        raise PermissionDenied
    return _audit_page(request, None)


def _audit_page(request: HttpRequest, league: League | None) -> HttpResponse:
    if request.method == "POST":
        runs.ask(actor_of(request), league)
        return redirect(request.path)
    run = AuditRun.objects.filter(league=league).first()
    title = _("Audit") if league else _("Audit of the whole database")
    response = page(request, "audit.html", title=title, league=league, run=run)
    if run and not run.finished_at:
        response["Refresh"] = REFRESH_SECONDS
    return response


urlpatterns = [
    path("league/<uuid:id>/audit/", of_league, name="league_audit"),
    path("audit/", of_everything, name="audit"),
]
