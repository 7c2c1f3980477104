"""Being put in a team by someone else. The entry stands at once, and the member is told and may decline."""

from collections.abc import Collection, Iterator, Sequence
from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.models import Seat
from games.translation import Phrase, joined, phrase
from tongist.accounts.models import User
from tongist.accounts.services.notices import Notice, emit
from tongist.core.problems import Problem
from tournaments.models import Entry, Side, Table, Tournament
from tournaments.services.base import journal
from tournaments.services.entries import invitations


def require_may_name(actor: User, tournament: Tournament, partner: User) -> None:
    """For a player who enters their own team."""
    if partner.is_house_bot and tournament.over_the_board:
        raise Problem(409, "wrong_kind_of_entry", _("House bots cannot play over the board."))
    together = tournament.entries.filter(Q(player=actor, partner=partner) | Q(player=partner, partner=actor))
    if journal.about(together).filter(action="declined", actor=partner).exists():
        raise Problem(
            409,
            "partner_declined",
            _("{partner} has declined. If that changes, they can enter you both.").format(
                partner=partner.name
            ),
        )


def declinable(account: User, entries: Collection[Entry]) -> set[UUID]:
    """The ids of those that `account` was put in and has not yet played for. Select `tournament`."""
    unasked = [
        entry
        for entry in entries
        if account.id in entry.unasked_ids and entry.is_live and entry.tournament.ended_at is None
    ]
    begun = [entry.tournament_id for entry in unasked if entry.tournament.under_way]
    online = Seat.objects.filter(player=account, ready=True, game__host__in=begun)
    in_person = Side.objects.filter(
        Q(player=account) | Q(partner=account),
        table__tournament__in=begun,
        table__source=Table.Source.OVER_THE_BOARD,
        absent=False,
    )
    played_in = {
        *online.values_list("game__host", flat=True),
        *in_person.values_list("table__tournament", flat=True),
    }
    return {entry.id for entry in unasked if entry.tournament_id not in played_in}


def tell_unasked(
    actor: User, tournament: Tournament, entries: Sequence[Entry], only: User | None = None
) -> None:
    if tournament.teams:
        emit(notice for notice in _of_entering(actor, tournament, entries) if only in (None, notice.user))


def tell_of_declining(leaver: User, entry: Entry) -> None:
    tournament = entry.tournament
    subject = phrase("{tournament}: {leaver} has declined", tournament=tournament, leaver=leaver.name)
    body = phrase(
        "{leaver} has declined to be your partner, so your team is withdrawn from {tournament}.",
        leaver=leaver.name,
        tournament=tournament,
    )
    emit(Notice(one, "partner", subject, body, _home()) for one, other in _pairs(entry) if other == leaver)


def tell_of_withdrawal(leaver: User, entry: Entry) -> None:
    """If `leaver` is one of a team. Once a day, as with entering."""
    tournament = entry.tournament
    subject = phrase(
        "{tournament}: {leaver} has withdrawn your team", tournament=tournament, leaver=leaver.name
    )
    body = phrase(
        "{leaver} has withdrawn your team from {tournament}.", leaver=leaver.name, tournament=tournament
    )
    key = f"withdrawn:{tournament.id}:{leaver.id}:{timezone.now():%F}"
    emit(
        Notice(one, "partner", subject, body, _home(), key) for one, other in _pairs(entry) if other == leaver
    )


def _of_entering(actor: User, tournament: Tournament, entries: Sequence[Entry]) -> Iterator[Notice]:
    # They cannot log in yet. Their invitation tells them, and leads to their home page.
    invited = set(invitations.unclaimed_in(tournament.league_id).values_list("account", flat=True))
    for entry in entries:
        for member, other in _pairs(entry):
            if member.id in entry.unasked_ids and member.id not in invited and member != actor:
                body = _of_being_put_in(actor, tournament, entry, other)
                # Once a day, so that entering and withdrawing over and over fills nobody's mailbox.
                key = f"partner:{tournament.id}:{other.id}:{timezone.now():%F}"
                subject = phrase(
                    "{tournament}: you are the partner of {other}", tournament=tournament, other=other.name
                )
                yield Notice(member, "partner", subject, body, _home(), key)


def _of_being_put_in(actor: User, tournament: Tournament, entry: Entry, other: User) -> Phrase:
    waits = entry.status == Entry.Status.WAITING
    if waits and other == actor:
        news = gettext_noop("{actor} has put you on the waiting list for {tournament}, as their partner.")
    elif waits:
        news = gettext_noop(
            "{actor} has put you on the waiting list for {tournament}, as the partner of {other}."
        )
    elif other == actor:
        news = gettext_noop("{actor} has put you in {tournament}, as their partner.")
    else:
        news = gettext_noop("{actor} has put you in {tournament}, as the partner of {other}.")
    advice = phrase("To play, you need not answer. If you would rather not, decline on your home page.")
    return joined([phrase(news, actor=actor.name, tournament=tournament, other=other.name), advice], "\n")


def _pairs(entry: Entry) -> list[tuple[User, User]]:
    """Each member of a team, with the other."""
    return [(entry.player, entry.partner), (entry.partner, entry.player)] if entry.partner else []


def _home() -> str:
    return f"{settings.PUBLIC_URL}{reverse('accounts:home')}"
