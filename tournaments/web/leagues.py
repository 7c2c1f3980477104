"""The public pages of leagues and their seasons."""

from typing import Any
from uuid import UUID

from django.db.models import Case, Count, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce, Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core.finding import sought_in
from tongist.core.http.pages import paged
from tournaments import access
from tournaments.formats.seasons import TIE_BREAKS
from tournaments.models import Entry, League, Season, Tournament
from tournaments.services.base import finding, reading
from tournaments.services.leagues import ratings, season_tables
from tournaments.web import link_previews
from tournaments.web.visiting import public_page, reader_of, tagged_page

SHORT_LIST = 20


def listed_leagues(reader: User | None) -> QuerySet[League]:
    """Those with play under way come first."""
    return (
        access.visible_leagues(reader)
        .annotate(
            events=Count("tournaments"),
            live=Count("tournaments", filter=Q(tournaments__status=Tournament.Status.RUNNING)),
        )
        .order_by("-live", Lower("name"), "id")
    )


def listed_tournaments(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    """Those under way, then those to come, then the past from the latest."""
    stage = Case(When(status=Tournament.Status.OPEN, then=1), When(ended_at=None, then=0), default=2)
    entered = Entry.objects.filter(tournament=OuterRef("id"), status=Entry.Status.ENTERED).values(
        "tournament"
    )
    return (
        tournaments.annotate(entered=Coalesce(Subquery(entered.annotate(n=Count("*")).values("n")), 0))
        .select_related("league")
        .prefetch_related(reading.stages_to_show())
        .order_by(stage, "-ended_at", "-created_at", "id")
    )


@public_page
def leagues(request: HttpRequest) -> HttpResponse:
    rows = paged(request, listed_leagues(reader_of(request)))
    return render(request, "tournaments/public/leagues.html", {"leagues": rows})


@public_page
def league(request: HttpRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(access.visible_leagues(reader_of(request)), id=id)
    sought = finding.in_ratings(found, sought_in(request))
    tournaments = paged(request, listed_tournaments(found.tournaments.all()), SHORT_LIST)
    rated = paged(request, ratings.ratings_of(found), SHORT_LIST, "ratings", sought)
    context = {
        "league": found,
        "club": found,
        "found": sought,
        "tournaments": tournaments,
        "seasons": paged(request, found.seasons.all(), SHORT_LIST, "seasons"),
        "ratings": rated,
        "link_preview": link_previews.of_league(found, tournaments, rated),
    }
    return render(request, "tournaments/public/league.html", context)


@tagged_page
def season(request: HttpRequest, id: UUID) -> HttpResponse:
    context = season_context(request, id)
    found = context["season"]
    context |= {
        "tie_breaks": _(TIE_BREAKS),
        "tournaments": paged(request, listed_tournaments(season_tables.tournaments_of(found)), SHORT_LIST),
        "link_preview": link_previews.of_season(found, next(iter(context["divisions"]), None)),
    }
    return render(request, "tournaments/public/season.html", context)


def season_context(request: HttpRequest, id: UUID) -> dict[str, Any]:
    seasons = Season.objects.filter(league__in=access.visible_leagues(reader_of(request)))
    found = get_object_or_404(seasons.select_related("league"), id=id)
    tables = season_tables.tables_of(found)
    sought = season_tables.find(found, tables, sought_in(request))
    return {
        "season": found,
        "club": found.league,
        "divisions": [
            (
                table,
                paged(
                    request,
                    table.rows,
                    key=f"division{table.division.level}",
                    found=season_tables.found_in(table, sought),
                ),
            )
            for table in tables
        ],
        "found": sought,
        "is_long": sum(len(table.rows) for table in tables) > SHORT_LIST,
        "moves": any(table.kept.leaving for table in tables),
    }
