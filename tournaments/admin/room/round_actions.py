"""What an organiser does to a round before it is played."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tournaments.admin.kit import staleness
from tournaments.admin.kit.actions import Fields, action_page
from tournaments.admin.kit.fields import LocalTimeField, reason_field
from tournaments.admin.kit.pages import actor_of, room_url, tournament_for
from tournaments.models import Entry, Role, Round, Side, Table
from tournaments.services.base import scopes, times
from tournaments.services.play import drafts, rounds, start_times, tables


def publish(request: HttpRequest, id: UUID, round_id: UUID) -> HttpResponse:
    round_ = _round_for(request, id, round_id)
    return _ask(
        request,
        partial(rounds.publish, seen=staleness.sent_with(request)),
        round_,
        {},
        title=_("Publish {round}?").format(round=round_.name),
        warning=_("The players see their tables. Once a table has opened, its players cannot be swapped."),
        intro=_when_it_opens(round_),
        button=_("Publish"),
        checks_itself=True,
        template="publish.html",
        changes=drafts.changes_to(round_),
    )


def swap(request: HttpRequest, id: UUID, round_id: UUID) -> HttpResponse:
    round_ = _round_for(request, id, round_id)
    sides = Side.objects.filter(table__round=round_, table__status=Table.Status.SEATED)
    choices = [("", _("Choose"))] + [
        (str(side.entry_id), f"{side.entry} ({side.table})")
        for side in sides.select_related("entry", "table").order_by(
            "table__group", "table__number", "position"
        )
    ]

    def seated(label: str, initial: str | None = None) -> forms.Field:
        return forms.TypedChoiceField(
            label=label, choices=choices, initial=initial, coerce=lambda id_: Entry.objects.get(id=id_)
        )

    fields = {
        "first": seated(pgettext("a player to another seat", "Move"), request.GET.get("first")),
        "second": seated(_("To the seat of")),
        "reason": reason_field(),
    }
    return _ask(
        request,
        rounds.swap,
        round_,
        fields,
        title=_("Swap in {round}").format(round=round_.name),
        button=_("Swap"),
    )


def seat_again(request: HttpRequest, id: UUID, round_id: UUID) -> HttpResponse:
    round_ = _round_for(request, id, round_id)
    return _ask(
        request,
        rounds.seat_again,
        round_,
        {"reason": reason_field()},
        title=_("Seat {round} again?").format(round=round_.name),
        warning=_(
            "It is seated from the entries and standings as they are now. Your swaps, excuses and table "
            "times in this round are lost."
        ),
        button=_("Seat again"),
    )


def reschedule(request: HttpRequest, id: UUID, round_id: UUID) -> HttpResponse:
    round_ = _round_for(request, id, round_id)
    league = round_.tournament.league
    hint = _("If not given, now.") if round_.published else _("If not given, as soon as it is published.")
    fields: dict[str, forms.Field] = {
        "starts_at": LocalTimeField(league, round_.starts_at, hint, label=_("Starts at"))
    }
    intro = _("Its tables move with it. Other rounds keep their times.")
    if own := [
        _("{table}, at {time}").format(
            table=tables.describe(table), time=times.in_words(league, table.starts_at)
        )
        for table in start_times.with_own_time(round_)
    ]:
        intro = _("These keep a time of their own: {tables}. The other tables move with the round.").format(
            tables="; ".join(own)
        )
        fields["all_tables"] = forms.BooleanField(label=_("Move those tables too"), required=False)
    fields["reason"] = reason_field()
    title = _("Reschedule {round}").format(round=round_.name)
    return _ask(request, rounds.reschedule, round_, fields, title=title, intro=intro, button=_("Reschedule"))


def _when_it_opens(round_: Round) -> str:
    if round_.starts_at is None:
        return _("The round opens at once.")
    time = times.in_words(round_.tournament.league, round_.starts_at)
    if round_.starts_at > timezone.now():
        return _("The round opens on {time}.").format(time=time)
    return _(
        "Its time, {time}, has passed, so the round opens at once. To give notice, reschedule it first."
    ).format(time=time)


def _round_for(request: HttpRequest, id: UUID, round_id: UUID) -> Round:
    tournament = tournament_for(request, id, Role.ORGANISER)
    round_ = get_object_or_404(Round, stage__tournament=tournament, id=round_id)
    round_.stage.tournament = tournament  # With the head that was read before the round.
    return round_


def _ask(
    request: HttpRequest,
    service: Callable[..., object],
    round_: Round,
    fields: Fields,
    **context: Any,
) -> HttpResponse:
    tournament = round_.tournament
    return action_page(
        request,
        partial(service, actor_of(request), round_),
        fields,
        room_url(tournament),
        scope=scopes.round_(round_),
        tournament=tournament,
        **context,
    )


urlpatterns = [
    path(f"tournament/<uuid:id>/round/<uuid:round_id>/{view.__name__}/", view, name=f"round_{view.__name__}")
    for view in (publish, swap, seat_again, reschedule)
]
