"""Tells referees of a dispute, and a table's players of its outcome."""

from collections.abc import Iterable
from uuid import UUID

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_noop

from games.translation import Phrase, phrase
from tongist.accounts.models import User
from tongist.accounts.services.notices import Notice, emit
from tournaments.models import Comment, Dispute, Role, Ruling, Table
from tournaments.services.base import journal
from tournaments.services.disputes.dispute_reading import verdict_of
from tournaments.services.play.tables import table_phrase


def tell_referees(dispute: Dispute) -> None:
    """The one who was named for it, or else all of the league's."""
    staff = User.objects.filter(
        league_roles__league=dispute.table.tournament.league_id, league_roles__role__in=Role.REFEREE.and_above
    )
    readers = [dispute.referee] if dispute.referee else staff.exclude(id=dispute.opened_by_id)
    if dispute.game_id:
        message = gettext_noop("{player} disputes round {round} of a game:\n\n{reason}")
    else:
        message = gettext_noop("{player} disputes the table's result:\n\n{reason}")
    body = phrase(message, player=dispute.opened_by.name, round=dispute.round, reason=dispute.reason)
    subject = gettext_noop("{tournament}: a dispute waits at {table}")
    _send(readers, dispute.table, subject, body, reverse("admin:dispute", args=[dispute.id]))


def tell_of_ruling(ruling: Ruling, table: Table) -> None:
    body = phrase(
        "{verdict}\n\n{author} ruled so, for this reason:\n\n{reason}",
        verdict=verdict_of(ruling).phrase,
        author=ruling.author.name,
        reason=ruling.reason,
    )
    if ruling.dispute_id:
        path = reverse("disputes:dispute", args=[ruling.dispute_id])
    else:
        path = f"{reverse('games:replay', args=[ruling.game_id])}?seq={ruling.seq}"
    _send(_players(ruling.game_id), table, gettext_noop("{tournament}: a ruling at {table}"), body, path)


def tell_of_settling(dispute: Dispute, words: Comment) -> None:
    body = phrase(
        "{author} decided about the table, and so closed the dispute:\n\n{note}",
        author=words.author.name,
        note=journal.reason_phrase(words.note.text),
    )
    path = reverse("disputes:dispute", args=[dispute.id])
    _send(
        _concerned(dispute),
        dispute.table,
        gettext_noop("{tournament}: a dispute was settled at {table}"),
        body,
        path,
    )


def tell_of_lapse(dispute: Dispute) -> None:
    body = phrase(
        "No referee answered the dispute by {player} in time, so nothing changes.",
        player=dispute.opened_by.name,
    )
    path = reverse("disputes:dispute", args=[dispute.id])
    _send(
        _concerned(dispute),
        dispute.table,
        gettext_noop("{tournament}: a dispute lapsed at {table}"),
        body,
        path,
    )


def _concerned(dispute: Dispute) -> Iterable[User]:
    if dispute.game_id:
        return _players(dispute.game_id)
    pairs = dispute.table.sides.values_list("player", "partner", "entry__player", "entry__partner")
    return User.objects.filter(id__in={account for pair in pairs for account in pair if account})


def _players(game_id: UUID) -> Iterable[User]:
    return User.objects.filter(seats__game=game_id)


def _send(readers: Iterable[User], table: Table, news: str, body: Phrase, path: str) -> None:
    subject = phrase(news, tournament=table.tournament, table=table_phrase(table))
    emit(Notice(reader, "dispute", subject, body, f"{settings.PUBLIC_URL}{path}") for reader in readers)
