from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import path

from tournaments.admin.pages import league_for, page


def overview(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id)
    return page(request, "base.html", title=league.name, league=league)


urlpatterns = [path("league/<uuid:id>/", overview, name="league")]
