"""Creating a tournament from a preset, and changing its settings."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext as _

from tournaments import access
from tournaments.admin.kit.actions import action_page
from tournaments.admin.kit.pages import actor_of, league_for, page, posted, room_url, tournament_for
from tournaments.admin.setup.settings_form import SettingsForm
from tournaments.admin.setup.stages_form import StagesForm
from tournaments.models import Division, Role, Stage, Tournament
from tournaments.models.settings import declared_settings
from tournaments.presets import PRESETS
from tournaments.services.base import scopes
from tournaments.services.lifecycle import restaging, setup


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
        return page(request, "presets.html", title=_("New tournament"), league=league, presets=PRESETS)
    form = SettingsForm(posted(request), draft, preset.stages, preset.settings)
    asked = _("Give it a name.")
    if "days_between_rounds" in preset.settings:
        asked = _("Give it a name and the time of its first round.")

    return action_page(
        request,
        lambda **answers: setup.create_tournament(actor_of(request), league=league, **form.settings()),
        form,
        then=room_url,
        fieldsets=form.fieldsets,
        template="settings.html",
        title=_("New tournament: {title}").format(title=preset.title),
        intro=f"{asked} " + _("The rest is filled in, and you can change it until you start."),
        button=_("Create"),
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
        title=_("Settings"),
        intro=_("The settings that results rest on were fixed at the start.") if form.started else "",
        may_restage=tournament.under_way and not read_only,
        button="" if read_only else _("Save"),
        done=_("The settings are saved."),
        scope=scopes.settings(tournament),
        tournament=tournament,
    )


def change_stages(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    if not tournament.under_way:
        return redirect(room_url(tournament, "settings"))
    outlook = restaging.outlook(tournament)
    stages = list(tournament.stages.values(*declared_settings(Stage)))
    form = StagesForm(posted(request), stages, outlook.stage, outlook.rounds)
    progress = _("Rounds published: {published} of {rounds}.").format(
        published=outlook.published, rounds=outlook.rounds
    )
    warning = _("Only a Swiss stage can be made shorter or longer once it has begun.")
    if outlook.fewest:
        progress += " " + _("The fewest that it can now have is {fewest}.").format(fewest=outlook.fewest)
        warning = _(
            "After its last round, stage {stage} is over, and the next stage is seated or the "
            "tournament ends. If that round has been played, this happens at once and cannot be undone."
        ).format(stage=outlook.stage)
    if outlook.fewest and outlook.fewest < outlook.published:
        warning += " " + (
            _(
                "Round {published} is published, and has no result or dealt game yet. Dropping it takes "
                "its tables and byes away for good, and the players are told."
            ).format(published=outlook.published)
        )

    return action_page(
        request,
        lambda reason, **__: setup.change_tournament(actor_of(request), tournament, form.stages(), reason),
        form,
        room_url(tournament),
        fieldsets=[(None, {"fields": ["reason"]})],
        template="stages.html",
        title=_("Rounds and stages"),
        intro=_("Short of time, or with time to spare? What has been played stays, and the rest can change."),
        warning=warning,
        progress=progress,
        button=_("Save"),
        done=_("The rounds and stages are saved."),
        scope=scopes.stages(tournament),
        tournament=tournament,
    )


def _choose_league(request: HttpRequest) -> HttpResponse:
    leagues = list(access.leagues_staffed_by(actor_of(request), Role.ORGANISER))
    if len(leagues) == 1:
        return redirect(f"{request.path}?league={leagues[0].id}")
    return page(request, "choose_league.html", title=_("New tournament"), leagues=leagues)


def _id(request: HttpRequest, name: str) -> UUID:
    try:
        return UUID(request.GET[name])
    except ValueError:
        raise Http404 from None


urlpatterns = [
    path("tournament/add/", add, name="tournaments_tournament_add"),
    path("tournament/<uuid:id>/settings/", change, name="tournament_settings"),
    path("tournament/<uuid:id>/stages/", change_stages, name="tournament_stages"),
]
