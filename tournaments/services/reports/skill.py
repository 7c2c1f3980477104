"""What the reviews of a league's games add up to: points above par, a player's trend, and fair play."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from games.analysis import fair_play
from games.analysis.findings import SeatTotals
from games.engine.state import Status
from games.models import Game, Seat
from games.services import reviews
from tongist.accounts.models import User
from tongist.core.problems import Invalid
from tournaments.models import League, TableGame

MOST_DEALS_WEIGHED = 10_000
EVENTS_IN_A_PART = 20_000


def above_par(entries: Collection[UUID]) -> dict[UUID, float]:
    """Each entry's, in those of its games that count and have been reviewed. A team adds its players'."""
    links = TableGame.objects.filter(table__sides__entry__in=entries, void=False)
    seated = dict(links.values_list("game", "entries"))
    sums: dict[UUID, float] = defaultdict(float)
    for game, seats in reviews.totals_in(list(seated)).items():
        for seat, totals in enumerate(seats):
            if totals.deals:
                sums[UUID(seated[game][seat % len(seated[game])])] += totals.above_par
    return {entry: round(sums[entry], 1) for entry in entries if entry in sums}


def trend(player: User, leagues: QuerySet[League], most: int, *, friendlies: bool) -> list[SeatTotals]:
    """Of their latest reviewed games with a scored deal, oldest first."""
    counted = TableGame.objects.filter(table__tournament__league__in=leagues, void=False)
    shown = Q(game__in=counted.values("game"))
    seats = Seat.objects.filter(
        shown | Q(game__host=None) if friendlies else shown, player=player, game__review__isnull=False
    )
    latest = dict(seats.order_by("-ended_at").values_list("game", "number")[:most])
    totals = reviews.totals_in(list(latest))
    return [totals[game][seat] for game, seat in reversed(latest.items()) if totals[game][seat].deals]


def signals_in(league: League) -> list[fair_play.Player]:
    return fair_play.players_in(reviews.evidence_of(_games(league), MOST_DEALS_WEIGHED))


def unreviewed(league: League) -> int:
    return _games(league).filter(reviewed=False, ended_at__isnull=False).count()


def finished_games(league: League) -> QuerySet[Game]:
    return _games(league).filter(status=Status.FINISHED.value).order_by("ended_at", "id")


def part_of_games(league: League, after: UUID | None) -> tuple[list[Game], bool]:
    """The next finished games that one answer can carry, and whether there are more."""
    games = finished_games(league)
    if after:
        if (last := games.filter(id=after).first()) is None:
            raise Invalid("after", _("Give the id of one of this league's finished games."))
        games = games.filter(Q(ended_at__gt=last.ended_at) | Q(ended_at=last.ended_at, id__gt=after))
    part, events = list[Game](), 0
    for game in games.iterator(200):
        if events >= EVENTS_IN_A_PART:
            return part, True
        part.append(game)
        events += game.seq
    return part, False


def _games(league: League) -> QuerySet[Game]:
    return Game.objects.filter(host__in=league.tournaments.values("id"))
