"""Rounds away, and pairs that are kept apart."""

from collections.abc import Collection, Sequence
from functools import partial
from uuid import UUID

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tongist.core.problems import Invalid
from tournaments.admin.kit.actions import action_page
from tournaments.admin.kit.fields import reason_field
from tournaments.admin.kit.pages import actor_of, page, paged, return_url, tournament_for
from tournaments.models import Entry, Role, Tournament
from tournaments.services.base import away_rounds, scopes, times
from tournaments.services.base.away_rounds import Choice
from tournaments.services.entries import apart, away, entries

MOST_LISTED = 200  # Past this, an entry is typed and not picked.


def set_away(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    entry = get_object_or_404(tournament.entries, id=entry_id)
    choices, again = away_rounds.choices_of(tournament, entry), away.unopened_round(tournament)
    again_key = again and (again.stage.number, again.number)
    offered = [one for one in choices if one.is_open or one[:2] == again_key or one.is_unfinished]
    past = [one for one in choices if one.away and one not in offered]
    fields: dict[str, forms.Field] = {
        "rounds": forms.MultipleChoiceField(
            label=_("Away from"),
            choices=[(one.key, _label(tournament, one)) for one in offered],
            initial=[one.key for one in offered if one.away],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )
    }
    if again and any(one.away and one[:2] == again_key for one in offered):
        label = _("Seat {round} again to take them back, although it is published").format(round=again.name)
        fields["seat_again"] = forms.BooleanField(
            label=label, help_text=entries.SEATING_AGAIN, required=False
        )

    def save(rounds: Sequence[str], reason: str, seat_again: bool = False) -> None:
        wanted: dict[int, Collection[int]] = {
            stage: [one.round for one in offered if one.stage == stage and one.key in rounds]
            for stage in {one.stage for one in offered}
        }
        away.set_all(actor_of(request), entry, wanted, reason, seat_again=seat_again, is_whole=True)

    intro = _("They are not seated in these rounds. The limit is {away_limit}, under Settings.").format(
        away_limit=tournament.away_limit
    )
    if past:
        intro += " " + _("Away so far: {rounds}.").format(rounds=", ".join(one.name for one in past))
    return action_page(
        request,
        save,
        fields | {"reason": reason_field()},
        return_url(request, tournament, "entries", entry.id),
        title=_("Away: {entry}").format(entry=entry),
        intro=intro if offered else _("There is no round left to be away from. In a bracket, nobody can be."),
        button=_("Save"),
        done=_("The rounds away are saved."),
        scope=scopes.entry(entry),
        tournament=tournament,
    )


def pairs(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id)
    rows = paged(request, apart.pairs_of(tournament))
    return page(request, "apart.html", title=_("Keeping apart"), tournament=tournament, rows=rows)


def add_pair(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    live = tournament.entries.filter(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING])
    listed = list(live.order_by("name").values_list("player__username", "name")[: MOST_LISTED + 1])

    def field(label: str) -> forms.Field:
        if len(listed) > MOST_LISTED:
            return forms.CharField(label=label, help_text=_("A player's username."), max_length=150)
        return forms.ChoiceField(label=label, choices=[("", _("Choose an entry")), *listed])

    def find(name: str, username: str) -> Entry:
        played_by = Q(player__username__iexact=username) | Q(partner__username__iexact=username)
        if (entry := live.filter(played_by).first()) is None:
            raise Invalid(name, _("{username} is not entered.").format(username=username))
        return entry

    def add(first: str, second: str, reason: str) -> None:
        apart.keep_apart(actor_of(request), find("first", first), find("second", second), reason)

    return action_page(
        request,
        add,
        {
            "first": field(pgettext("apart from another", "Keep")),
            "second": field(_("Apart from")),
            "reason": reason_field(),
        },
        reverse("admin:tournament_apart", args=[id]),
        title=_("Keep a pair apart"),
        intro=_("Everyone can see the pair in the tournament's history, but not the reason."),
        button=_("Keep apart"),
        scope=scopes.entering(tournament),
        tournament=tournament,
    )


def remove_pair(request: HttpRequest, id: UUID, pair_id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    pair = get_object_or_404(apart.pairs_of(tournament), id=pair_id)
    return action_page(
        request,
        partial(apart.let_meet, actor_of(request), pair),
        {"reason": reason_field()},
        reverse("admin:tournament_apart", args=[id]),
        title=_("Let {pair} meet?").format(pair=pair),
        button=_("Let them meet"),
        scope=scopes.entering(tournament),
        tournament=tournament,
    )


def _label(tournament: Tournament, choice: Choice) -> str:
    when = f", {times.in_words(tournament.league, choice.starts_at)}" if choice.starts_at else ""
    label = f"{capfirst(choice.name)}{when}"
    return _("{round} (published)").format(round=label) if choice.seated else label


urlpatterns = [
    path("tournament/<uuid:id>/entry/<uuid:entry_id>/away/", set_away, name="entry_away"),
    path("tournament/<uuid:id>/apart/", pairs, name="tournament_apart"),
    path("tournament/<uuid:id>/apart/add/", add_pair, name="apart_add"),
    path("tournament/<uuid:id>/apart/<uuid:pair_id>/remove/", remove_pair, name="apart_remove"),
]
