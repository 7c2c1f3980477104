"""Creating a tournament from a preset, and changing its settings."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path

from tournaments import access
from tournaments.admin.kit.actions import action_page
from tournaments.admin.kit.pages import actor_of, league_for, page, posted, room_url, tournament_for
from tournaments.admin.setup.settings_form import SettingsForm
from tournaments.models import Division, Role, Stage, Tournament
from tournaments.models.settings import declared_settings
from tournaments.presets import PRESETS
from tournaments.services.base import scopes
from tournaments.services.lifecycle import setup


def add(request: HttpRequest) -> HttpResponse:
    """Asks in turn for the league, a preset and the settings."""
    if not request.GET.get("league"):
        return _choose_league(request)
    league = league_for(request, _id(request, "league"), Role.ORGANISER)
    draft = Tournament(league=league)
    if request.GET.get("division"):
        draft.division = get_object_or_404(Division, season__league=league, id=_id(request, "division"))
    preset = PRESETS.get(request.GET.get("preset", ""))
    if preset is None:
        return page(request, "presets.html", title="New tournament", league=league, presets=PRESETS)
    form = SettingsForm(posted(request), draft, preset.stages, preset.settings)

    return action_page(
        request,
        lambda **answers: setup.create_tournament(actor_of(request), league=league, **form.settings()),
        form,
        then=room_url,
        fieldsets=form.fieldsets,
        template="settings.html",
        title=f"New tournament: {preset.title}",
        intro="Give it a name and look over the rest. You can change all of this until you start.",
        button="Create",
        league=league,
    )


def change(request: HttpRequest, id: UUID) -> HttpResponse:
    actor = actor_of(request)
    tournament = tournament_for(request, id, Role.ORGANISER if request.method == "POST" else Role.AUDITOR)
    read_only = not access.has_role(actor, tournament.league_id, Role.ORGANISER)
    stages = list(tournament.stages.values(*declared_settings(Stage)))
    form = SettingsForm(posted(request), tournament, stages, read_only=read_only)

    return action_page(
        request,
        lambda **answers: setup.change_tournament(actor, tournament, **form.settings()),
        form,
        then=room_url,
        fieldsets=form.fieldsets,
        template="settings.html",
        title="Settings",
        intro="The settings that results rest on were fixed at the start." if form.started else "",
        button="" if read_only else "Save",
        done="The settings are saved.",
        scope=scopes.settings(tournament),
        tournament=tournament,
    )


def _choose_league(request: HttpRequest) -> HttpResponse:
    leagues = list(access.leagues_staffed_by(actor_of(request), Role.ORGANISER))
    if len(leagues) == 1:
        return redirect(f"{request.path}?league={leagues[0].id}")
    return page(request, "choose_league.html", title="New tournament", leagues=leagues)


def _id(request: HttpRequest, name: str) -> UUID:
    try:
        return UUID(request.GET[name])
    except ValueError:
        raise Http404 from None


urlpatterns = [
    path("tournament/add/", add, name="tournaments_tournament_add"),
    path("tournament/<uuid:id>/settings/", change, name="tournament_settings"),
]
