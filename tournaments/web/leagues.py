"""The public pages of leagues and their seasons."""

from uuid import UUID

from django.db.models import Case, Count, Q, QuerySet, When
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tongist.accounts.models import User
from tongist.core.http.pages import paged
from tournaments import access
from tournaments.formats.seasons import TIE_BREAKS
from tournaments.models import Entry, League, Season, Tournament
from tournaments.services.leagues import ratings, season_tables
from tournaments.web.visiting import public_page, reader_of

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
    return (
        tournaments.annotate(entered=Count("entries", filter=Q(entries__status=Entry.Status.ENTERED)))
        .select_related("league")
        .prefetch_related("stages")
        .order_by(stage, "-ended_at", "-created_at", "id")
    )


@public_page
def leagues(request: HttpRequest) -> HttpResponse:
    rows = paged(request, listed_leagues(reader_of(request)))
    return render(request, "tournaments/public/leagues.html", {"leagues": rows})


@public_page
def league(request: HttpRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(access.visible_leagues(reader_of(request)), id=id)
    context = {
        "league": found,
        "tournaments": paged(request, listed_tournaments(found.tournaments.all()), SHORT_LIST),
        "seasons": paged(request, found.seasons.all(), SHORT_LIST, "seasons"),
        "ratings": paged(request, ratings.ratings_of(found), SHORT_LIST, "ratings"),
    }
    return render(request, "tournaments/public/league.html", context)


@public_page
def season(request: HttpRequest, id: UUID) -> HttpResponse:
    seasons = Season.objects.filter(league__in=access.visible_leagues(reader_of(request)))
    found = get_object_or_404(seasons.select_related("league"), id=id)
    tables = season_tables.tables_of(found)
    moves = {move.player: move for move in season_tables.moves_of(found, tables)}
    divisions = []
    for table in tables:
        rows = paged(request, table.rows, key=f"division{table.division.level}")
        lines = [
            (
                row,
                season_tables.rounded(row.points),
                season_tables.results_of(table, row),
                moves.get(row.player),
            )
            for row in rows
        ]
        divisions.append((table, rows, lines))
    context = {
        "season": found,
        "divisions": divisions,
        "moves": moves,
        "tie_breaks": TIE_BREAKS,
        "tournaments": paged(request, listed_tournaments(season_tables.tournaments_of(found)), SHORT_LIST),
    }
    return render(request, "tournaments/public/season.html", context)
