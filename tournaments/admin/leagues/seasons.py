"""The pages of seasons, divisions and ratings."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.accounts.services import find_accounts
from tongist.core.finding import sought_in
from tongist.core.http import pages, spreadsheets
from tongist.core.problems import Problem
from tournaments import access
from tournaments.admin.kit.actions import Fields, action_page, model_fields
from tournaments.admin.kit.fields import reason_field
from tournaments.admin.kit.league_forms import fresh_page
from tournaments.admin.kit.pages import actor_of, league_for, page, paged, room_url, tournament_for
from tournaments.admin.kit.player_fields import PlayersField
from tournaments.admin.kit.staleness import sent_with
from tournaments.formats.seasons import TIE_BREAKS
from tournaments.models import Division, Role, Season
from tournaments.services.base import finding, scopes
from tournaments.services.base.freshness import Fact, Seen, Stale, digest_of
from tournaments.services.leagues import freshness, ratings, season_tables, seasons

SETTINGS = ["name", "best_results", "promoted"]


def new_season(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id, Role.ORGANISER)
    fields = model_fields(
        Season(name=_("Season {number}").format(number=league.seasons.count() + 1)), SETTINGS
    )
    fields["divisions"] = forms.CharField(
        label=_("Divisions"),
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("One name a line, the top division first. Leave it empty for a single table."),
    )

    def create(divisions: str, **settings: Any) -> Season:
        names = [line for line in divisions.splitlines() if line.strip()]
        return seasons.create_season(actor_of(request), league, divisions=names, **settings)

    intro = _("A season adds the results of several tournaments up in a table for each division.")
    return action_page(
        request,
        create,
        fields,
        then=_url,
        title=_("New season"),
        intro=intro,
        button=_("Create"),
        league=league,
    )


def show_season(request: HttpRequest, id: UUID) -> HttpResponse:
    season = _season_for(request, id)
    tables = season_tables.tables_of(season)
    found = season_tables.find(season, tables, sought_in(request))
    divisions = [
        {
            "table": table,
            "to_come": table.division.tournaments.filter(ended_at=None).order_by("created_at"),
            "rows": pages.paged(
                request,
                table.rows,
                key=f"division{table.division.level}",
                found=season_tables.found_in(table, found),
            ),
        }
        for table in tables
    ]
    context = {"title": season.name, "divisions": divisions, "tie_breaks": _(TIE_BREAKS), "found": found}
    is_long = sum(len(table.rows) for table in tables) > 20
    return page(request, "season.html", season=season, league=season.league, is_long=is_long, **context)


def change_season(request: HttpRequest, id: UUID) -> HttpResponse:
    season = _season_for(request, id, Role.ORGANISER)
    action = partial(seasons.change_season, actor_of(request), season)
    fields = model_fields(season, SETTINGS)
    facts = partial(freshness.settings, season, SETTINGS)
    return _ask(
        request,
        action,
        season,
        fields,
        facts,
        title=_("Settings of {season}").format(season=season),
        button=_("Save"),
        done=_("Saved."),
    )


def end_season(request: HttpRequest, id: UUID) -> HttpResponse:
    season = _season_for(request, id, Role.ORGANISER)
    name = forms.CharField(
        label=_("Name of the next season"), max_length=120, initial=seasons.next_name(season)
    )
    moves = season_tables.moves_of(season_tables.tables_of(season))
    not_started = list(seasons.not_started(season))
    shown, sent = Seen(digest=digest_of(seasons.ending_facts(moves, not_started))), sent_with(request)

    def end(name: str, reason: str) -> Season:
        try:
            return seasons.end_season(actor_of(request), season, name, reason, sent.digest)
        except Stale as stale:
            stale.now = shown  # Sending it again agrees to the moves on this page, and to no later ones.
            raise

    return _ask(
        request,
        end,
        season,
        {"name": name, "reason": reason_field()},
        seen=sent if sent.digest else shown,
        then=_url,
        template="season_end.html",
        title=_("End {season}?").format(season=season),
        warning=_("This cannot be undone. The tables become final, and the next season begins."),
        button=_("End the season"),
        danger=True,
        done=_("{season} has ended. This is the next season.").format(season=season),
        moves=moves,
        under_way=seasons.under_way(season),
        not_started=not_started,
    )


def export_season(request: HttpRequest, id: UUID, kind: str) -> HttpResponseBase:
    season = _season_for(request, id)
    if kind not in spreadsheets.CONTENT_TYPES:
        raise Http404
    return spreadsheets.download(season.name, kind, *season_tables.sheet_of(season))


def add_division(request: HttpRequest, id: UUID) -> HttpResponse:
    season = _season_for(request, id, Role.ORGANISER)
    action = partial(seasons.add_division, actor_of(request), season)
    fields = {"name": forms.CharField(label=_("Name"), max_length=120)}
    intro = _("It goes below the others.")
    return _ask(request, action, season, fields, title=_("Add a division"), intro=intro, button=_("Add"))


def rename_division(request: HttpRequest, id: UUID) -> HttpResponse:
    division = _division_for(request, id)
    action = partial(seasons.rename_division, actor_of(request), division)
    fields = {"name": forms.CharField(label=_("Name"), max_length=120, initial=division.name)}
    facts = partial(freshness.settings, division, ["name"])
    return _ask(
        request,
        action,
        division.season,
        fields,
        facts,
        title=_("Rename {division}").format(division=division.name),
        button=_("Save"),
    )


def remove_division(request: HttpRequest, id: UUID) -> HttpResponse:
    division = _division_for(request, id)
    return _ask(
        request,
        partial(seasons.remove_division, actor_of(request), division),
        division.season,
        {},
        title=_("Remove {division}?").format(division=division.name),
        intro=_("The divisions below it move up."),
        button=_("Remove"),
        danger=True,
    )


def place_members(request: HttpRequest, id: UUID) -> HttpResponse:
    division = _division_for(request, id)
    known = access.players_of(division.season.league).filter(is_active=True)
    tables = season_tables.tables_of(division.season)
    elsewhere = {row.player.id: table.division.name for table in tables for row in table.staying}
    fields = {
        "players": PlayersField(
            known.exclude(id__in=seasons.members_of(division)), elsewhere, required=False
        ),
        "usernames": forms.CharField(
            label=_("Others, by username"),
            required=False,
            widget=forms.Textarea({"rows": 3}),
            help_text=_("One a line, or with commas between them."),
        ),
        "reason": reason_field(),
    }

    def place(players: Iterable[User], usernames: str, reason: str) -> None:
        named = find_accounts(re.findall(r"[^\s,;]+", usernames), "usernames")
        seasons.place_members(actor_of(request), division, [*players, *named], reason)

    return _ask(
        request,
        place,
        division.season,
        fields,
        partial(freshness.members, division.season),
        title=_("Place players in {division}").format(division=division.name),
        intro=_(
            "Anyone who is in another division of this season moves here, and keeps their points. People "
            "with no account yet join the table when you import them into one of this division's "
            "tournaments and they play."
        ),
        button=_("Place them"),
    )


def remove_members(request: HttpRequest, id: UUID) -> HttpResponse:
    division = _division_for(request, id)
    present = [row.player.id for row in season_tables.table_of(division).staying]
    return _ask(
        request,
        partial(seasons.remove_members, actor_of(request), division),
        division.season,
        {"players": PlayersField(User.objects.filter(id__in=present)), "reason": reason_field()},
        title=_("Take players out of {division}").format(division=division.name),
        intro=_(
            "Their results stay in the table, but they go neither up nor down, and are not in the next "
            "season. Place them again to undo it."
        ),
        button=_("Take them out"),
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

    def enter(players: Iterable[User]) -> str:
        added = seasons.enter_division(actor_of(request), tournament, set(players))
        return _("Entries added: {count}.").format(count=len(added))

    ids = [player.id for player in players]
    return action_page(
        request,
        enter,
        {"players": PlayersField(User.objects.filter(id__in=ids), initial=ids)},
        room_url(tournament),
        scope=scopes.entering(tournament),
        tournament=tournament,
        title=_("Enter the division's members"),
        intro=_("These are in {division}. Untick anyone who is not coming.").format(
            division=tournament.division
        ),
        button=_("Enter them"),
        done=str,
    )


def show_ratings(request: HttpRequest, id: UUID) -> HttpResponse:
    """A POST rebuilds them."""
    league = league_for(request, id, Role.ORGANISER if request.method == "POST" else Role.AUDITOR)

    def rebuild() -> None:
        messages.success(
            request,
            _("Rebuilt. Games rated: {count}.").format(count=ratings.rebuild(actor_of(request), league)),
        )

    found = finding.in_ratings(league, sought_in(request))
    return action_page(
        request,
        rebuild,
        {},
        request.path,
        template="ratings.html",
        title=_("Ratings"),
        league=league,
        rows=paged(request, ratings.ratings_of(league), found),
        found=found,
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


def _ask(
    request: HttpRequest,
    action: Callable[..., object],
    season: Season,
    fields: Fields,
    facts: Callable[[], list[Fact]] | None = None,
    **context: Any,
) -> HttpResponse:
    draw = partial(fresh_page, facts=facts) if facts else action_page
    return draw(request, action, fields, _url(season), league=season.league, season=season, **context)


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
