"""The page for a screen in the hall."""

from uuid import UUID

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tournaments import access
from tournaments.models import Entry, Role, Table, Tournament
from tournaments.services.base import hall_addresses
from tournaments.services.entries import walk_ins
from tournaments.services.play import round_clock
from tournaments.services.reports.projection import Projection
from tournaments.web import link_previews
from tournaments.web.visiting import public_page, reader_of

MOST_TABLES_NAMED = 12


@public_page
def projector(request: HttpRequest, id: UUID) -> HttpResponse:
    reader, part = reader_of(request), request.GET.get("part", "")[:9]
    tournament = get_object_or_404(access.visible_tournaments(reader).select_related("league"), id=id)
    shown = Projection(tournament, int(part) if part.isdecimal() else 0)
    context = {"tournament": tournament, "league": tournament.league, "shown": shown}
    context["link_preview"] = link_previews.of_tournament(tournament, next(iter(shown.rounds), None))
    if tournament.status == Tournament.Status.OPEN:
        may_invite = access.has_role(reader, tournament.league_id, Role.ORGANISER)
        code = {"code": walk_ins.door_code(tournament)} if may_invite else {}
        entered = tournament.entries.filter(status=Entry.Status.ENTERED)
        context |= {
            "door": hall_addresses.of_page(request, "join", id, **code),
            **entered.aggregate(entered=Count("id"), here=Count("id", filter=Q(checked_in=True))),
        }
    elif shown.rounds:
        round_ = shown.rounds[0]
        playing = round_.tables.filter(status=Table.Status.PLAYING).order_by("group", "number")
        count = playing.count()
        context |= {
            "round": round_,
            "clock": next(reversed(round_clock.clocks_of(tournament)), None),
            "playing": count,
            "last_tables": playing if count <= MOST_TABLES_NAMED and round_.stage.groups == 1 else [],
        }
    return render(request, "tournaments/projector/page.html", context)
