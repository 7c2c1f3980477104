"""A league's pages: its seasons and tournaments, settings, staff and journal."""

from functools import partial
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tongist.accounts.services import find_accounts
from tongist.core import zones
from tournaments.admin.kit.actions import Fields, action_page, model_fields
from tournaments.admin.kit.league_forms import fresh_page
from tournaments.admin.kit.pages import actor_of, league_for, league_url, page
from tournaments.admin.leagues.lists import journal_page, tournaments_page
from tournaments.admin.leagues.looks import look
from tournaments.models import League, Role
from tournaments.services.entries import invitations
from tournaments.services.leagues import freshness, leagues, zone_change
from tournaments.services.leagues.zone_change import Keep
from tournaments.services.lifecycle import repeating

SETTINGS = ["name", "time_zone", "is_public", "rates_house_bots", "rates_over_the_board"]
ROLES = {
    Role.AUDITOR: gettext_lazy("Auditor: sees everything, and changes nothing"),
    Role.REFEREE: gettext_lazy("Referee: also checks players in, looks after tables and gives penalties"),
    Role.ORGANISER: gettext_lazy("Organiser: also sets up and runs tournaments and seasons"),
    Role.OWNER: gettext_lazy("Owner: also changes the league and its staff"),
}


def _league_fields(league: League) -> Fields:
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=zones.choices(),
        initial=league.time_zone,
        widget=forms.Select({"translate": "no"}),
        help_text=_("Times are typed and shown in this zone."),
    )
    return model_fields(league, SETTINGS) | {"time_zone": time_zone}


def add(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    if not leagues.may_found_league(actor):
        raise PermissionDenied
    return action_page(
        request,
        partial(leagues.create_league, actor),
        _league_fields(League()),
        then=league_url,
        title=_("New league"),
        intro=_("A league is your club or series. It holds your players, staff, seasons and tournaments."),
        button=_("Create"),
    )


def overview(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id)
    return page(
        request,
        "league.html",
        title=league.name,
        league=league,
        seasons=league.seasons.all(),
        repeats=[(repeat, repeating.trouble_of(repeat)) for repeat in repeating.to_show(league)],
        **tournaments_page(request, league.tournaments.all()),
    )


def change(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id, Role.OWNER)
    fields, typed = _league_fields(league), request.POST.get("time_zone", "")
    preview: dict[str, Any] = {}
    is_new_zone = typed != league.time_zone and typed in dict(zones.choices())
    if is_new_zone and (set_times := zone_change.times_in(league)):
        zone = ZoneInfo(typed)
        shifts = [(time, time.same_time_of_day(league.zone, zone)) for time in set_times]
        fields, preview = {"keep": _keep_field(typed), **fields}, {"shifts": shifts, "new_zone": zone}
    return fresh_page(
        request,
        partial(leagues.change_league, actor_of(request), league),
        fields,
        then=league_url,
        template="league_settings.html",
        facts=partial(freshness.settings, league, SETTINGS),
        title=_("League settings"),
        button=_("Save"),
        done=_("The settings are saved."),
        league=league,
        **preview,
    )


def _keep_field(zone: str) -> forms.Field:
    """Its values name the zone, so that a choice counts only for the zone whose times were shown."""
    ask = _("The new zone changes the times listed above. Choose how, and save again.")
    return forms.TypedChoiceField(
        label=_("The times that are set"),
        choices=[
            (f"{Keep.MOMENT} {zone}", _("Stay at the same moment, and read differently")),
            (f"{Keep.TIME_OF_DAY} {zone}", _("Move, to keep their time of day")),
        ],
        coerce=lambda choice: choice.split()[0],
        widget=forms.RadioSelect,
        error_messages={"required": ask, "invalid_choice": ask},
    )


def staff(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id)
    members = league.staff.select_related("account")
    text = request.GET.get("q", "")
    found = leagues.find_people(actor_of(request), league_for(request, id, Role.OWNER), text) if text else []
    roles = {member.account_id: Role(member.role) for member in members}
    return page(
        request,
        "staff.html",
        title=league.name,
        league=league,
        members=members,
        text=text,
        found=[(person, roles.get(person.id)) for person in found],
        cut_short=len(found) == leagues.MOST_FOUND,
    )


def set_role(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id, Role.OWNER)

    def give(username: str, role: str) -> str:
        staff = leagues.set_role(actor_of(request), league, find_accounts([username], "username")[0], role)
        said = _("{name} has the role of {role}.").format(
            name=staff.account.name, role=Role(role).in_a_sentence
        )
        if tournament := invitations.awaits_link(staff.account):
            said += " " + _("They have no password, and no link that works.")
            said += " " + _("Pass one on from the Invitations page of {tournament}.").format(
                tournament=tournament
            )
        return said

    fields = {
        "username": forms.CharField(
            label=_("Username"), initial=request.GET.get("username"), help_text=_("Of an existing account.")
        ),
        "role": forms.ChoiceField(
            label=_("Role"),
            choices=list(ROLES.items()),
            widget=forms.RadioSelect,
            initial=request.GET.get("role"),
        ),
    }
    return fresh_page(
        request,
        give,
        fields,
        _staff_url(league),
        facts=partial(freshness.role_of, league, request.GET.get("username", "")),
        title=_("Give a role"),
        button=_("Save"),
        done=str,
        league=league,
    )


def remove_staff(request: HttpRequest, id: UUID, staff_id: UUID) -> HttpResponse:
    league = league_for(request, id, Role.OWNER)
    member = get_object_or_404(league.staff, id=staff_id)
    return fresh_page(
        request,
        partial(leagues.remove_staff, actor_of(request), member),
        {},
        reverse("admin:index") if member.account == request.user else _staff_url(league),
        facts=partial(freshness.role_of, league, member.account.username),
        title=_("Take {name} off the staff?").format(name=member.account),
        warning=_("They can no longer open this league's pages here. What they did stays in the journal."),
        button=_("Remove"),
        danger=True,
        league=league,
    )


def journal(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id)
    lines = journal_page(request, league.journal.all())
    return page(request, "league_journal.html", title=league.name, league=league, **lines)


def _staff_url(league: League) -> str:
    return reverse("admin:league_staff", args=[league.id])


urlpatterns = [
    path("league/add/", add, name="league_add"),
    path("league/<uuid:id>/", overview, name="league"),
    path("league/<uuid:id>/settings/", change, name="league_settings"),
    path("league/<uuid:id>/look/", look, name="league_look"),
    path("league/<uuid:id>/staff/", staff, name="league_staff"),
    path("league/<uuid:id>/staff/role/", set_role, name="league_set_role"),
    path("league/<uuid:id>/staff/<uuid:staff_id>/remove/", remove_staff, name="league_remove_staff"),
    path("league/<uuid:id>/journal/", journal, name="league_journal"),
]
