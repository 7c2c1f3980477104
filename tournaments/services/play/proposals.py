"""What a table's players do to agree on its time. One member answers for a team."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core import arrivals, wording
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.formats import schedule
from tournaments.log import arranging, lines
from tournaments.models import Entry, Role, Table, TableGame, TableNote, TimeAnswer, TimeProposal, Tournament
from tournaments.services.base import arrangements, limits, log, times
from tournaments.services.base.checks import fill
from tournaments.services.base.layout import where
from tournaments.services.base.locking import locked, require_under_way
from tournaments.services.play import agreed_times, deadlines, matches, progress, seating, time_notices

Status = TimeProposal.Status


def may_read(reader: User, table: Table) -> bool:
    plays = table.sides.filter(Q(entry__player=reader) | Q(entry__partner=reader)).exists()
    return plays or access.has_role(reader, table.tournament.league_id, Role.AUDITOR)


def propose(
    actor: User, table: Table, starts_at: datetime | None, zone: ZoneInfo | None = None
) -> TimeProposal:
    """None, or a time just gone by, offers to start at once. A time that is on offer already is accepted.

    A time with no offset is read in `zone`, or else in the league's.
    """
    with _arranging(actor, table) as (tournament, table, entry):
        time, at_once = _checked_time(table, starts_at, zone or tournament.league.zone)
        for other in table.proposals.all():
            same = (
                other.at_once and other.starts_at > arrivals.moment() if at_once else other.starts_at == time
            )
            if same and other.status == Status.OPEN:
                return _answer(actor, tournament, table, entry, other, accepted=True)
            if same and other.status == Status.AGREED:
                return other
        _require_unbegun(table)
        if at_once and table.status == Table.Status.PLAYING:
            raise Problem(409, "already_started", _("This table is open already."))
        limits.PROPOSALS.require_room(table.proposals.filter(entry=entry))
        id_ = uuid.uuid4()
        at = _log(
            tournament, lines.TimeProposed(*where(table), str(id_), str(entry.id), time, at_once), actor
        )
        proposal = TimeProposal.objects.create(
            id=id_, table=table, entry=entry, starts_at=time, at_once=at_once, made_at=at
        )
        proposal.answers.create(entry=entry, accepted=True, at=at)
        if not _agree_if_all_accept(actor, tournament, table, proposal):
            time_notices.tell_of_proposal(table, proposal)
            soon = at + arrangements.notice_of(tournament)
            Table.objects.filter(id=table.id).update(remind_at=min(table.remind_at or soon, soon))
        return proposal


def answer(actor: User, table: Table, proposal_id: UUID, *, accepted: bool) -> TimeProposal:
    """Its author's side takes a proposal back by declining it."""
    with _arranging(actor, table) as (tournament, table, entry):
        proposal = next((one for one in table.proposals.all() if one.id == proposal_id), None)
        if proposal is None:
            raise Problem(404, "not_found", _("There is no such proposal at this table."))
        return _answer(actor, tournament, table, entry, proposal, accepted=accepted)


def leave_note(actor: User, table: Table, text: str) -> TableNote:
    """A referee may write too."""
    with locked(table.tournament_id) as tournament:
        table = _fresh(tournament, table)
        if not arrangements.entry_of(actor, table) and not access.has_role(
            actor, tournament.league_id, Role.REFEREE
        ):
            raise Problem(
                403, "not_seated", _("Only this table's players and the referees may leave a note.")
            )
        _require_unfinished(table)
        limits.TABLE_NOTES.require_room(table.notes.filter(author=actor))
        note = TableNote(table=table, author=actor)
        fill(note, {"text": text.replace("\r\n", "\n")})
        note.save()
        time_notices.tell_of_note(table, note)
    return note


@contextmanager
def _arranging(actor: User, table: Table) -> Iterator[tuple[Tournament, Table, Entry]]:
    with locked(table.tournament_id) as tournament:
        table = _fresh(tournament, table)
        entry = arrangements.entry_of(actor, table)
        if entry is None:
            raise Problem(403, "not_seated", _("Only this table's players agree on its time."))
        _require_unfinished(table)
        if entry not in arrangements.expected(table):
            raise Problem(
                409, "not_expected", _("You are excused from this table, or have left the tournament.")
            )
        if len(arrangements.expected(table)) < 2:
            raise Problem(409, "no_opponent", _("Nobody else is expected at this table."))
        if table.due_at is None:
            deadlines.follow(tournament)
            table = _fresh(tournament, table)
        yield tournament, table, entry


def _fresh(tournament: Tournament, table: Table) -> Table:
    if not tournament.times_are_agreed:
        raise Problem(409, "times_are_fixed", _("In this tournament, the organiser sets the times."))
    require_under_way(tournament)
    standing = tournament.tables.filter(id=table.id, round__published=True).exclude(status=Table.Status.VOID)
    found = arrangements.in_full(standing).first()
    if found is None:
        raise Problem(409, "table_gone", _("This table has been seated again, or is not published yet."))
    return found


