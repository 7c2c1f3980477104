"""What a referee does at one table."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.services.officiating import MOST_ADDED_SECONDS
from tongist.accounts.models import User
from tournaments import access
from tournaments.admin.kit import staleness
from tournaments.admin.kit.actions import Fields, action_page
from tournaments.admin.kit.fields import DurationField, LocalTimeField, reason_field
from tournaments.admin.kit.pages import actor_of, page, posted, return_url, tournament_for
from tournaments.admin.kit.previews import previewed_page
from tournaments.admin.room.result_form import ResultForm, later_tables_field
from tournaments.models import Entry, Role, Table
from tournaments.services.base import scopes
from tournaments.services.base.freshness import UNCHECKED, Stale
from tournaments.services.disputes import disputes
from tournaments.services.play import tables
from tournaments.services.reports import results


def pause(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    table = _table_for(request, id, table_id)
    intro = _("Its game and its clock stop until you resume it.")
    return _ask(request, tables.pause, table, {}, _("Pause"), intro=intro)


def resume(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    return _ask(request, tables.resume, _table_for(request, id, table_id), {}, _("Resume"))


def add_time(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    table = _table_for(request, id, table_id)
    hint = _("To the turn in play or, before the deal, to the time to sit down.")
    fields = {
        "seconds": DurationField(MOST_ADDED_SECONDS, label=_("Time to add"), initial=300, help_text=hint)
    }
    return _ask(request, tables.add_time, table, fields, _("Add time"))


def reschedule(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    table = _table_for(request, id, table_id)
    starts_at = LocalTimeField(
        table.tournament.league, table.starts_at, _("If not given, now."), label=_("Starts at")
    )
    intro = _("The next round waits for this table.")
    fields: dict[str, forms.Field] = {"starts_at": starts_at}
    if table.settled:
        intro = _("Its walkover is taken back, and the table is played at this time.")
        fields["later_tables"] = later_tables_field()
    elif table.due_at:
        intro = _(
            "This takes the place of any time that its players agreed on, and may be past their deadline."
        )
    return _ask(request, tables.reschedule, table, fields, _("Reschedule"), intro=intro)


def excuse(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    table = _table_for(request, id, table_id)
    fields = {
        "entry": forms.ModelChoiceField(
            Entry.objects.filter(sides__table=table), label=_("Who is absent"), widget=forms.RadioSelect
        ),
        "reason": reason_field(required=True),
    }
    warning = _("They stay in the tournament, and the others at this table play without them.")
    return _ask(
        request,
        tables.excuse,
        table,
        fields,
        pgettext("staff action", "Excuse"),
        warning=warning,
        **_undo(table, _("To undo it, take back the excuse.")),
    )


def unexcuse(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    table = _table_for(request, id, table_id)
    excused = Entry.objects.filter(sides__table=table, sides__excused=True)
    fields = {
        "entry": forms.ModelChoiceField(excused, label=_("Who is not excused"), widget=forms.RadioSelect)
    }
    return _ask(
        request,
        tables.unexcuse,
        table,
        fields,
        _("Take back the excuse"),
        **_undo(table, _("To undo it, excuse them again.")),
    )


def result(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
    table = _table_for(request, id, table_id)
    actor, tournament = actor_of(request), table.tournament
    correcting = table.status == Table.Status.FINISHED
    earlier = results.result_before(table) if correcting else ()
    form = ResultForm(
        posted(request),
        table,
        may_choose=access.has_role(actor, tournament.league_id, Role.ORGANISER),
        openers=[
            dispute.opened_by.name
            for dispute in disputes.open_at(table).select_related("opened_by")
            if disputes.may_answer(actor, tournament, dispute)
        ],
        earlier=earlier if "earlier" in request.GET else (),
    )

    def save(
        source: str, reason: str, later_tables: str = "", close_disputes: bool = False, **places: Any
    ) -> object:
        typed = {"results": form.results(), "source": source, "later_tables": later_tables or None}
        return disputes.type_result(actor, table, reason, close_disputes, **typed)

    show: Callable[..., HttpResponse] = action_page
    if correcting:
        undo = _("Correct result can put these places back. Games and tables that are set aside stay so.")
        show = partial(previewed_page, table=table, undo=undo)
    below = ("as_typed", "source", "later_tables", "reason", "close_disputes")
    return show(
        request,
        save,
        form,
        _back(request, table),
        fieldsets=[(None, {"fields": [name for name in below if name in form.fields]})],
        template="result.html",
        title=_("Result of {table}").format(table=_name(table)),
        intro=_if_own(actor, table),
        warning=_("The games played online at this table will be set aside, and count for nothing.")
        if table.games.filter(void=False).exists()
        else "",
        button=_("Save the result"),
        has_earlier=bool(earlier),
        scope=scopes.result(table),
        tournament=tournament,
    )


def _if_own(actor: User, table: Table) -> str:
    entries = tables.entries_at(table)
    if not access.is_party(actor, table.tournament, entries):
        return ""
    if table.status == Table.Status.FINISHED and not access.may_decide(
        actor, table.tournament, entries, Role.REFEREE
    ):
        return _("This is your own table, so another official of the league must correct it.")
    return _("This is your own table. The result will be marked so, for all to see.")


def _undo(table: Table, words: str) -> dict[str, str]:
    """An excuse can move a tie-break, so it is previewed where it changes a finished result."""
    return {"undo": words} if table.status == Table.Status.FINISHED else {}


def _table_for(request: HttpRequest, id: UUID, table_id: UUID) -> Table:
    return get_object_or_404(tournament_for(request, id, Role.REFEREE).tables, id=table_id)


def _name(table: Table) -> str:
    name = str(table)
    if table.label:
        name = _("{label} (table {number})").format(label=name, number=table.number)
    group = [_("group {number}").format(number=table.group)] if table.round.stage.groups > 1 else []
    return ", ".join([name, *group, table.round.name])


def _back(request: HttpRequest, table: Table) -> str:
    return return_url(request, table.tournament, "", table.id)


def _ask(
    request: HttpRequest,
    service: Callable[..., object],
    table: Table,
    fields: Fields,
    button: str,
    **context: Any,
) -> HttpResponse:
    fields = {**fields, "reason": fields.get("reason") or reason_field()}
    context |= {"title": f"{button}: {_name(table)}", "button": button, "tournament": table.tournament}
    show: Callable[..., HttpResponse] = previewed_page if "undo" in context else action_page
    return show(
        request,
        partial(service, actor_of(request), table),
        fields,
        _back(request, table),
        scope=scopes.table(table),
        **context,
    )


def _unless_gone(view: Callable[[HttpRequest, UUID, UUID], HttpResponse]) -> Callable[..., HttpResponse]:
    """Seating a round again deletes its tables, whose open forms must still be told why they fail."""

    @wraps(view)
    def checked(request: HttpRequest, id: UUID, table_id: UUID) -> HttpResponse:
        try:
            return view(request, id, table_id)
        except Http404:
            if staleness.sent_with(request) == UNCHECKED:
                raise
        tournament = tournament_for(request, id, Role.REFEREE)
        stale = Stale(
            tournament, UNCHECKED, notes=[_("This table is gone: it was seated again, or dropped.")]
        )
        context = staleness.refusal(stale) | {"seen": None, "unsent": request.POST.get("reason")}
        return page(request, "form.html", title=_("This table is gone"), tournament=tournament, **context)

    return checked


urlpatterns = [
    path(
        f"tournament/<uuid:id>/table/<uuid:table_id>/{view.__name__}/",
        _unless_gone(view),
        name=f"table_{view.__name__}",
    )
    for view in (pause, resume, add_time, reschedule, excuse, unexcuse, result)
]
