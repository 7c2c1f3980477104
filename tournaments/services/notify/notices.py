"""Tells players of their tables and of announcements. A sweep reads what is pending from the database."""

import uuid
from collections.abc import Iterator
from functools import partial

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from games.engine.state import Status
from games.translation import Phrase, joined, phrase
from tongist.accounts.models import User
from tongist.accounts.services.notices import Notice, can_notify, emit
from tongist.core.db.faults import is_outage
from tongist.core.db.transactions import give_way
from tongist.core.retries import backing_off, each_in_turn
from tournaments.models import Announcement, Entry, Side, Table, Tournament
from tournaments.services.base import journal, limits, reading, times
from tournaments.services.base.checks import fill
from tournaments.services.base.locking import acting, locked
from tournaments.services.entries import invitations
from tournaments.services.notify import addresses, reminders, time_reminders, turns
from tournaments.services.play import seating, time_notices

TABLES_A_STEP = 50


def announce(actor: User, tournament: Tournament, subject: str, text: str) -> Announcement:
    """Where mail is set up, it also goes to everyone who is entered or waiting."""
    with acting(actor, tournament) as tournament:
        limits.ANNOUNCEMENTS.require_room(Announcement.objects.filter(tournament=tournament))
        announcement = Announcement(tournament=tournament, author=actor)
        fill(announcement, {"subject": " ".join(subject.split()), "text": text})
        announcement.save()
        journal.record(
            actor, tournament, "announced", gettext_noop("Made an announcement"), reason=announcement.subject
        )
        sender = phrase("Sent by {actor} for {league}.", actor=actor.name, league=tournament.league)
        tell_entrants(tournament, announcement.subject, joined([announcement.text, sender], "\n\n"))
    return announcement


def tell_entrants(tournament: Tournament, subject: str | Phrase, body: Phrase, key: str = "") -> None:
    entries = tournament.entries.filter(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING])
    readers = User.objects.filter(Q(id__in=entries.values("player")) | Q(id__in=entries.values("partner")))
    link = addresses.of_tournament(tournament.id)
    title = joined([tournament, subject], ": ")
    emit(Notice(reader, "announcement", title, body, link, key) for reader in readers)


def sweep() -> None:
    if not can_notify():
        return
    untold = Table.objects.filter(
        tournament__status__in=[Tournament.Status.RUNNING, Tournament.Status.PAUSED],
        round__published=True,
        announced=False,
        held=False,
    ).exclude(status=Table.Status.VOID)
    ids = untold.order_by().values_list("tournament_id", flat=True).distinct()
    each_in_turn(
        [
            *(partial(backing_off, _tell_of_new_tables, id_) for id_ in ids),
            _remind,
            turns.sweep,
            time_reminders.sweep,
            invitations.mail_due,
        ]
    )


def _remind() -> None:
    """All tournaments share the queries. If that fails, each goes alone, so that only one misses out."""
    try:
        emit(reminders.due(Tournament.objects.all()))
    except Exception as error:
        if is_outage(error):
            raise
        ids = Tournament.objects.filter(status=Tournament.Status.RUNNING).values_list("id", flat=True)
        each_in_turn(partial(backing_off, _remind_in, id_) for id_ in ids)
        raise


def _remind_in(tournament_id: str) -> None:
    emit(reminders.due(Tournament.objects.filter(id=tournament_id)))


def _tell_of_new_tables(tournament_id: str) -> None:
    while True:
        with locked(tournament_id) as tournament:
            untold = reading.tables_of(tournament).filter(announced=False, held=False)
            some = list(untold.prefetch_related(None).values_list("id", flat=True)[:TABLES_A_STEP])
            _tell_of_tables(tournament, untold.filter(id__in=some))
        if len(some) < TABLES_A_STEP:
            return
        give_way()


def _tell_of_tables(tournament: Tournament, untold: QuerySet[Table]) -> None:
    is_recent = Q(round=reading.current_round(tournament)) | Q(round__has_gaps=True)
    worth_telling = Q(status__in=seating.UNFINISHED) | Q(is_recent, source=Table.Source.BYE)
    emit(notice for table in untold.filter(worth_telling) for notice in _notices(tournament, table))
    untold.update(announced=True)


def _notices(tournament: Tournament, table: Table) -> Iterator[Notice]:
    sides = reminders.expected_at(table)
    place = reminders.place_phrase(table)
    for side in sides:
        for player in filter(None, (side.player, side.partner)):
            if len(table.sides.all()) == 1:
                subject = phrase(
                    "{tournament}: you have a bye in {round}",
                    tournament=tournament,
                    round=table.round.name_phrase,
                )
                body = phrase(
                    "You have a bye in {round}, so there is no game for you to play.",
                    round=table.round.name_phrase,
                )
            else:
                subject = phrase("{tournament}: you are at {place}", tournament=tournament, place=place)
                body = phrase(
                    "You are at {place}.\n{company}\n{when}",
                    place=place,
                    company=_company(side, sides),
                    when=_when(tournament, table, player),
                )
            key = f"{table.id}:{uuid.uuid4().hex}"
            yield Notice(player, "table", subject, body, addresses.of_table(table), key)


def _company(side: Side, sides: list[Side]) -> Phrase:
    others = ", ".join(other.entry.name for other in sides if other != side)
    return (
        phrase("You play against {others}.", others=others)
        if others
        else phrase("Nobody else is expected there.")
    )


def _when(tournament: Tournament, table: Table, reader: User) -> Phrase:
    league = tournament.league
    if table.awaits_time:
        first, last = (times.told(league, time, reader) for time in (table.round.starts_at, table.due_at))
        return phrase(
            "Agree on a time from {first} to {last}.\n{rule}",
            first=first,
            last=last,
            rule=time_notices.rule_phrase(tournament),
        )
    if table.status == Table.Status.SEATED:
        if table.queued:
            return phrase("It opens once all its players have finished at other tables.")
        if table.starts_at is None:
            return phrase("It opens when the organiser lets play go on.")
        return phrase("It starts on {time}.", time=times.told(league, table.starts_at, reader))
    for link in table.games.all():
        if link.game.status == Status.WAITING and link.game.deadline:
            deadline = times.told(league, link.game.deadline, reader)
            return phrase(
                "It is open now. Take your seat by {deadline}, or you forfeit it.", deadline=deadline
            )
    return phrase("It is open now.")
