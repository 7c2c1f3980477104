"""What a table's players offered and told one another, for the staff."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _

from tournaments.admin.kit.pages import page, tournament_for
from tournaments.models import Role
from tournaments.services.play import time_notices
from tournaments.services.play.tables import describe
from tournaments.services.reports import offers


def table_offers(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.AUDITOR)
    table = offers.table_in_full(get_object_or_404(tournament.tables, id=table_id))
    return page(
        request,
        "offers.html",
        title=_("Offers at {table}").format(table=describe(table)),
        tournament=tournament,
        table=table,
        offers=sorted(offers.offered_at(table), key=lambda offered: offered.proposal.made_at),
        at_risk=offers.at_risk(table),
        notes=offers.notes_at(table),
        rule=time_notices.rule_in_words(tournament) if tournament.times_are_agreed else "",
    )


urlpatterns = [path("tournament/<uuid:id>/table/<uuid:table_id>/offers/", table_offers, name="table_offers")]
