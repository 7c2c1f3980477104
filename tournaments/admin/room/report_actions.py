"""A referee settles a table whose players have not."""

from functools import partial
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _

from tournaments.admin.kit.actions import action_page
from tournaments.admin.kit.fields import reason_field
from tournaments.admin.kit.pages import actor_of, return_url, tournament_for
from tournaments.models import Role, Table
from tournaments.services.base import scopes
from tournaments.services.notify.reminders import place_of
from tournaments.services.reporting import overdue, report_reading, scores, seats


def report(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.REFEREE)
    table = get_object_or_404(tournament.tables, id=table_id)
    latest, sides = report_reading.latest(table), seats.sides_at(table)
    is_open = latest and latest.status in report_reading.OPEN and table.status == Table.Status.PLAYING
    fields = {
        "report": forms.UUIDField(widget=forms.HiddenInput, initial=latest and latest.id),
        "reason": reason_field(),
    }
    return action_page(
        request,
        partial(overdue.accept, actor_of(request), table),
        fields,
        return_url(request, tournament, "", table.id),
        template="report.html",
        title=_("The report of {table}").format(table=place_of(table)),
        intro="" if is_open else _("No report waits at this table."),
        button=_("Accept these scores") if is_open else "",
        scope=scopes.table(table),
        tournament=tournament,
        table=table,
        report=latest,
        rows=latest and report_reading.ranked(latest, sides),
        doubts=latest and scores.doubts(table, scores.stored(latest.games)),
        objectors=latest and [side.entry for side in sides if str(side.entry_id) in latest.objectors],
    )


urlpatterns = [path("tournament/<uuid:id>/table/<uuid:table_id>/report/", report, name="table_report")]
