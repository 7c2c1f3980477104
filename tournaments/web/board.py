"""A player's page of their table with real cards: its report, its score pad and its disputes.

Every part of it is at one address, told apart by `?do=`.
"""

from collections.abc import Callable
from typing import Any, cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from tongist.accounts.models import User
from tongist.accounts.services import logins
from tongist.core.api.errors import refuse
from tongist.core.http.pages import form_page, posted, refusals_on
from tongist.core.problems import Problem
from tongist.core.streams.responses import stream_response
from tournaments import access
from tournaments.log.reports import may_confirm, may_replace
from tournaments.models import Dispute, Entry, Report, Side, Table, Tournament
from tournaments.services.disputes import dispute_reading, disputes, result_disputes
from tournaments.services.reporting import pads, report_reading, reports, scores, seats
from tournaments.services.reporting.seats import Seat
from tournaments.services.reports.board_feed import BoardFeed
from tournaments.web import board_forms
from tournaments.web.entering import held_entries
from tournaments.web.forms import CommentForm, ResultDisputeForm

EARLIER_SHOWN = 20


@never_cache
@login_required
@form_page
def own_page(request: HttpRequest, id: UUID) -> HttpResponseBase:
    player = cast(User, request.user)
    tournament = get_object_or_404(access.visible_tournaments(player), id=id)
    if (entry := held_entries(player).filter(tournament=tournament).first()) is None:
        # Anyone in the hall may scan a table's slip.
        detail = _("You are not playing in {tournament}. If you should be, ask the organiser.").format(
            tournament=tournament.name
        )
        return refuse(request, Problem(404, "not_entered", detail))
    if "stream" in request.GET:
        login = logins.session_login(player, request.session.session_key or "")
        return stream_response(cast(Any, request), BoardFeed(entry), login)
    tables = Table.objects.filter(sides__entry=entry, round__published=True).exclude(status=Table.Status.VOID)
    tables = tables.select_related("tournament__league").with_stage()
    if "table" not in request.GET:
        return _overview(request, entry, list(tables), None)
    id_ = _id(request.GET["table"])
    if (table := tables.filter(id=id_).first() if id_ else None) is None:
        messages.error(request, _("You are no longer seated at that table, so nothing was changed."))
        return redirect(request.path)
    if (step := _STEPS.get(request.GET.get("do", ""))) is None:
        return _overview(request, entry, list(tables), table)
    try:
        return step(request, seats.seat_of(table, player))
    except Problem as problem:
        messages.error(request, problem.detail)
        return redirect(request.path)


def _overview(request: HttpRequest, entry: Entry, tables: list[Table], chosen: Table | None) -> HttpResponse:
    # A postponed table may come before the one that is being played.
    unfinished = (
        one
        for status in (Table.Status.PLAYING, Table.Status.SEATED)
        for one in tables
        if one.status == status
    )
    table = chosen or next(unfinished, tables[-1] if tables else None)
    tournament = table.tournament if table else Tournament.objects.select_related("league").get(entries=entry)
    earlier = Side.objects.filter(entry=entry, table__in=tables, table__status=Table.Status.FINISHED)
    context = {
        "entry": entry,
        "tournament": tournament,
        "league": tournament.league,
        "club": tournament.league,
        "table": table,
        "chosen": chosen,
        "earlier": earlier.exclude(table=table).with_stage().order_by("-id")[:EARLIER_SHOWN],
    }
    return render(request, "tournaments/board/table.html", context | (_at(table, entry) if table else {}))


def _at(table: Table, entry: Entry) -> dict[str, Any]:
    pad, report = pads.Pad(table), report_reading.latest(table)
    sides, in_play = pad.sides, table.status == Table.Status.PLAYING and table.tournament.over_the_board
    context: dict[str, Any] = {"sides": sides, "in_play": in_play, "pad": pad, "games": _pad_games(pad)}
    context["may_report"] = in_play and table.tournament.players_report
    if table.status == Table.Status.FINISHED:
        context["sides"] = sorted(sides, key=lambda side: side.place or 0)
        context["source"] = report and report_reading.status_of(report)
        context["may_dispute"] = result_disputes.is_disputable(table)
        context["disputes"] = dispute_reading.in_full(table.disputes.filter(game=None))
    elif report and report.status in report_reading.OPEN:
        own, author = str(entry.id), str(report.entry_id)
        context |= {
            "report": report,
            "rows": report_reading.ranked(report, sides),
            "doubts": scores.doubts(table, scores.stored(report.games)),
            "objectors": [side.entry for side in sides if str(side.entry_id) in report.objectors],
            "is_own": own == author,
            "may_confirm": may_confirm(own, author, report.objectors),
            "may_contest": own != author
            and (report.status == Report.Status.WAITING or own not in report.objectors),
            "may_report": context["may_report"] and may_replace(own, author, report.status),
        }
    return context


def _pad_games(pad: pads.Pad) -> list[dict[str, Any]]:
    """Each deal has each side's points, or None if it comes after the game's end."""
    count = len(pad.here)
    return [
        {
            "number": number,
            "sheet": sheet,
            "deals": [
                [sum(line.total for line in sheet.lines[at][side::count]) for side in range(count)]
                if at < len(sheet.lines)
                else None
                for at in range(len(deals))
            ],
        }
        for number, (deals, sheet) in enumerate(zip(pad.games, pad.sheets, strict=True), start=1)
        if deals
    ]


