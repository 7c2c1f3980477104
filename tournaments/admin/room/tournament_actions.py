"""What an organiser does to a whole tournament."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tournaments.admin.kit import staleness
from tournaments.admin.kit.actions import Fields, action_page
from tournaments.admin.kit.fields import reason_field
from tournaments.admin.kit.pages import actor_of, paged, room_url, tournament_for
from tournaments.admin.kit.previews import previewed_page
from tournaments.models import Announcement, Entry, Role
from tournaments.services.base import scopes
from tournaments.services.base.freshness import Scope
from tournaments.services.lifecycle import running
from tournaments.services.notify import notices

MOST_NAMED = 20


def start(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    warning = _("The first round is seated at once. Seeds, stages, points and rules are then fixed.")
    unchecked = tournament.entries.filter(status=Entry.Status.ENTERED, checked_in=False)
    if tournament.check_in and (count := unchecked.count()):
        names = ", ".join(entry.name for entry in unchecked[:MOST_NAMED])
        if count > MOST_NAMED:
            names = _("{names} and {count} more").format(names=names, count=count - MOST_NAMED)
        warning += " " + _("These have not checked in, and will be left out: {names}.").format(names=names)
    return _ask(
        request,
        partial(running.start, seen=staleness.sent_with(request)),
        scopes.starting(tournament),
        {},
        title=_("Start the tournament?"),
        warning=warning,
        button=pgettext("staff action", "Start"),
        checks_itself=True,
    )


def pause(request: HttpRequest, id: UUID) -> HttpResponse:
    return _ask(
        request,
        running.pause,
        scopes.status(tournament_for(request, id, Role.ORGANISER)),
        {"reason": reason_field()},
        title=_("Pause the tournament"),
        intro=_("Every game and clock stops, and no table opens until you resume."),
        button=_("Pause"),
    )


def resume(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    fields = {"reason": reason_field()}
    return _ask(
        request,
        running.resume,
        scopes.status(tournament),
        fields,
        title=_("Resume the tournament"),
        button=_("Resume"),
    )


def close(request: HttpRequest, id: UUID) -> HttpResponse:
    return _ask(
        request,
        running.close,
        scopes.ending(tournament_for(request, id, Role.ORGANISER)),
        {"reason": reason_field()},
        title=_("Close the tournament early?"),
        warning=_("The standings become final, and no more rounds are played. This cannot be undone."),
        button=_("Close the tournament"),
        undo=_("Play cannot be taken up again. A result can still be corrected."),
        danger=True,
    )


def cancel(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    return _ask(
        request,
        running.cancel,
        scopes.ending(tournament),
        {"reason": reason_field(required=True)},
        template="cancel.html",
        rows=paged(request, running.playing_tables(tournament)),
        title=_("Cancel the tournament?"),
        warning=_("It will have no winner and count for no season. This cannot be undone."),
        button=_("Cancel the tournament"),
        danger=True,
    )


def announce(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    return action_page(
        request,
        partial(notices.announce, actor_of(request), tournament),
        forms.fields_for_model(Announcement, ["subject", "text"]),
        room_url(tournament, "announcements"),
        title=_("Make an announcement"),
        warning=_("Where mail is set up, all who are entered or waiting get it. It cannot be taken back."),
        button=_("Announce"),
        scope=scopes.announcing(tournament),
        tournament=tournament,
    )


def _ask(
    request: HttpRequest,
    service: Callable[..., object],
    scope: Scope,
    fields: Fields,
    **context: Any,
) -> HttpResponse:
    tournament = scope.tournament
    show: Callable[..., HttpResponse] = previewed_page if "undo" in context else action_page
    return show(
        request,
        partial(service, actor_of(request), tournament),
        fields,
        room_url(tournament),
        scope=scope,
        tournament=tournament,
        **context,
    )


urlpatterns = [
    path(f"tournament/<uuid:id>/{view.__name__}/", view, name=f"tournament_{view.__name__}")
    for view in (start, pause, resume, close, cancel, announce)
]
