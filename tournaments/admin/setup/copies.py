"""Copying a tournament or a season, once or on a schedule."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tournaments.admin.kit.actions import Fields, action_page, model_fields
from tournaments.admin.kit.fields import LocalTimeField
from tournaments.admin.kit.league_forms import fresh_page
from tournaments.admin.kit.pages import actor_of, league_for, room_url, tournament_for
from tournaments.admin.kit.staleness import sent_with
from tournaments.log import lines
from tournaments.log.concerns import Concern
from tournaments.models import Repeat, Role, Season, Tournament
from tournaments.services.base import times
from tournaments.services.base.freshness import Fact, Scope, unchanged
from tournaments.services.base.locking import acting_in_league
from tournaments.services.leagues import seasons
from tournaments.services.lifecycle import copying, repeating
from tournaments.services.lifecycle.copying import Source

CHOICES = ["every_days", "days_ahead", "entries", "start"]


def copy(request: HttpRequest, source: Source) -> HttpResponse:
    is_season = isinstance(source, Season)
    service: Callable[..., Source] = copying.copy_season if is_season else copying.copy_tournament
    hint = _("The other times move with it.")
    fields = {
        "name": forms.CharField(label=_("Name"), max_length=120, initial=seasons.next_name(source)),
        "first_round_at": LocalTimeField(
            source.league, copying.suggested_time(source), hint, label=_("First round")
        ),
        "entries": forms.BooleanField(
            label=_("Copy the members and entries too") if is_season else _("Copy the entries too"),
            required=False,
            help_text=_("Not those who withdrew or were disqualified."),
        ),
    }
    intro = _("The copy has the same settings and stages.")
    if is_season:
        intro = _("The copy has the same divisions, settings and tournaments. Nobody goes up or down.")
    return _ask(
        request,
        service,
        source,
        fields,
        list,
        then=_page_of,
        done=_("This is the copy."),
        title=_("Copy {source}").format(source=source),
        intro=intro,
        button=_("Copy"),
    )


def repeat(request: HttpRequest, source: Source) -> HttpResponse:
    known = repeating.repeat_of(source) or Repeat()
    fields = model_fields(known, CHOICES)
    hint = _("If not given, it follows the last one by the days above.")
    next_at = LocalTimeField(source.league, None, hint, label=_("The next copy's first round"))
    fields = {"every_days": fields.pop("every_days"), "next_at": next_at, **fields}
    original = known.source if known.pk else source
    intro = _(
        "Each copy takes the settings that {original} has at the time, and is named after its day."
    ).format(original=original)
    return _ask(
        request,
        repeating.set_repeat,
        source,
        fields,
        partial(_repeat_facts, source),
        template="repeat.html",
        title=_("Repeat {original}").format(original=original),
        intro=f"{_in_words(known)} {intro}" if known.is_on else intro,
        warning=repeating.trouble_of(known),
        button=_("Save") if known.is_on else _("Repeat"),
        stop_url=known.is_on and reverse(f"admin:{source._meta.model_name}_stop_repeat", args=[source.id]),
        done=_in_words,
    )


def stop_repeat(request: HttpRequest, source: Source) -> HttpResponse:
    return _ask(
        request,
        repeating.stop,
        source,
        {},
        partial(_repeat_facts, source),
        title=_("Stop repeating {source}?").format(source=source),
        intro=_("No more copies are made. Those that were made stay, and no longer start by themselves."),
        button=_("Stop repeating"),
        done=_("It no longer repeats."),
    )


def _ask(
    request: HttpRequest,
    service: Callable[..., Any],
    source: Source,
    fields: Fields,
    facts: Callable[[], list[Fact]],
    **context: Any,
) -> HttpResponse:
    actor, back = actor_of(request), _page_of(source)
    action = partial(service, actor, source)
    if isinstance(source, Season):
        return fresh_page(request, action, fields, back, league=source.league, facts=facts, **context)
    scope = Scope(source, partial(Concern, (lines.SettingsChanged,)), facts)

    def if_unchanged(**answers: Any) -> Any:
        # The league is locked before its tournament.
        with acting_in_league(actor, source.league), unchanged(scope, sent_with(request)):
            return action(**answers)

    return action_page(
        request, if_unchanged, fields, back, scope=scope, checks_itself=True, tournament=source, **context
    )


def _repeat_facts(source: Source) -> list[Fact]:
    known = repeating.repeat_of(source) or Repeat()
    chosen = [known.is_on, *(getattr(known, name) for name in CHOICES)]
    return [Fact(chosen, _("The repeat has been changed.") + f" {_in_words(known)}")]


def _in_words(known: Repeat) -> str:
    if not known.is_on:
        return _("It is not repeating.")
    return ngettext(
        "It repeats every day. The next copy is for {time}.",
        "It repeats every {count} days. The next copy is for {time}.",
        known.every_days,
    ).format(count=known.every_days, time=times.in_words(known.league, known.next_at))


def _page_of(source: Source) -> str:
    return room_url(source) if isinstance(source, Tournament) else reverse("admin:season", args=[source.id])


def _of_tournament(request: HttpRequest, id: UUID, view: Callable[..., HttpResponse]) -> HttpResponse:
    return view(request, tournament_for(request, id, Role.ORGANISER))


def _of_season(request: HttpRequest, id: UUID, view: Callable[..., HttpResponse]) -> HttpResponse:
    season = get_object_or_404(Season, id=id)
    league_for(request, season.league_id, Role.ORGANISER)
    return view(request, season)


urlpatterns = [
    path(
        f"{kind}/<uuid:id>/{view.__name__.replace('_', '-')}/",
        finder,
        {"view": view},
        name=f"{kind}_{view.__name__}",
    )
    for kind, finder in (("tournament", _of_tournament), ("season", _of_season))
    for view in (copy, repeat, stop_repeat)
]
