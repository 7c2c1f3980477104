"""A tournament's public pages. Each tab is a page of its own. Nobody sees a draft here, not even staff."""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tongist.core.finding import Found, Sought, pick, sought_in
from tongist.core.http.pages import paged
from tongist.core.serving.shared_answers import shared_by_visitors
from tournaments import access
from tournaments.formats.registry import format_of
from tournaments.models import Entry, Round, Tournament
from tournaments.models.tournament import MAX_ENTRIES
from tournaments.services.base import away_rounds, finding, kept_standings, log, reading
from tournaments.services.reports import brackets, name_index, prospects, results, skill
from tournaments.services.reports.feeds import public_stamps
from tournaments.services.reports.fixtures import Fixtures, named
from tournaments.services.reports.history import tell
from tournaments.web import link_previews, wording
from tournaments.web.visiting import View, reader_of, tagged_page

Context = dict[str, Any]
Fill = Callable[[HttpRequest, Tournament, list[Round]], Context]


def context_of(request: HttpRequest, id: UUID, fill: Fill) -> Context:
    """`fill` is given the published rounds."""
    reader = reader_of(request)
    visible = access.visible_tournaments(reader).select_related("league", "division__season")
    tournament = get_object_or_404(visible.prefetch_related(reading.stages_to_show()), id=id)
    rounds = list(Round.objects.filter(stage__tournament=tournament, published=True).with_stage())
    return {
        "tournament": tournament,
        "club": tournament.league,
        "rounds": rounds,
        "latest": rounds[-1] if rounds else None,
        "has_bracket": any(format_of(round_.stage).is_bracket for round_ in rounds),
        "champion": kept_standings.champion_of(tournament),
        **fill(request, tournament, rounds),
    }


def _tab(fill: Fill) -> View:
    """Its name is its template's."""
    name = fill.__name__.removeprefix("fill_")

    @tagged_page
    def view(request: HttpRequest, id: UUID) -> HttpResponse:
        reader, context = reader_of(request), context_of(request, id, fill)
        tournament = context["tournament"]
        prospect = prospects.prospect_in(reader, tournament.id) if reader else None
        own_side = prospect.side if prospect else None
        context |= {
            "tab": name,
            "news": tournament.announcements.first(),
            "prospect": prospect,
            "head": _signed_head(tournament),
            "own_table": own_side and reading.tables_of(tournament).filter(id=own_side.table_id).first(),
            "link_preview": link_previews.of_tournament(
                tournament, context["latest"], context["champion"], context.get("top", ())
            ),
        }
        return render(request, f"tournaments/public/tournament/{name}.html", context)

    return shared_by_visitors(public_stamps, view)


def fill_standings(request: HttpRequest, tournament: Tournament, rounds: list[Round]) -> Context:
    if not rounds:
        entries = tournament.entries.filter(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING])
        in_order = entries.select_related("player", "partner").order_by("status", "number")
        found = finding.in_entries(tournament, sought_in(request), entries, "status", "number")
        return {"rows": paged(request, in_order, found=found), "found": found}
    stages = list(dict.fromkeys(round_.stage for round_ in rounds))
    shown = next((stage for stage in stages if str(stage.number) == request.GET.get("stage")), None)
    kept = kept_standings.of(tournament, reader_of(request))
    ranking = kept.ranked(shown.number if shown else None)
    found = finding.in_order(tournament, sought_in(request), ranking.position_of)
    rows = _sheet(request, ranking, found)
    with_par = "par" in request.GET and not shown
    above_par = skill.above_par([row.entry.id for row in rows]) if with_par else {}
    tie_breaks = wording.tie_breaks_of(tournament)
    labels = {name: label for name, (label, _) in zip(tournament.tie_breaks, tie_breaks, strict=True)}
    return {
        "with_par": with_par,
        "found": found,
        "stages": stages if len(stages) > 1 or stages[0].groups > 1 else [],
        "stage": shown,
        "top": rows if rows.number == 1 and not shown else (),
        "rows": rows,
        "lines": [
            (
                *row,
                above_par.get(row.entry.id),
                [(label, row.standing.figures[name]) for name, label in labels.items()],
            )
            for row in rows
        ],
        **kept.let_stand_context(),
        "tie_breaks": tie_breaks,
    }


