"""Each player's fair play signals, for a league's referees."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from games.presentation import signals
from tongist.accounts.models import User
from tournaments.admin.kit.pages import league_for, page, paged
from tournaments.models import Role
from tournaments.services.reports import skill


def fair_play(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id, Role.REFEREE)
    players = skill.signals_in(league)
    flagged = sum(player.flagged for player in players)
    known = User.objects.filter(id__in=[player.account for player in players])
    names = {str(account.id): _named(account) for account in known.only("username", "display_name")}
    if term := request.GET.get("q", "").strip().casefold():
        players = [player for player in players if term in names[player.account].casefold()]
    rows = paged(request, players)
    cards = [
        {
            "name": names[player.account],
            "flagged": player.flagged,
            "verdict": signals.verdict(player),
            "signals": [
                (
                    signal,
                    signals.signal_words(signal, names.__getitem__),
                    [(move, signals.move_words(signal, move, names.__getitem__)) for move in signal.moves],
                )
                for signal in sorted(player.signals, key=lambda one: not one.flagged)
            ],
        }
        for player in rows
    ]
    return page(
        request,
        "fair_play.html",
        title=_("Fair play"),
        league=league,
        rows=rows,
        cards=cards,
        flagged=flagged,
        caution=_(signals.CAUTION),
        waiting=skill.unreviewed(league),
        most=skill.MOST_DEALS_WEIGHED,
    )


def _named(account: User) -> str:
    """Anyone may take another's display name, and a flag must not fall on the wrong person."""
    return f"{account.name} ({account.username})" if account.display_name else account.username


urlpatterns = [path("league/<uuid:id>/fair-play/", fair_play, name="league_fair_play")]
