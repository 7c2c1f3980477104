"""A player's results and ratings, in the leagues that the reader may see."""

from itertools import accumulate
from typing import Any
from uuid import UUID

from django.db.models import Prefetch, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from games.analysis.findings import SeatTotals
from tongist.accounts.models import User
from tongist.core.http.pages import paged
from tournaments import access
from tournaments.models import Rating, Side, Table, TableGame
from tournaments.services.entries.entries import entries_of
from tournaments.services.leagues.ratings import STARTING_VALUE
from tournaments.services.reports import fixtures, skill
from tournaments.services.reports.results import marks_of
from tournaments.web import link_previews
from tournaments.web.chart import chart_of
from tournaments.web.leagues import SHORT_LIST
from tournaments.web.visiting import public_page, reader_of

CHARTED_GAMES = 100


@public_page
def player(request: HttpRequest, id: UUID) -> HttpResponse:
    reader, found = reader_of(request), get_object_or_404(User, id=id)
    leagues = access.visible_leagues(reader)
    sides = Side.objects.filter(
        Q(player=found) | Q(partner=found),
        table__tournament__league__in=leagues,
        table__round__published=True,
    )
    known = (
        found == reader
        or sides.exists()
        or entries_of(found).filter(tournament__league__in=leagues).exists()
        or found.divisions.filter(division__season__league__in=leagues).exists()
    )
    if not known:
        raise Http404
    results = (
        sides.filter(table__status=Table.Status.FINISHED)
        .select_related("table__tournament__league")
        .with_stage()
        .prefetch_related(
            Prefetch("table__sides", Side.objects.select_related("entry", "player", "partner")),
            Prefetch("table__games", TableGame.objects.filter(void=False).select_related("game")),
        )
        .order_by(
            "-table__tournament__created_at", "-table__round__stage__number", "-table__round__number", "id"
        )
    )
    ratings = found.ratings.filter(league__in=leagues).select_related("league").order_by("-games", "id")
    shown = paged(request, results, SHORT_LIST)
    to_play = [*fixtures.seated_for(found, reader), *fixtures.later_for(found, reader)]
    context = {
        "player": found,
        "fixtures": fixtures.named(paged(request, fixtures.soonest_first(to_play), SHORT_LIST, "fixtures")),
        "results": shown,
        "marks": marks_of(side.table for side in shown),
        "histories": [_history(rating) for rating in ratings],
        "trend": _trend(skill.trend(found, leagues, CHARTED_GAMES, friendlies=found == reader)),
        # Any other reader's page may tell of private leagues.
        "link_preview": None if reader else link_previews.of_player(shown.paginator.count, ratings),
    }
    return render(request, "tournaments/public/player.html", context)


def _history(rating: Rating) -> dict[str, Any]:
    changes = list(rating.changes.order_by("-games")[:CHARTED_GAMES])[::-1]
    values = [change.value for change in changes]
    if len(changes) < CHARTED_GAMES:
        values.insert(0, STARTING_VALUE)
    return {
        "rating": rating,
        "changes": changes,
        "chart": chart_of(values) if changes else None,
        "first": values[0],
        "lowest": min(values),
        "highest": max(values),
    }


def _trend(games: list[SeatTotals]) -> dict[str, Any] | None:
    if not games:
        return None
    sums = [0, *accumulate(game.above_par for game in games)]
    return {
        "games": len(games),
        "deals": sum(game.deals for game in games),
        "par": round(sum(game.par for game in games)),
        "above_par": round(sums[-1]),
        "cost": sum(game.cost for game in games) / max(sum(game.moves for game in games), 1),
        "chart": chart_of(sums),
    }
