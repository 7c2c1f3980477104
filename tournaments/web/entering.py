"""A player enters a tournament, checks in, declines or withdraws."""

from collections.abc import Callable
from typing import cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from tongist.accounts.models import User
from tongist.accounts.names import refuse_address_within
from tongist.accounts.services import find_accounts
from tongist.core.http.pages import form_page, posted, refusals_on
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.models import Entry, Role, Tournament
from tournaments.services.entries import departures, entries
from tournaments.services.play import reseating

Change = Callable[[User, Entry], Entry]


class EntryForm(forms.Form):
    partner = forms.CharField(
        label=gettext_lazy("Your partner's username"),
        max_length=150,
        help_text=gettext_lazy("They are told, and may decline."),
    )
    name = forms.CharField(
        label=gettext_lazy("Team name (optional)"),
        validators=[refuse_address_within],
        max_length=150,
        required=False,
    )


def held_entries(player: User) -> QuerySet[Entry]:
    """Withdrawing before taking part leaves a player free to enter again."""
    return entries.entries_of(player).exclude(status=Entry.Status.WITHDRAWN, position=None)


def welcome(entry: Entry, tournament: Tournament) -> str:
    if entry.status == Entry.Status.ENTERED:
        return _("You are entered in {tournament}.").format(tournament=tournament)
    return _("You are on the waiting list for {tournament}.").format(tournament=tournament)


def newcomer_of(player: User, tournament: Tournament, form: forms.Form) -> entries.Newcomer:
    if not isinstance(form, EntryForm):
        return entries.Newcomer(player)
    (partner,) = find_accounts([form.cleaned_data["partner"]], "partner")
    if partner.is_house_bot and not access.has_role(player, tournament.league_id, Role.ORGANISER):
        raise Invalid(
            "partner", _("{partner} is a house bot. Ask the organiser for one.").format(partner=partner.name)
        )
    return entries.Newcomer(player, partner, form.cleaned_data["name"])


@login_required
@form_page
def enter(request: HttpRequest, id: UUID) -> HttpResponse:
    player, tournament = _player_and_tournament(request, id)
    form = EntryForm(posted(request)) if tournament.teams else forms.Form(posted(request))
    if form.is_valid():
        with refusals_on(form):
            (entry,) = entries.enter(player, tournament, [newcomer_of(player, tournament, form)])
            messages.success(request, welcome(entry, tournament))
            return _back(request, tournament)
    return render(request, "tournaments/public/enter.html", {"tournament": tournament, "form": form})


@login_required
@require_POST
def check_in(request: HttpRequest, id: UUID) -> HttpResponse:
    return _change_entry(request, id, entries.check_in, _("You are checked in for {tournament}."))


@login_required
@form_page
def withdraw(request: HttpRequest, id: UUID) -> HttpResponse:
    player, tournament = _player_and_tournament(request, id)
    if request.method == "POST":
        if _started_since(request, tournament):
            return _ask_again(request, tournament)
        return _change_entry(request, id, departures.withdraw, _("You have withdrawn from {tournament}."))
    entry = held_entries(player).filter(tournament=tournament).first() if tournament.under_way else None
    context = {
        "tournament": tournament,
        "reseated": entry and reseating.round_to_spare_a_bye(tournament, entry),
    }
    return render(request, "tournaments/public/withdraw.html", context)


@login_required
@form_page
def decline(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    """The address names the entry, so that a stale page cannot decline a later partner."""
    player, tournament = _player_and_tournament(request, id)
    entry = get_object_or_404(entries.entries_of(player), tournament=tournament, id=entry_id)
    if request.method == "POST":
        if _started_since(request, tournament):
            return _ask_again(request, tournament)
        return _change(request, entry, departures.decline, _("You have declined to play in {tournament}."))
    context = {
        "tournament": tournament,
        "teammate": entry.partner if entry.player == player else entry.player,
    }
    return render(request, "tournaments/public/decline.html", context)


def _started_since(request: HttpRequest, tournament: Tournament) -> bool:
    """Leaving now forfeits games for good, which a page that was drawn before the start did not say."""
    return "before_start" in request.POST and tournament.under_way


def _ask_again(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    messages.error(
        request,
        _("{tournament} has started since you opened this page, so nothing was changed.").format(
            tournament=tournament
        ),
    )
    return redirect(request.get_full_path())


def _change_entry(request: HttpRequest, id: UUID, change: Change, done: str) -> HttpResponse:
    player, tournament = _player_and_tournament(request, id)
    if (entry := held_entries(player).filter(tournament=tournament).first()) is None:
        messages.error(request, _("You are not entered in {tournament}.").format(tournament=tournament))
        return _back(request, tournament)
    return _change(request, entry, change, done)


def _change(request: HttpRequest, entry: Entry, change: Change, done: str) -> HttpResponse:
    try:
        change(cast(User, request.user), entry)
        messages.success(request, done.format(tournament=entry.tournament))
    except Problem as problem:
        messages.error(request, problem.detail)
    return _back(request, entry.tournament)


def _player_and_tournament(request: HttpRequest, id: UUID) -> tuple[User, Tournament]:
    player = cast(User, request.user)
    return player, get_object_or_404(access.visible_tournaments(player), id=id)


def _back(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if "home" in request.GET:
        return redirect("accounts:home")
    return redirect("tournaments:tournament", tournament.id)
