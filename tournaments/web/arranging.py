"""The page on which a table's players agree on its time."""

from datetime import datetime
from typing import Any, cast
from uuid import UUID
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from tongist.accounts.models import User
from tongist.core import zones
from tongist.core.http.pages import form_page, refusals_on
from tongist.core.problems import Problem
from tournaments import access
from tournaments.models import Table, TimeProposal, Tournament
from tournaments.models.arranging import MAX_NOTE_LENGTH
from tournaments.services.base import arrangements
from tournaments.services.play import matches, proposals, seating, time_notices
from tournaments.services.reports import offers

ON_THE_WALL = "%Y-%m-%dT%H:%M"


class WallTimeField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        """It stays naive, for the service to read in the zone that the form named."""
        with timezone.override("UTC"):
            time = super().to_python(value)
        return time and time.replace(tzinfo=None)


class TimeForm(forms.Form):
    starts_at = WallTimeField(widget=forms.DateTimeInput({"type": "datetime-local"}))
    # The reader's zone may change between drawing the form and sending it.
    zone = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, table: Table, zone: ZoneInfo) -> None:
        self.wall_zone = (data and zones.named(data.get("zone", ""))) or zone
        super().__init__(data, initial={"zone": self.wall_zone.key})
        field, now = self.fields["starts_at"], timezone.now()
        place = self.wall_zone.key.rpartition("/")[2].replace("_", " ")
        field.label = _("Day and time, in {place}").format(place=place)
        for name, time in (("min", max(table.round.starts_at or now, now)), ("max", table.due_at)):
            if time:
                field.widget.attrs[name] = f"{time.astimezone(self.wall_zone):{ON_THE_WALL}}"


class NoteForm(forms.Form):
    # The service checks the length: a browser sends each line break as two characters.
    text = forms.CharField(
        label=gettext_lazy("Your note"), widget=forms.Textarea({"rows": 2, "maxlength": MAX_NOTE_LENGTH})
    )


@never_cache
@login_required
@form_page
def arrange(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    player = cast(User, request.user)
    agreed = access.visible_tournaments(player).filter(scheduling=Tournament.Scheduling.AGREED)
    tournament = get_object_or_404(agreed, id=id)
    standing = tournament.tables.filter(round__published=True).exclude(status=Table.Status.VOID)
    found = standing.filter(id=table_id).first()
    if found is None or not proposals.may_read(player, found):
        raise Http404
    table, sent = offers.table_in_full(found), request.POST
    time_form = TimeForm(
        sent if "starts_at" in sent else None, table, zones.of_page() or tournament.league.zone
    )
    note_form = NoteForm(sent if "text" in sent else None)
    if time_form.is_valid():
        with refusals_on(time_form):
            time = time_form.cleaned_data["starts_at"]
            return _done(request, proposals.propose(player, table, time, time_form.wall_zone))
    elif note_form.is_valid():
        with refusals_on(note_form):
            proposals.leave_note(player, table, note_form.cleaned_data["text"])
            return redirect(f"{request.path}#notes")
    elif request.method == "POST" and not time_form.is_bound and not note_form.is_bound:
        return _press(request, player, table)
    context = _facts(player, table) | {"time_form": time_form, "note_form": note_form}
    return render(request, "tournaments/public/arrange.html", context)


def _press(request: HttpRequest, player: User, table: Table) -> HttpResponse:
    sent, by_id = request.POST, {str(proposal.id): proposal.id for proposal in table.proposals.all()}
    try:
        if "now" in sent:
            return _done(request, proposals.propose(player, table, None))
        if proposal := by_id.get(sent.get("accept") or sent.get("decline") or ""):
            return _done(
                request, proposals.answer(player, table, proposal, accepted=bool(sent.get("accept")))
            )
        messages.error(request, _("There is no such proposal at this table."))
    except Problem as problem:
        messages.error(request, problem.detail)
    return redirect(request.path)


def _done(request: HttpRequest, proposal: TimeProposal) -> HttpResponse:
    if proposal.status == TimeProposal.Status.AGREED:
        if game := matches.open_games([proposal.table]).first():
            return redirect("games:table", game.id)
        messages.success(request, _("Everyone has accepted, so the time is set."))
    else:
        messages.success(request, _("Saved. The others can see it now."))
    return redirect(request.path)


def _facts(player: User, table: Table) -> dict[str, Any]:
    tournament, entry, now = table.tournament, arrangements.entry_of(player, table), timezone.now()
    unfinished = tournament.under_way and table.status in seating.UNFINISHED
    overdue = table.due_at is not None and table.due_at <= now
    expected = arrangements.expected(table)
    may_propose = unfinished and entry in expected and len(expected) > 1 and not overdue
    may_propose = may_propose and not proposals.has_begun(table)
    offered = offers.offered_at(table)
    return {
        "tournament": tournament,
        "league": tournament.league,
        "club": tournament.league,
        "table": table,
        "entry": entry,
        "game": matches.open_games([table]).first(),
        "open_offers": [one for one in offered if one.status == TimeProposal.Status.OPEN],
        "past_offers": [one for one in offered if one.status != TimeProposal.Status.OPEN],
        "notes": offers.notes_at(table),
        "overdue": overdue,
        "at_risk": entry in offers.at_risk(table),
        "rule": time_notices.rule_in_words(tournament),
        "may_propose": may_propose,
        "may_start": may_propose
        and table.status == Table.Status.SEATED
        and (table.round.starts_at or now) <= now,
        "may_write": unfinished and entry is not None,
    }
