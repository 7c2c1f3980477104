"""A player says which rounds they will miss."""

from collections.abc import Collection, Iterable
from typing import cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core.http.pages import form_page, posted, refusals_on
from tournaments import access
from tournaments.models import Entry
from tournaments.services.base import away_rounds
from tournaments.services.base.away_rounds import Choice
from tournaments.services.base.locking import locked
from tournaments.services.entries import away as service
from tournaments.services.entries import entries
from tournaments.web import wording


@login_required
@form_page
def away(request: HttpRequest, id: UUID) -> HttpResponse:
    player = cast(User, request.user)
    tournament = get_object_or_404(access.visible_tournaments(player).select_related("league"), id=id)
    entry = entries.entries_of(player).filter(tournament=tournament, status=Entry.Status.ENTERED).first()
    if entry is None:
        messages.error(request, _("You are not entered in {tournament}.").format(tournament=tournament))
        return redirect("tournaments:tournament", id)
    form = forms.Form(posted(request))
    if form.is_valid():
        ticked, shown = set(request.POST.getlist("away")), set(request.POST.getlist("was_away"))
        with refusals_on(form), locked(id) as fresh:
            wanted = _wanted(away_rounds.choices_of(fresh, entry), ticked, shown)
            service.set_all(player, entry, wanted, is_whole=True)
        if not form.errors:
            rounds = ", ".join(map(str, entry.away.all()))
            messages.success(
                request,
                _("You are away from {rounds}.").format(rounds=rounds)
                if rounds
                else _("You are away from no round."),
            )
            return redirect("tournaments:tournament", id)
    choices = away_rounds.choices_of(tournament, entry)
    context = {
        "tournament": tournament,
        "form": form,
        "choices": [one for one in choices if one.is_open or one.away],
        "ticked": request.POST.getlist("away") if form.is_bound else [one.key for one in choices if one.away],
        "rule": wording.away_rule(tournament),
    }
    return render(request, "tournaments/public/away.html", context)


def _wanted(choices: Iterable[Choice], ticked: set[str], shown: set[str]) -> dict[int, Collection[int]]:
    """Only what was ticked or unticked changes, so an old page undoes nothing that a partner has said."""
    changed, choices = ticked ^ shown, list(choices)
    away = [one for one in choices if (one.key in ticked if one.key in changed else one.away)]
    stages = {one.stage for one in choices if one.key in changed}
    return {stage: [one.round for one in away if one.stage == stage] for stage in stages}