def _require_unfinished(table: Table) -> None:
    if table.status not in seating.UNFINISHED:
        raise Problem(409, "table_finished", _("This table has finished."))


def _require_unbegun(table: Table) -> None:
    if has_begun(table):
        raise Problem(409, "already_started", _("Play has begun at this table, so its time cannot be moved."))


def has_begun(table: Table) -> bool:
    """Until the deal, a table that has opened can still be moved."""
    begun = Q(game__round__gt=0) | Q(game__ended_at__isnull=False)
    return table.games.filter(begun, void=False).exists() or table.reports.exists()


def _checked_time(table: Table, given: datetime | None, zone: ZoneInfo) -> tuple[datetime, bool]:
    """The time, and whether it is the end of an offer to start at once."""
    now, opens, due_at = arrivals.moment(), table.round.starts_at, table.due_at
    if due_at is None or due_at <= now:
        raise Problem(
            409, "deadline_passed", _("This table's deadline has passed. Ask a referee for a time.")
        )
    try:
        time = now if given is None else schedule.moment(given, zone)
    except schedule.UnclearTime as unclear:
        raise Invalid("starts_at", str(unclear)) from None
    if time < now - times.JUST_NOW:
        raise Invalid(
            "starts_at", _("{when} has passed. Give a later time.").format(when=wording.when(time, zone))
        )
    if opens and max(time, now) < opens:
        raise Invalid(
            "starts_at",
            _("This round begins on {when}. Give a time from then on.").format(
                when=wording.when(opens, zone)
            ),
        )
    if time > due_at:
        raise Invalid(
            "starts_at", _("Give a time up to the deadline, {when}.").format(when=wording.when(due_at, zone))
        )
    return (time, False) if time > now else (min(now + arranging.AT_ONCE, due_at), True)


def _answer(
    actor: User, tournament: Tournament, table: Table, entry: Entry, proposal: TimeProposal, *, accepted: bool
) -> TimeProposal:
    earlier = next((one for one in proposal.answers.all() if one.entry_id == entry.id), None)
    stands = proposal.status in (Status.OPEN, Status.AGREED)
    repeated = earlier is not None and earlier.accepted == accepted and (stands or not accepted)
    if repeated and proposal.status != Status.OPEN:
        return proposal
    if proposal.status == Status.AGREED:
        raise Problem(409, "time_agreed", _("This time is agreed. To move it, propose another."))
    if not stands:
        if proposal.status == Status.TAKEN_BACK:
            detail = _("This proposal was taken back. Propose the time again if it suits you.")
        else:
            detail = _(
                "This proposal was closed when another time was set. Propose the time again if it suits you."
            )
        raise Problem(409, "proposal_closed", detail)
    if proposal.starts_at <= arrivals.moment():
        raise Problem(409, "proposal_closed", _("This proposal's time has passed. Propose another."))
    if accepted and not _is_in_the_round(table, proposal):
        raise Problem(409, "proposal_closed", _("The round was moved, and this time is no longer in it."))
    _require_unbegun(table)
    if not repeated:
        count = earlier.count + 1 if earlier else 1
        limits.ANSWERS.require_at_most(count)
        line = lines.TimeAnswered(
            *where(table), str(proposal.id), str(entry.id), proposal.starts_at, accepted
        )
        values = {"accepted": accepted, "count": count, "at": (at := _log(tournament, line, actor))}
        TimeAnswer.objects.update_or_create(proposal=proposal, entry=entry, defaults=values)
        if not accepted:
            time_notices.tell_of_refusal(table, proposal, entry, at)
    if accepted:
        _agree_if_all_accept(actor, tournament, table, proposal)
    elif entry.id == proposal.entry_id:
        proposal.status = Status.TAKEN_BACK
        proposal.save(update_fields=["status"])
    return proposal


def _is_in_the_round(table: Table, proposal: TimeProposal) -> bool:
    time = proposal.starts_at
    return (table.round.starts_at or time) <= time <= (table.due_at or time)


def _agree_if_all_accept(actor: User, tournament: Tournament, table: Table, proposal: TimeProposal) -> bool:
    if TimeProposal.objects.filter(arrangements.lacking_a_side(), id=proposal.id).exists():
        return False
    if not matches.take_back_undealt_game(actor, table, TableGame.Cause.RESCHEDULED):
        raise Problem(409, "already_started", _("The cards have just been dealt at this table."))
    agreed_times.agree(tournament, table, proposal)
    if proposal.at_once:
        progress.advance_locked(tournament)
    return True


def _log(tournament: Tournament, line: lines.Line, actor: User) -> datetime:
    """Gives the line's time, by which the rule at the deadline goes."""
    new = log.NewLines(tournament)
    new.add(line, by=actor)
    new.save()
    return new.at