@_tab
def seatings(request: HttpRequest, tournament: Tournament, rounds: list[Round]) -> Context:
    shown = _chosen_round(request, rounds)
    tables = reading.tables_of(tournament).filter(round=shown)
    found = finding.in_tables(tournament, sought_in(request), tables)
    rows = _sheet(request, tables, found)
    others = reading.other_rounds_in_play(rounds, shown)
    away = away_rounds.away_from(shown) if shown else ""
    return {
        "round": shown,
        "rows": rows,
        "found": found,
        "marks": results.marks_of(rows),
        "others": others,
        "away": away,
    }


def fill_fixtures(request: HttpRequest, tournament: Tournament, rounds: list[Round]) -> Context:
    """Everyone's, from the latest round that is seated, or those of whoever is sought."""
    taking_part = reading.taking_part(tournament)
    ids = finding.entries(tournament, sought) if (sought := sought_in(request)) else _entry_named_in(request)
    entries = taking_part.in_bulk(ids)
    found = pick(sought or Sought(), [id_ for id_ in ids if id_ in entries])
    listed, opening = Fixtures(tournament, reader_of(request), found.id if found else None), found
    if rounds and not found:
        latest = rounds[-1]
        opening = Found(latest.id, listed.position_of_round(latest.stage.number, latest.number), 1, 1)
    rows = paged(request, listed, found=opening)
    named(rows)
    return {"rows": rows, "found": found, "entry": found and entries[found.id]}


@_tab
def names(request: HttpRequest, tournament: Tournament, rounds: list[Round]) -> Context:
    shown = _chosen_round(request, rounds)
    if shown is None:
        return {}
    listed = name_index.entries_in(shown, request.GET.get("name", ""))
    found = finding.in_order(
        tournament, sought_in(request), lambda entry: listed.index(entry) if entry in listed else None
    )
    rows = _sheet(request, listed, found)
    return {"round": shown, "rows": rows, "sides": name_index.sides_of(shown, rows), "found": found}


def fill_bracket(request: HttpRequest, tournament: Tournament, rounds: list[Round]) -> Context:
    begun, part = dict.fromkeys(round_.stage for round_ in rounds), request.GET.get("part", "")
    shown = brackets.brackets_of(tournament, begun, reader_of(request), sought_in(request), part)
    return {"shown": shown, "found": shown.found}


@_tab
def announcements(request: HttpRequest, tournament: Tournament, rounds: list[Round]) -> Context:
    return {"rows": paged(request, tournament.announcements.all())}


@_tab
def history(request: HttpRequest, tournament: Tournament, rounds: list[Round]) -> Context:
    rows = paged(request, tournament.log.order_by("-seq"))
    return {"rows": rows, "lines": tell(tournament, rows)}


@_tab
def about(request: HttpRequest, tournament: Tournament, rounds: list[Round]) -> Context:
    return {"settings": wording.settings_in_words(tournament)}


standings, fixtures, bracket = map(_tab, (fill_standings, fill_fixtures, fill_bracket))


def _signed_head(tournament: Tournament) -> str:
    """For the browser to keep. Players must find their tables even if the log is damaged."""
    try:
        return msgspec.json.encode(log.head_of(tournament.id)._asdict()).decode()
    except log.DamagedLog:
        return ""


def _entry_named_in(request: HttpRequest) -> list[UUID]:
    try:
        return [UUID(request.GET.get("entry", ""))]
    except ValueError:
        return []


def _chosen_round(request: HttpRequest, rounds: list[Round]) -> Round | None:
    """`?round=2.1` is stage 2's first. With none named, the page follows the latest."""
    by_name = {f"{round_.stage.number}.{round_.number}": round_ for round_ in rounds}
    return by_name.get(request.GET.get("round", ""), rounds[-1] if rounds else None)


def _sheet(request: HttpRequest, rows: QuerySet[Any] | Sequence[Any], found: Found | None) -> Any:
    """`?all` puts the whole list on one page, to print."""
    return paged(request, rows, MAX_ENTRIES) if "all" in request.GET else paged(request, rows, found=found)
