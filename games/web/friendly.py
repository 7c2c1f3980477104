"""Making a friendly game, against people or bots, and declining one."""

import re
from typing import Any, cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

from games.engine.rules import MAX_PLAYERS
from games.forms import OPTIONS, chosen_options, level_field, option_fields
from games.services.friendlies import decline, open_friendly
from games.store.writer import NoSuchGame
from tongist.accounts.models import User
from tongist.accounts.names import username_key
from tongist.core.http.pages import form_page, posted, refusals_on
from tongist.core.problems import Problem


class FriendlyForm(forms.Form):
    players = forms.CharField(
        label=gettext_lazy("People"),
        required=False,
        max_length=1000,
        help_text=gettext_lazy("Their usernames, with spaces or commas between."),
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )
    partner = forms.CharField(
        label=gettext_lazy("Your partner"),
        required=False,
        max_length=150,
        help_text=gettext_lazy("To play in teams, their username. Teams need four or six seats in all."),
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )
    bots = forms.TypedChoiceField(
        label=gettext_lazy("Bots"),
        choices=[(count, count or pgettext_lazy("bots", "None")) for count in range(MAX_PLAYERS)],
        coerce=int,
        initial=2,
    )
    bot_level = level_field()

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        self.fields.update(option_fields())

    def opponents(self) -> list[forms.BoundField]:
        return [self["players"], self["partner"], self["bots"], self["bot_level"]]

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in OPTIONS]

    def options_at_fault(self) -> bool:
        return any(name in self.errors for name in OPTIONS)

    def names_with(self, host: User) -> list[str]:
        typed = re.findall(r"[^\s,;]+", self.cleaned_data["players"])
        guests = [name for name in typed if username_key(name) != host.username_key]
        return [host.username, *guests]


@login_required
@form_page
def new_game(request: HttpRequest) -> HttpResponse:
    host, form = cast(User, request.user), FriendlyForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            options, bots = chosen_options(form.cleaned_data), form.cleaned_data["bots"]
            partner = form.cleaned_data["partner"] or None
            options["teams"] |= bool(partner)
            game = open_friendly(
                host, form.names_with(host), options, bots, partner, form.cleaned_data["bot_level"]
            )
            return redirect("games:table", game.id)
    return render(request, "games/new_game.html", {"game_form": form})


@login_required
@require_POST
def decline_game(request: HttpRequest, id: UUID) -> HttpResponse:
    try:
        decline(cast(User, request.user), id)
    except NoSuchGame:
        raise Http404 from None
    except Problem as problem:
        if problem.code == "not_seated":
            raise PermissionDenied(problem.detail) from None
        messages.error(request, problem.detail)
        return redirect("games:table", id)
    messages.success(request, _("You declined the game, and it is called off."))
    return redirect("/")
