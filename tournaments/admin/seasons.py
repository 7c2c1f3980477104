"""The pages of seasons, divisions and ratings."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse

from tongist.accounts.services import find_accounts
from tongist.core import spreadsheets
from tongist.core.problems import Problem
from tournaments.admin import season_forms
from tournaments.admin.pages import (
    actor_of,
    form_page,
    league_for,
    page,
    paged,
    posted,
    room_url,
    tournament_for,
)
from tournaments.formats.seasons import TIE_BREAKS
from tournaments.models import Division, Role, Season
from tournaments.services import ratings, season_tables, seasons

Cleaned = dict[str, Any]


def new_season(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id, Role.ORGANISER)

    def submit(cleaned: Cleaned) -> str:
        return _url(seasons.create_season(actor_of(request), league, **cleaned))

    form = season_forms.NewSeasonForm(
        posted(request), initial={"name": f"Season {league.seasons.count() + 1}"}
    )
    intro = "A season adds the results of several tournaments up in a table for each division."
    return form_page(request, form, submit, title="New season", intro=intro, button="Create", league=league)


def show_season(request: HttpRequest, id: UUID) -> HttpResponse:
    season = _season_for(request, id)
    tables = season_tables.tables_of(season)
    moves = {move.player: move for move in season_tables.moves_of(season, tables)}
    divisions = [
        {
            "table": table,
            "to_come": table.division.tournaments.filter(ended_at=None).order_by("created_at"),
            "lines": [
                (
                    row,
                    season_tables.rounded(row.points),
                    season_tables.results_of(table, row),
                    moves.get(row.player),
                )
                for row in table.rows
            ],
        }
        for table in tables
    ]
    context = {"title": season.name, "divisions": divisions, "tie_breaks": TIE_BREAKS}
    return page(request, "season.html", season=season, league=season.league, **context)


def change_season(request: HttpRequest, id: UUID) -> HttpResponse:
    season = _season_for(request, id, Role.ORGANISER)
    form = season_forms.SeasonForm(posted(request), initial=vars(season))

    def submit(cleaned: Cleaned) -> str:
        return _url(seasons.change_season(actor_of(request), season, **cleaned))

    return _form(request, season, form, submit, title=f"Settings of {season}", button="Save", done="Saved.")


def end_season(request: HttpRequest, id: UUID) -> HttpResponse:
    season = _season_for(request, id, Role.ORGANISER)

    def submit(cleaned: Cleaned) -> str:
        return _url(seasons.end_season(actor_of(request), season, **cleaned))

    return _form(
        request,
        season,
        season_forms.EndForm(posted(request), initial={"name": seasons.next_name(season)}),
        submit,
        template="season_end.html",
        title=f"End {season}?",
        warning="This cannot be undone. The tables become final, and the next season begins.",
        button="End the season",
        danger=True,
        done=f"{season} has ended. This is the next season.",
        moves=season_tables.moves_of(season, season_tables.tables_of(season)),
        under_way=seasons.under_way(season),
        not_started=seasons.not_started(season),
    )


def export_season(request: HttpRequest, id: UUID, kind: str) -> HttpResponse:
    season = _season_for(request, id)
    if kind not in spreadsheets.CONTENT_TYPES:
        raise Http404
    return spreadsheets.download(season.name, kind, *season_tables.sheet_of(season))


def add_division(request: HttpRequest, id: UUID) -> HttpResponse:
    season = _season_for(request, id, Role.ORGANISER)
    form = season_forms.DivisionForm(posted(request))

    def submit(cleaned: Cleaned) -> str:
        return _url(seasons.add_division(actor_of(request), season, **cleaned).season)

    return _form(
        request, season, form, submit, title="Add a division", intro="It goes below the others.", button="Add"
    )


def rename_division(request: HttpRequest, id: UUID) -> HttpResponse:
    division = _division_for(request, id)
    form = season_forms.DivisionForm(posted(request), initial={"name": division.name})

    def submit(cleaned: Cleaned) -> str:
        return _url(seasons.rename_division(actor_of(request), division, **cleaned).season)

    return _form(request, division.season, form, submit, title=f"Rename {division.name}", button="Save")


def remove_division(request: HttpRequest, id: UUID) -> HttpResponse:
    division = _division_for(request, id)

    def submit(cleaned: Cleaned) -> str:
        seasons.remove_division(actor_of(request), division)
        return _url(division.season)

    text = {
        "title": f"Remove {division.name}?",
        "intro": "The divisions below it move up.",
        "button": "Remove",
    }
    return _form(request, division.season, forms.Form(posted(request)), submit, danger=True, **text)


def place_members(request: HttpRequest, id: UUID) -> HttpResponse:
    division = _division_for(request, id)

    def submit(cleaned: Cleaned) -> str:
        players = [*cleaned["players"], *find_accounts(cleaned["usernames"], "usernames")]
        seasons.place_members(actor_of(request), division, players, cleaned["reason"])
        return _url(division.season)

    return _form(
        request,
        division.season,
        season_forms.PlaceForm(posted(request), division),
        submit,
        title=f"Place players in {division.name}",
        intro="Anyone who is in another division of this season moves here. People with no account yet "
        "join the table when you import them into one of this division's tournaments and they play.",
        button="Place them",
    )


def remove_members(request: HttpRequest, id: UUID) -> HttpResponse:
    division = _division_for(request, id)

    def submit(cleaned: Cleaned) -> str:
        seasons.remove_members(actor_of(request), division, **cleaned)
        return _url(division.season)

    return _form(
        request,
        division.season,
        season_forms.RemoveForm(posted(request), division),
        submit,
        title=f"Take players out of {division.name}",
        intro="Someone who already has a result this season stays in the table.",
        button="Take them out",
    )


def enter_division(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    try:
        players = seasons.members_to_enter(tournament)
    except Problem as problem:
        messages.warning(request, problem.detail)
        return redirect(room_url(tournament))
    if not players:
        messages.info(request, f"{tournament.division} has nobody who is not entered already.")
        return redirect(room_url(tournament))

    def submit(cleaned: Cleaned) -> str:
        added = seasons.enter_division(actor_of(request), tournament, set(cleaned["players"]))
        messages.success(request, f"Entries added: {len(added)}.")
        return room_url(tournament)

    return form_page(
        request,
        season_forms.EnterForm(posted(request), players),
        submit,
        tournament=tournament,
        title="Enter the division's members",
        intro=f"These are in {tournament.division}. Untick anyone who is not coming.",
        button="Enter them",
    )


def show_ratings(request: HttpRequest, id: UUID) -> HttpResponse:
    """A POST rebuilds them."""
    league = league_for(request, id, Role.ORGANISER if request.method == "POST" else Role.AUDITOR)

    def submit(cleaned: Cleaned) -> str:
        messages.success(request, f"Rebuilt. Games rated: {ratings.rebuild(actor_of(request), league)}.")
        return request.path

    return form_page(
        request,
        forms.Form(posted(request)),
        submit,
        template="ratings.html",
        title="Ratings",
        league=league,
        rows=paged(request, ratings.ratings_of(league)),
        starting_value=ratings.STARTING_VALUE,
    )


def _season_for(request: HttpRequest, id: UUID, role: Role = Role.AUDITOR) -> Season:
    season = get_object_or_404(Season, id=id)
    league_for(request, season.league_id, role)
    return season


def _division_for(request: HttpRequest, id: UUID) -> Division:
    division = get_object_or_404(Division, id=id)
    league_for(request, division.season.league_id, Role.ORGANISER)
    return division


def _url(season: Season) -> str:
    return reverse("admin:season", args=[season.id])


def _form(
    request: HttpRequest, season: Season, form: forms.Form, submit: Any, **context: Any
) -> HttpResponse:
    return form_page(request, form, submit, league=season.league, season=season, back=_url(season), **context)


urlpatterns = [
    path("league/<uuid:id>/new-season/", new_season, name="league_new_season"),
    path("league/<uuid:id>/ratings/", show_ratings, name="league_ratings"),
    path("season/<uuid:id>/", show_season, name="season"),
    path("season/<uuid:id>/settings/", change_season, name="season_settings"),
    path("season/<uuid:id>/end/", end_season, name="season_end"),
    path("season/<uuid:id>/table.<str:kind>", export_season, name="season_export"),
    path("season/<uuid:id>/add-division/", add_division, name="season_add_division"),
    path("division/<uuid:id>/rename/", rename_division, name="division_rename"),
    path("division/<uuid:id>/remove/", remove_division, name="division_remove"),
    path("division/<uuid:id>/place/", place_members, name="division_place"),
    path("division/<uuid:id>/take-out/", remove_members, name="division_take_out"),
    path("tournament/<uuid:id>/enter-division/", enter_division, name="tournament_enter_division"),
]
