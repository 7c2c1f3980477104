from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import path

from tournaments.admin.pages import page, tournament_for


def overview(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    return page(request, "base.html", title=tournament.name, tournament=tournament)


urlpatterns = [
    path("tournament/<uuid:id>/", overview, name="tournaments_tournament_change"),
    path("tournament/<uuid:id>/entries/", overview, name="tournament_entries"),
    path("tournament/add/", overview, name="tournaments_tournament_add"),
]
