"""Where the QR code at the door leads: entering and checking in, in one press."""

from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from tongist.accounts.models import User
from tongist.accounts.names import refuse_address_within
from tongist.accounts.services import attempts
from tongist.core.api.throttling import client_address
from tongist.core.http.pages import form_page, posted, refusals_on
from tongist.core.problems import Problem
from tournaments import access
from tournaments.models import Entry, Tournament
from tournaments.services.entries import walk_ins
from tournaments.web import entering, link_previews
from tournaments.web.private_links import keep
from tournaments.web.visiting import reader_of


class NameForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Your name"),
        max_length=150,
        validators=[refuse_address_within],
        help_text=gettext_lazy("As it should stand in the seatings."),
        widget=forms.TextInput({"autocomplete": "name"}),
    )


class TeamNamesForm(NameForm):
    partner = forms.CharField(
        label=gettext_lazy("Your partner's name"), max_length=150, validators=[refuse_address_within]
    )


@never_cache
@form_page
def join(request: HttpRequest, id: UUID) -> HttpResponse:
    reader, code = reader_of(request), request.GET.get("code", "")
    tournament = get_object_or_404(Tournament.objects.select_related("league"), id=id)
    visible = access.visible_tournaments(reader).filter(id=id).exists()
    if not (visible or walk_ins.is_door_code(tournament, code)):
        raise Http404
    entry = entering.held_entries(reader).filter(tournament=tournament).first() if reader else None
    is_open = tournament.status == Tournament.Status.OPEN
    if entry and not (is_open and entry.is_live and tournament.check_in and not entry.checked_in):
        return redirect("tournaments:tournament", id)
    form = _form(request, tournament, reader, entry, code)
    if form and form.is_valid():
        with refusals_on(form):
            return _arrive(request, tournament, reader, form, code)
    context = {
        "tournament": tournament,
        "link_preview": link_previews.of_tournament(tournament),
        "visible": visible,
        "entry": entry,
        "form": form,
        "entries_open": is_open and tournament.self_entry,
        "signup_open": settings.SIGNUP_OPEN,
    }
    return render(request, "tournaments/public/join.html", context)


def _form(
    request: HttpRequest, tournament: Tournament, reader: User | None, entry: Entry | None, code: str
) -> forms.Form | None:
    if reader:
        return (entering.EntryForm if tournament.teams and not entry else forms.Form)(posted(request))
    if walk_ins.takes_names(tournament, code):
        form = (TeamNamesForm if tournament.teams else NameForm)(posted(request))
        if walk_ins.is_door_code(tournament, code):
            label = (
                _("One of us has played here before, with no account")
                if tournament.teams
                else _("I have played here before, with no account")
            )
            form.fields["returning"] = forms.BooleanField(label=label, required=False)
        return form
    return None


def _arrive(
    request: HttpRequest, tournament: Tournament, reader: User | None, form: forms.Form, code: str
) -> HttpResponse:
    response: HttpResponse = redirect("tournaments:tournament", tournament.id)
    if reader is None:
        attempts.count_sign_up(client_address(request))
        link = walk_ins.walk_in(tournament, code=code, **form.cleaned_data)
        entry, response = link.entry, keep(link, response)
    elif reader.private_link and not entering.held_entries(reader).filter(tournament=tournament).exists():
        raise Problem(
            409, "not_entered", _("You have left this tournament. Ask the organiser to let you in.")
        )
    else:
        entry = walk_ins.arrive(reader, tournament, entering.newcomer_of(reader, tournament, form))
    messages.success(request, _welcome(entry, tournament))
    return response


def _welcome(entry: Entry, tournament: Tournament) -> str:
    if not entry.checked_in:
        return entering.welcome(entry, tournament)
    if entry.status == Entry.Status.ENTERED:
        return _("You are entered in {tournament}, and checked in.").format(tournament=tournament)
    return _("You are on the waiting list for {tournament}, and checked in.").format(tournament=tournament)
