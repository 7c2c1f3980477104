"""One side reports its table's scores, and another confirms or contests them."""

from datetime import timedelta
from uuid import UUID

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from msgspec.structs import replace

from tongist.accounts.models import User
from tongist.core.problems import Problem
from tournaments.formats import reported
from tournaments.log import lines
from tournaments.log.reports import may_confirm, may_replace
from tournaments.models import Entry, Report, Table, Tournament
from tournaments.services.base import journal, limits, log
from tournaments.services.base.layout import where
from tournaments.services.play import board_results, matches, progress
from tournaments.services.play.tables import table_phrase
from tournaments.services.reporting import report_notices, report_reading, scores, seats
from tournaments.services.reporting.seats import Seat

Status = Report.Status


def report(seat: Seat, given: scores.Given) -> Report:
    """The same scores as another side's confirm those. A side's own earlier report is replaced."""
    table = seat.table
    with seats.sitting(seat) as tournament:
        _require_reporting(tournament)
        sides = seats.sides_at(table)
        ids, latest = seats.ids_of(sides), report_reading.latest(table)
        if (
            latest
            and report_reading.is_the_result(latest)
            and reported.agree(ids, scores.read(table, sides, given), scores.stored(latest.games))
        ):
            return latest
        seats.require_in_play(table)
        games = scores.read(table, sides, given)
        if latest and latest.status != Status.WITHDRAWN:
            theirs = scores.stored(latest.games)
            if latest.entry_id != seat.entry.id and reported.agree(ids, games, theirs):
                return confirm(seat, latest.id)
            if latest.entry_id == seat.entry.id and games == theirs:
                return latest
            if not may_replace(str(seat.entry.id), str(latest.entry_id), latest.status):
                raise Problem(
                    409,
                    "already_reported",
                    _(
                        "{entry} has reported other scores: {scores}. Confirm those if they are right. If "
                        "not, contest them, and then report yours."
                    ).format(entry=latest.entry, scores=report_reading.in_words(latest, sides)),
                )
        limits.REPORTS.require_room(table.reports.filter(entry=seat.entry))
        table.reports.update(status=Status.REPLACED, counted_from=None)
        now, objectors = timezone.now(), latest.objectors if latest else []
        made = Report.objects.create(
            table=table,
            entry=seat.entry,
            author=seat.account,
            entries=ids,
            games=msgspec.to_builtins(games),
            objectors=objectors,
            at=now,
            due_at=now + timedelta(seconds=tournament.confirm_seconds),
            counted_from=now if tournament.unconfirmed_stands and not objectors else None,
        )
        line = lines.TableReported(*where(table), str(made.id), str(seat.entry.id), games, made.due_at)
        log.append(tournament, line, by=seat.account)
        report_notices.tell_of_report(made, sides)
    return made


def confirm(seat: Seat, seen: UUID | None = None) -> Report:
    """`seen` is the report that the player read. With none, it is whichever stands."""
    with seats.sitting(seat) as tournament:
        latest = report_reading.latest(seat.table)
        if latest and seen in (None, latest.id) and report_reading.is_the_result(latest):
            return latest
        latest = to_answer(seat.table, latest, seen)
        if latest.entry_id == seat.entry.id:
            raise Problem(
                403, "own_report", _("Your side made this report, so another side must confirm it.")
            )
        if not may_confirm(str(seat.entry.id), str(latest.entry_id), latest.objectors):
            who = Entry.objects.filter(id__in=latest.objectors).exclude(id=latest.entry_id)
            raise Problem(
                409,
                "contested",
                _(
                    "This table's scores were contested, so it is for {names} to confirm them, or for a "
                    "referee to decide."
                ).format(names=_(" or ").join(map(str, who))),
            )
        line = lines.ReportConfirmed(*where(seat.table), str(latest.id), str(seat.entry.id))
        log.append(tournament, line, by=seat.account)
        make_result(tournament, latest, seat.account)
        progress.advance_locked(tournament)
    return latest


def contest(seat: Seat, seen: UUID | None = None, reason: str = "") -> Report:
    with seats.sitting(seat) as tournament:
        latest, entry = to_answer(seat.table, report_reading.latest(seat.table), seen), str(seat.entry.id)
        if latest.entry_id == seat.entry.id:
            raise Problem(403, "own_report", _("Your side made this report. Change it, or take it back."))
        if latest.status == Status.CONTESTED and entry in latest.objectors:
            return latest
        words = journal.note(seat.account, reason)
        latest.status, latest.counted_from = Status.CONTESTED, None
        latest.objectors, latest.objection = sorted({*latest.objectors, entry}), words or latest.objection
        latest.save()
        line = lines.ReportContested(*where(seat.table), str(latest.id), entry)
        template = gettext_noop("Contested the report at {}")
        journal.record(
            seat.account,
            tournament,
            "report_contested",
            template,
            table_phrase(seat.table),
            reason=words,
            line=line,
        )
        report_notices.tell_of_contest(latest, seat.entry)
    return latest


def withdraw(seat: Seat, seen: UUID | None = None) -> Report:
    """For a report that came too soon, or was meant for another table."""
    with seats.sitting(seat) as tournament:
        latest = to_answer(seat.table, report_reading.latest(seat.table), seen)
        if latest.entry_id != seat.entry.id:
            raise Problem(
                403,
                "forbidden",
                _("This report is by {entry}. Contest it if it is wrong.").format(entry=latest.entry),
            )
        latest.status, latest.counted_from = Status.WITHDRAWN, None
        latest.save()
        line = lines.ReportWithdrawn(*where(seat.table), str(latest.id), str(seat.entry.id))
        log.append(tournament, line, by=seat.account)
    return latest


def make_result(tournament: Tournament, standing: Report, confirmer: User | None) -> None:
    """With no confirmer, it stands unanswered. The caller holds the lock, and then advances."""
    table, games = standing.table, scores.stored(standing.games)
    standing.status, standing.counted_from = Status.CONFIRMED if confirmer else Status.STOOD, None
    standing.save()
    line = matches.record(table, reported.outcomes(standing.entries, games), reported.source(games), [])
    board_results.note(table)
    template = (
        gettext_noop("Confirmed the report at {}")
        if confirmer
        else gettext_noop("Nobody answered the report at {}, so it stands")
    )
    line = replace(line, report=str(standing.id), unconfirmed=confirmer is None)
    journal.record(confirmer, tournament, "result_reported", template, table_phrase(table), line=line)


def _require_reporting(tournament: Tournament) -> None:
    if not tournament.players_report:
        who = _("A referee types them in.") if tournament.over_the_board else _("They come from the games.")
        raise Problem(
            409,
            "no_self_report",
            _("Players do not report results in this tournament. {who}").format(who=who),
        )


def to_answer(table: Table, latest: Report | None, seen: UUID | None) -> Report:
    """The report that an answer is to, or a refusal."""
    if latest is None or latest.status == Status.WITHDRAWN:
        _require_reporting(table.tournament)
        seats.require_in_play(table)
        gone = (
            _("That report no longer stands.") if seen else _("Nobody has reported this table's scores yet.")
        )
        raise Problem(409, "no_report", gone)
    seats.require_in_play(table)
    if seen not in (None, latest.id):
        now = report_reading.in_words(latest, seats.sides_at(table))
        raise Problem(
            409,
            "report_changed",
            _("The report has changed since you looked. It now says: {scores}.").format(scores=now),
        )
    return latest
