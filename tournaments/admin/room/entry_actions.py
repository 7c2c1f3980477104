"""What staff do to entries: enter, check in, change, withdraw, disqualify, substitute and penalise."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.forms import level_field
from tongist.accounts.models import User
from tongist.accounts.names import refuse_address_within
from tongist.core.problems import Invalid
from tournaments.admin.kit.actions import Fields, action_page, model_fields
from tournaments.admin.kit.fields import decimal_input, reason_field
from tournaments.admin.kit.pages import actor_of, return_url, room_url, tournament_for
from tournaments.admin.kit.player_fields import UsernamesField, accounts_named, known_players
from tournaments.admin.kit.previews import previewed_page
from tournaments.models import Entry, Penalty, Role, Tournament
from tournaments.services.base import scopes
from tournaments.services.entries import bots, departures, entries, penalties
from tournaments.services.play import reseating


def enter(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    fields = _player_fields(tournament)
    if tournament.teams:
        fields["name"] = forms.CharField(
            label=_("Team name (optional)"),
            validators=[refuse_address_within],
            required=False,
            max_length=150,
        )
    fields["club"] = forms.CharField(
        label=_("Their club (optional)"), validators=[refuse_address_within], required=False, max_length=80
    )
    if tournament.under_way:
        fields |= _seat_again_field(tournament) | {"reason": reason_field()}

    def add(
        actor: User,
        tournament: Tournament,
        usernames: str,
        known: Sequence[str] = (),
        name: str = "",
        club: str = "",
        reason: str = "",
        seat_again: bool = False,
    ) -> str:
        accounts = accounts_named(known, usernames)
        if tournament.teams and len(accounts) != 2:
            raise Invalid("usernames", _("Name the two players of one team."))
        if not accounts:
            raise Invalid("usernames", _("Name at least one player."))
        newcomers = [entries.Newcomer(account, club=club) for account in accounts]
        if tournament.teams:
            newcomers = [entries.Newcomer(accounts[0], accounts[1], name, club=club)]
        added = entries.enter(actor, tournament, newcomers, reason, seat_again=seat_again)
        waiting = sum(entry.status == Entry.Status.WAITING for entry in added)
        note = " " + _("Put on the waiting list: {count}.").format(count=waiting) if waiting else ""
        return _("Entered: {count}.").format(count=len(added) - waiting) + note

    return action_page(
        request,
        partial(add, actor_of(request), tournament),
        fields,
        room_url(tournament, "entries"),
        template="enter.html",
        title=_("Enter a team") if tournament.teams else _("Enter players"),
        warning=_("Late entries earn nothing for the rounds that they missed.")
        if tournament.under_way
        else "",
        button=pgettext("staff action", "Enter"),
        done=str,
        scope=scopes.entering(tournament),
        tournament=tournament,
    )


def add_bots(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    count = forms.IntegerField(
        label=_("How many teams") if tournament.teams else _("How many"),
        initial=min(entries.free_places(tournament), bots.MOST_AT_ONCE) if tournament.capacity else 1,
    )
    return action_page(
        request,
        partial(bots.add_bots, actor_of(request), tournament),
        {
            "count": count,
            "bot_level": level_field(),
            **_seat_again_field(tournament),
            "reason": reason_field(),
        },
        room_url(tournament, "entries"),
        title=_("Add house bots"),
        intro=_("The server plays them. They are marked as bots, and count like any other entry."),
        button=_("Add"),
        scope=scopes.entering(tournament),
        done=_("The house bots are entered."),
        tournament=tournament,
    )


def check_in(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    return _ask(
        request,
        entries.check_in,
        _entry_for(request, id, entry_id, Role.REFEREE),
        {},
        pgettext("staff action", "Check in"),
    )


def check_out(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    entry = _entry_for(request, id, entry_id, Role.REFEREE)
    return _ask(request, partial(entries.check_in, present=False), entry, {}, _("Undo check-in"))


def change(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    entry = _entry_for(request, id, entry_id)
    names = ["name", "seed"] if entry.tournament.status == Tournament.Status.OPEN else ["name"]
    names += [] if entry.tournament.ended_at else ["club"]
    fields = model_fields(entry, names, help_texts={"seed": _("1 is the best.")})
    if request.POST.get("name") != entry.name:
        fields["name"].validators.append(refuse_address_within)
    if "club" in fields:
        fields["club"].validators.append(refuse_address_within)
    return _ask(request, entries.change_entry, entry, fields, pgettext("staff action", "Change"))


def admit(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    entry = _entry_for(request, id, entry_id)
    intro = _("They take part even if the tournament is full. Rounds that they missed earn nothing.")
    fields = _seat_again_field(entry.tournament) | {"reason": reason_field()}
    return _ask(request, entries.admit, entry, fields, _("Let in"), intro=intro)


def withdraw(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    entry = _entry_for(request, id, entry_id)
    warning = _(
        "They forfeit any game that they are in, and are not seated again. Their results so far stand."
    )
    warning += _of_reseating(entry)
    return _ask(
        request,
        departures.withdraw,
        entry,
        {"reason": reason_field()},
        pgettext("staff action", "Withdraw"),
        warning=warning
        if entry.position
        else _("Their place goes to the first on the waiting list, if any."),
        undo=_("It ends the tournament, so they cannot be let in again. A result can still be corrected."),
        danger=True,
    )


def disqualify(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    entry = _entry_for(request, id, entry_id)
    return _ask(
        request,
        departures.disqualify,
        entry,
        {"reason": reason_field(required=True)},
        _("Disqualify"),
        warning=_(
            "They forfeit any game that they are in, and are ranked last. Opponents keep what they won."
        )
        + _of_reseating(entry),
        undo=_("To undo it, choose Reinstate beside their name."),
        danger=True,
    )


def reinstate(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    return _ask(
        request,
        departures.reinstate,
        _entry_for(request, id, entry_id),
        {"reason": reason_field()},
        _("Reinstate"),
        intro=_(
            "The disqualification is taken back, and their results count again. A forfeited game stays "
            "lost. If the tournament ended without them, they count as withdrawn."
        ),
        undo=_("To undo it, disqualify them again."),
    )


def substitute(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    entry = _entry_for(request, id, entry_id)
    fields = _player_fields(entry.tournament)
    if entry.partner_id:
        players = User.objects.filter(id__in=entry.account_ids)
        fields = {
            "leaving": forms.ModelChoiceField(players, label=_("Who leaves"), widget=forms.RadioSelect)
        } | fields

    def bring_in(actor: User, entry: Entry, usernames: str, known: Sequence[str] = (), **rest: Any) -> None:
        accounts = accounts_named(known, usernames)
        if len(accounts) != 1:
            raise Invalid("usernames", _("Name the one player who comes in."))
        departures.substitute(actor, entry, accounts[0], **rest)

    intro = _("Name who comes in. They take over the results so far, and play from the next deal.")
    return _ask(
        request,
        bring_in,
        entry,
        fields | {"reason": reason_field()},
        pgettext("staff action", "Substitute"),
        intro=intro,
    )


def penalise(request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
    entry = _entry_for(request, id, entry_id, Role.REFEREE)
    points = forms.fields_for_model(
        Penalty, ["points"], widgets={"points": decimal_input({})}, localized_fields=["points"]
    )
    fields = points | {"reason": reason_field(required=True)}
    intro = _("It counts in the standings and the next seating, and can be taken back.")
    return _ask(
        request,
        penalties.penalise,
        entry,
        fields,
        _("Penalise"),
        intro=intro,
        done=_("The penalty is given."),
        undo=_("To undo it, take it back under Penalties."),
    )


def revoke(request: HttpRequest, id: UUID, penalty_id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.REFEREE)
    penalty = get_object_or_404(Penalty, entry__tournament=tournament, id=penalty_id)
    return previewed_page(
        request,
        partial(penalties.revoke, actor_of(request), penalty),
        {"reason": reason_field()},
        room_url(tournament, "penalties"),
        title=_("Take back the penalty of {penalty}?").format(penalty=penalty),
        button=_("Take back"),
        undo=_("To undo it, give the penalty again."),
        scope=scopes.penalty(penalty)._replace(tournament=tournament),
        tournament=tournament,
    )


def _seat_again_field(tournament: Tournament) -> dict[str, forms.Field]:
    round_ = entries.round_to_seat_again(tournament)
    if round_ is None:
        return {}
    otherwise = _("Without this, they join the next round.")
    if entries.is_too_late(tournament):
        otherwise = _("Without this, a newcomer cannot join.")
    label = _("Seat {round} again, although it is published").format(round=round_.name)
    hint = f"{entries.SEATING_AGAIN} {otherwise}"
    return {"seat_again": forms.BooleanField(label=label, help_text=hint, required=False)}


def _of_reseating(entry: Entry) -> str:
    round_ = reseating.round_to_spare_a_bye(entry.tournament, entry)
    if round_ is None:
        return ""
    return " " + (
        _(
            "Their opponent would be left alone, so {round} is seated again, although it is published. Any "
            "table may change, and the players are told."
        ).format(round=round_.name)
    )


def _player_fields(tournament: Tournament) -> dict[str, forms.Field]:
    fields: dict[str, forms.Field] = {}
    if known := known_players(tournament):
        boxes = forms.CheckboxSelectMultiple(choices=known)
        fields["known"] = UsernamesField(label=_("Players of this league"), required=False, widget=boxes)
    fields["usernames"] = forms.CharField(
        label=_("Usernames"),
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Of players who have an account here. Put commas or new lines between them."),
    )
    return fields


def _entry_for(request: HttpRequest, id: UUID, entry_id: UUID, role: Role = Role.ORGANISER) -> Entry:
    return get_object_or_404(tournament_for(request, id, role).entries, id=entry_id)


def _ask(
    request: HttpRequest,
    service: Callable[..., object],
    entry: Entry,
    fields: Fields,
    button: str,
    **context: Any,
) -> HttpResponse:
    context |= {"title": f"{button}: {entry}", "button": button, "tournament": entry.tournament}
    back = return_url(request, entry.tournament, "entries", entry.id)
    show: Callable[..., HttpResponse] = previewed_page if "undo" in context else action_page
    return show(
        request,
        partial(service, actor_of(request), entry),
        fields,
        back,
        scope=scopes.entry(entry),
        **context,
    )


urlpatterns = [
    path("tournament/<uuid:id>/enter/", enter, name="tournament_enter"),
    path("tournament/<uuid:id>/bots/", add_bots, name="tournament_add_bots"),
    path("tournament/<uuid:id>/penalty/<uuid:penalty_id>/revoke/", revoke, name="penalty_revoke"),
    *(
        path(
            f"tournament/<uuid:id>/entry/<uuid:entry_id>/{view.__name__}/",
            view,
            name=f"entry_{view.__name__}",
        )
        for view in (
            check_in,
            check_out,
            change,
            admit,
            withdraw,
            disqualify,
            reinstate,
            substitute,
            penalise,
        )
    ),
]