def _report(request: HttpRequest, seat: Seat) -> HttpResponse:
    table, pad, latest = seat.table, pads.Pad(seat.table), report_reading.latest(seat.table)
    if request.method != "POST":
        seats.require_in_play(table)
    own = latest and latest.entry_id == seat.entry.id and scores.stored(latest.games)
    count = table.round.stage.games_per_table
    form, doubts = board_forms.ScoresForm(posted(request), pad.sides, count, own or pad.result), []
    if form.is_valid():
        with refusals_on(form):
            doubts = scores.doubts(table, scores.read(table, pad.sides, form.given()))
            if not doubts or "stopped_early" in request.POST:
                agreed = report_reading.is_the_result(reports.report(seat, form.given()))
                if agreed:
                    return _done(
                        request,
                        _("Your scores for {round} agree with another side's, and are the result.").format(
                            round=table.round.name
                        ),
                    )
                return _done(
                    request, _("Your scores for {round} are reported.").format(round=table.round.name)
                )
    return _ask(request, seat, "scores", form, doubts=doubts)


def _confirm(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.method != "POST":
        return redirect(request.path)
    reports.confirm(seat, _seen(request))
    return _done(request, _("The result of {round} is confirmed.").format(round=seat.table.round.name))


def _withdraw(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.method != "POST":
        return redirect(request.path)
    reports.withdraw(seat, _seen(request))
    return _done(request, _("Your report is taken back."))


def _contest(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = board_forms.ContestForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            reports.contest(seat, _seen(request), form.cleaned_data["reason"])
            return _done(
                request, _("You have contested the report of {round}.").format(round=seat.table.round.name)
            )
    intro = _("The scores will not count until your side agrees to some, or a referee decides.")
    return _ask(request, seat, "ask", form, title=_("Contest the report"), intro=intro)


def _deal(request: HttpRequest, seat: Seat) -> HttpResponse:
    pad, game, deal = pads.Pad(seat.table), _number(request, "game"), _number(request, "deal")
    if request.method != "POST":
        seats.require_in_play(seat.table)
    deals = pad.games[game - 1] if 1 <= game <= len(pad.games) else []
    shown = deals[deal - 1] if 1 <= deal <= len(deals) else None
    form = board_forms.DealForm(posted(request), pad, shown)
    if "remove" in request.POST:
        form.is_valid()
        pads.remove_deal(seat, game, deal, form.cleaned_data.get("version") or 0)
        return _done(request, _("Deal {deal} is removed.").format(deal=deal))
    if form.is_valid():
        with refusals_on(form):
            pads.write_deal(seat, game, deal, form.hands(), form.cleaned_data["version"])
            return _done(
                request, _("Deal {deal} of {round} is saved.").format(deal=deal, round=seat.table.round.name)
            )
    return _ask(request, seat, "deal", form, game=game, deal=deal, mending=form["version"].value())


def _absent(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = board_forms.AbsentForm(posted(request), pads.Pad(seat.table))
    if form.is_valid():
        with refusals_on(form):
            pads.set_absent(seat, [entry for entry, ticked in form.cleaned_data.items() if ticked])
            return redirect(request.path)
    intro = _("The pad leaves them out, and they are reported as absent.")
    return _ask(request, seat, "ask", form, title=_("Who did not come?"), intro=intro, button=_("Save"))


def _dispute(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = ResultDisputeForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            result_disputes.open_dispute(seat.account, seat.table, form.cleaned_data["reason"])
            return redirect(f"{request.path}?table={seat.table.id}")
    intro = _("A referee looks at it. The table's players and the staff read what you write.")
    return _ask(request, seat, "ask", form, title=_("Dispute the result"), intro=intro)


def _comment(request: HttpRequest, seat: Seat) -> HttpResponse:
    dispute = get_object_or_404(Dispute, table=seat.table, game=None, id=_id(request.GET.get("dispute", "")))
    form = CommentForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            disputes.comment(seat.account, dispute, form.cleaned_data["text"])
            return redirect(f"{request.path}?table={seat.table.id}")
    return _ask(request, seat, "ask", form, title=_("Comment on the dispute"), button=_("Send the comment"))


def _ask(request: HttpRequest, seat: Seat, template: str, form: forms.Form, **context: Any) -> HttpResponse:
    tournament = seat.table.tournament
    context |= {"table": seat.table, "tournament": tournament, "club": tournament.league, "form": form}
    return render(request, f"tournaments/board/{template}.html", context)


def _done(request: HttpRequest, words: str) -> HttpResponse:
    messages.success(request, words)
    return redirect(request.path)


def _id(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None


def _seen(request: HttpRequest) -> UUID:
    """An address that names no report answers none."""
    return _id(request.GET.get("report", "")) or UUID(int=0)


def _number(request: HttpRequest, name: str) -> int:
    try:
        return int(request.GET.get(name, ""))
    except ValueError:
        raise Http404 from None


_STEPS: dict[str, Callable[[HttpRequest, Seat], HttpResponse]] = {
    "report": _report,
    "confirm": _confirm,
    "withdraw": _withdraw,
    "contest": _contest,
    "deal": _deal,
    "absent": _absent,
    "dispute": _dispute,
    "comment": _comment,
}
