"""A tournament's control room. Each tab is a page of its own, under the same heading and next step."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tongist.core.finding import sought_in
from tongist.core.http.gzipped import gzipped_json
from tongist.core.problems import Problem
from tournaments import access
from tournaments.admin.kit.pages import actor_of, page, paged, room_url, tournament_for
from tournaments.admin.leagues.lists import journal_page, searched
from tournaments.admin.room.next_step import beside, next_step
from tournaments.admin.room.table_cards import ORDER, cards_of, tables_in
from tournaments.formats.preview import RoundPreview
from tournaments.formats.registry import format_of
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.models import Dispute, Entry, Penalty, Round, Tournament
from tournaments.services.base import away_rounds, finding, kept_standings, reading, times
from tournaments.services.base.freshness import Seen
from tournaments.services.disputes import dispute_reading
from tournaments.services.entries import apart
from tournaments.services.lifecycle import running
from tournaments.services.play import drafts, seating
from tournaments.services.reports import attention, brackets, bundles, kept_proofs


def tables(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    rounds = list(Round.objects.filter(stage__tournament=tournament).with_stage())
    if not rounds:
        stages = _preview(tournament)
        warning = apart.warning_before_start(tournament, stages[0]["preview"]) if stages else ""
        return _room(request, tournament, "preview", stages=stages, apart_warning=warning)
    shown = next((round_ for round_ in rounds if str(round_.id) == request.GET.get("round")), rounds[-1])
    listed = tables_in(tournament, shown)
    found = finding.in_tables(tournament, sought_in(request), listed, *ORDER)
    rows = paged(request, listed, found)
    return _room(
        request,
        tournament,
        "tables",
        rounds=rounds,
        round=shown,
        others=reading.other_rounds_in_play(rounds, shown),
        found=found,
        apart_warning=apart.warning_for(tournament, shown),
        away=away_rounds.away_from(shown),
        changes=drafts.changes_to(shown),
        unopened=tournament.under_way and not shown.dropped and seating.is_unopened(shown),
        rows=rows,
        cards=cards_of(tournament, rows, actor_of(request)),
    )


def entries(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    found = searched(
        request, tournament.entries.all(), "name", "player__username", "partner__username", "club"
    )
    if request.GET.get("status") == Entry.Status.WAITING:
        found = found.order_by("number")
    counts = Counter(tournament.entries.values_list("status", flat=True))
    return _room(
        request,
        tournament,
        "entries",
        rows=paged(request, found.select_related("player", "partner").prefetch_related("away")),
        statuses=Entry.Status.choices,
        counts=[(label, counts[status]) for status, label in Entry.Status.choices if counts[status]],
    )


def standings(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    stages = [stage for stage in tournament.stages.all() if stage.field]
    shown = next((stage for stage in stages if str(stage.number) == request.GET.get("stage")), None)
    kept = kept_standings.of(tournament, actor_of(request))
    ranking = kept.ranked(shown.number if shown else None)
    found = finding.in_order(tournament, sought_in(request), ranking.position_of)
    rows = paged(request, ranking if stages else [], found)
    labels = {name: _(TIE_BREAKS[name].label) for name in tournament.tie_breaks}
    return _room(
        request,
        tournament,
        "standings",
        stages=stages if len(stages) > 1 or any(stage.groups > 1 for stage in stages) else [],
        stage=shown,
        found=found,
        rows=rows,
        lines=[
            (*row, [(label, row.standing.figures[name]) for name, label in labels.items()]) for row in rows
        ],
        tie_breaks=list(labels.values()),
        **kept.let_stand_context(),
    )


def bracket(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    asked = (actor_of(request), sought_in(request), request.GET.get("part", ""))
    shown = brackets.brackets_of(tournament, tournament.stages.defer("field"), *asked, for_staff=True)
    return _room(request, tournament, "bracket", shown=shown, found=shown.found)


def disputes(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    rows = dispute_reading.listed(Dispute.objects.filter(table__tournament=tournament))
    return _room(request, tournament, "disputes", rows=paged(request, rows))


def penalties(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    rows = Penalty.objects.filter(stage__tournament=tournament).select_related("entry").with_stage().reverse()
    return _room(request, tournament, "penalties", rows=paged(request, rows))


def announcements(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    rows = paged(request, tournament.announcements.select_related("author"))
    return _room(request, tournament, "announcements", rows=rows)


def journal(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    return _room(request, tournament, "journal", **journal_page(request, tournament.journal.all()))


def exports(request: HttpRequest, id: UUID) -> HttpResponse:
    kinds = [
        (
            "standings",
            _("Standings"),
            _("Everyone's rank, points and tie-breaks. For Excel, with a sheet for each stage."),
        ),
        ("stages", _("Stages"), _("The standings of each stage and group, in one table.")),
        ("seatings", _("Seatings"), _("Who sits where, in each round.")),
        ("results", _("Results"), _("The places and scores at each table.")),
    ]
    return _room(request, tournament_for(request, id), "exports", kinds=kinds)


def hall(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    rounds = Round.objects.filter(stage__tournament=tournament, published=True).with_stage().reverse()
    return _room(request, tournament, "hall", rounds=rounds)


def bundle(request: HttpRequest, id: UUID) -> HttpResponseBase:
    tournament = tournament_for(request, id)
    try:
        return bundles.bundle_for(actor_of(request), tournament)
    except Problem as problem:
        messages.error(request, problem.detail)
        return redirect(room_url(tournament, "exports"))


def proof(request: HttpRequest, id: UUID) -> HttpResponseBase:
    tournament = tournament_for(request, id)
    try:
        if made := kept_proofs.proof_for(tournament, None):
            return gzipped_json(request, made, f"proof-{id}.json")
        messages.info(request, kept_proofs.BEING_MADE)
    except Problem as problem:
        messages.error(request, problem.detail)
    return redirect(room_url(tournament, "exports"))


def _room(request: HttpRequest, tournament: Tournament, tab: str, **context: Any) -> HttpResponse:
    step = next_step(tournament, reading.current_round(tournament))
    needs = attention.needs_of(tournament)
    formats = [format_of(stage) for stage in tournament.stages.only("tournament", "format")]
    return page(
        request,
        f"room/{tab}.html",
        title=tournament.name,
        tournament=tournament,
        needs=needs,
        step=beside(step, needs),
        seen=Seen(tournament.head.seq),
        open_disputes=dispute_reading.open_in(tournament).count(),
        may_step=access.has_role(actor_of(request), tournament.league_id, step.role),
        formats=[_(format_.label) for format_ in formats],
        has_bracket=any(format_.is_bracket for format_ in formats),
        **context,
    )


def _preview(tournament: Tournament) -> list[dict[str, Any]]:
    """Empty if the entries cannot play these stages: the next step then says why."""
    try:
        previews = running.preview_of(tournament)
    except Problem:
        return []
    stages, before = [], 0
    for stage, preview in zip(tournament.stages.all(), previews, strict=True):
        rounds = [
            (round_, _tables_in_words(round_), times.round_start(tournament, before + index))
            for index, round_ in enumerate(preview.rounds)
        ]
        before += len(rounds)
        stages.append({"stage": stage, "preview": preview, "rounds": rounds})
    return stages


def _tables_in_words(round_: RoundPreview) -> str:
    parts = [
        ngettext("{count} table of {size}", "{count} tables of {size}", count).format(count=count, size=size)
        for size, count in Counter(round_.tables).items()
    ]
    if round_.byes:
        parts.append(ngettext("{count} bye", "{count} byes", round_.byes).format(count=round_.byes))
    return ", ".join(parts)


urlpatterns = [
    path("tournament/<uuid:id>/", tables, name="tournaments_tournament_change"),
    *(
        path(f"tournament/<uuid:id>/{view.__name__}/", view, name=f"tournament_{view.__name__}")
        for view in (
            entries,
            standings,
            bracket,
            disputes,
            penalties,
            announcements,
            journal,
            exports,
            hall,
            bundle,
            proof,
        )
    ),
]
