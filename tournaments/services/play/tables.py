"""What a referee does at one table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from msgspec.structs import replace

from games.services import officiating
from games.translation import Phrase, phrase
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.formats.values import Outcome
from tournaments.log import lines
from tournaments.models import Entry, Role, Round, Table, TableGame, Tournament
from tournaments.services.base import journal, log, times
from tournaments.services.base.layout import where
from tournaments.services.base.locking import acting, require_amendable
from tournaments.services.play import (
    board_results,
    draft_upkeep,
    matches,
    progress,
    propagation,
    seating,
    start_times,
    table_queue,
)

MAX_SCORE = 1_000_000


class TypedResult(NamedTuple):
    entry: Entry
    place: int | None  # None for someone who did not come
    score: int = 0
    tricks: int = 0


def describe(table: Table) -> str:
    return str(table_phrase(table))


def table_phrase(table: Table) -> Phrase:
    stage = table.round.stage
    place = {"number": table.number, "stage": stage.number, "round": table.round.number}
    if stage.groups > 1:
        return phrase(
            "table {number} (stage {stage}, group {group}, round {round})", group=table.group, **place
        )
    return phrase("table {number} (stage {stage}, round {round})", **place)


def pause(actor: User, table: Table, reason: str = "") -> Table:
    with _refereeing(actor, table) as tournament:
        _require_unfinished(table)
        if not table.paused or table.queued:
            _save(table, paused=True, queued=False)
            for game in matches.open_games([table]):
                officiating.pause(game.id, actor)
            journal.record(
                actor,
                tournament,
                "table_paused",
                gettext_noop("Paused {}"),
                table_phrase(table),
                reason=reason,
            )
    return table


def resume(actor: User, table: Table, reason: str = "") -> Table:
    """It goes on once the whole tournament does, and once none of its players is at another table."""
    with _refereeing(actor, table) as tournament:
        if table.paused and not table.queued:
            if not table_queue.resume_when_free(tournament, table):
                _save(table, paused=False)
                if tournament.status == Tournament.Status.RUNNING:
                    for game in matches.open_games([table]):
                        officiating.resume(game.id, actor)
            journal.record(
                actor,
                tournament,
                "table_resumed",
                gettext_noop("Resumed {}"),
                table_phrase(table),
                reason=reason,
            )
    return table


def add_time(actor: User, table: Table, seconds: int, reason: str = "") -> Table:
    """To the turn in play or, before the deal, to the time to sit down."""
    with _refereeing(actor, table) as tournament:
        game = matches.open_games([table]).first()
        if game is None:
            raise Problem(409, "not_in_play", _("No game is open at this table."))
        officiating.add_time(game.id, actor, seconds)
        journal.record(
            actor,
            tournament,
            "time_added",
            gettext_noop("Added {} s at {}"),
            seconds,
            table_phrase(table),
            reason=reason,
        )
    return table


def reschedule(
    actor: User, table: Table, starts_at: datetime | None, reason: str = "", later_tables: str | None = None
) -> Table:
    """A walkover that was given at the table's deadline is taken back, which propagates as a ruling does."""
    with _refereeing(actor, table) as tournament:
        if table.settled:
            _take_back_settlement(actor, tournament, table, later_tables or None)
        _require_unfinished(table)
        starts_at = times.start(tournament.league, starts_at, "starts_at")
        if not matches.take_back_undealt_game(actor, table, TableGame.Cause.RESCHEDULED):
            raise Problem(
                409, "already_started", _("The cards have been dealt here. Pause the table instead.")
            )
        why = start_times.Why(actor, journal.note(actor, reason))
        start_times.move_table(tournament, table, starts_at, why)
        _keep_as_arranged(table)
        when = times.told(tournament.league, starts_at)
        template = gettext_noop("Moved {} to {}")
        journal.record(
            actor, tournament, "rescheduled", template, table_phrase(table), when, reason=why.reason
        )
    return table


def _take_back_settlement(
    actor: User, tournament: Tournament, table: Table, later_tables: str | None
) -> None:
    _require_impartial(actor, tournament, table)
    with propagation.correcting(actor, tournament, table, later_tables) as affected:
        table.sides.update(place=None, absent=False)
        _save(table, status=Table.Status.SEATED, source="", settled=False, stopped_at=None)
        log.append(tournament, lines.TableReopened(*where(table)), by=actor)
    may_choose = access.has_role(actor, tournament.league_id, Role.ORGANISER)
    propagation.require_choice(affected, later_tables, may_choose)
    propagation.tell_journal(actor, tournament, affected)


def excuse(actor: User, table: Table, entry: Entry, reason: str) -> Table:
    """Before the deal the others play without the entry. Afterwards it excuses a recorded absence."""
    journal.require_reason(reason)
    with _refereeing(actor, table) as tournament:
        side = table.sides.filter(entry=entry).first()
        if side is None:
            raise Invalid("entry", _("{entry} is not at this table.").format(entry=entry))
        _require_impartial(actor, tournament, table)
        if side.excused:
            return table
        if not side.absent and (has_played(table) or not matches.take_back_undealt_game(actor, table)):
            raise Problem(
                409,
                "not_absent",
                _("Play has begun here, and {entry} is not recorded as absent.").format(entry=entry),
            )
        table.sides.filter(id=side.id).update(excused=True)
        _keep_as_arranged(table)
        line = _unless_draft(table, lines.AbsenceExcused(*where(table), str(entry.id), True))
        journal.record(
            actor,
            tournament,
            "excused",
            gettext_noop("Excused {} from {}"),
            entry,
            table_phrase(table),
            reason=reason,
            line=line,
        )
        propagation.keep_cut(actor, tournament, table.round.stage.number)
        draft_upkeep.refresh_draft(tournament)
    return table


def unexcuse(actor: User, table: Table, entry: Entry, reason: str = "") -> Table:
    """Before the deal the entry is seated after all. Once the table has finished, it is plainly absent."""
    with _refereeing(actor, table) as tournament:
        excused = table.sides.filter(entry=entry, excused=True)
        if not excused.exists():
            raise Invalid("entry", _("{entry} is not excused from this table.").format(entry=entry))
        _require_impartial(actor, tournament, table)
        unfinished = table.status in seating.UNFINISHED
        if unfinished and (has_played(table) or not matches.take_back_undealt_game(actor, table)):
            raise Problem(
                409, "already_started", _("Play has begun here. Try again once the table has finished.")
            )
        excused.update(excused=False)
        if unfinished:
            _save(table, announced=False)
        template = gettext_noop("Took back the excuse of {} from {}")
        line = _unless_draft(table, lines.AbsenceExcused(*where(table), str(entry.id), False))
        journal.record(
            actor, tournament, "unexcused", template, entry, table_phrase(table), reason=reason, line=line
        )
        propagation.keep_cut(actor, tournament, table.round.stage.number)
        draft_upkeep.refresh_draft(tournament)
    return table


def entries_at(table: Table) -> list[UUID]:
    return list(table.sides.values_list("entry", flat=True))


def has_played(table: Table) -> bool:
    return table.games.filter(void=False, game__ended_at__isnull=False).exists()


def type_result(
    actor: User,
    table: Table,
    results: Sequence[TypedResult],
    source: str,
    reason: str = "",
    later_tables: str | None = None,
) -> list[propagation.Affected]:
    """A walkover or an over-the-board result. Games played here online are set aside.

    It may also put a result right, which propagates as a ruling does. Gives the later tables reached.
    """
    if source not in (Table.Source.WALKOVER, Table.Source.OVER_THE_BOARD):
        raise Invalid("source", _("Give walkover or over_the_board."))
    with _refereeing(actor, table) as tournament:
        if not table.round.published:
            raise Problem(409, "not_published", _("Publish the round first."))
        if table.games.filter(void=False, game__round__gt=0, game__seats__player=actor).exists():
            raise Problem(
                403, "own_game", _("Nobody sets aside a game that they sit in. Open a dispute instead.")
            )
        _require_impartial(actor, tournament, table)
        corrected = table.status == Table.Status.FINISHED
        outcomes, words = _outcomes(table, results), journal.note(actor, reason)
        with propagation.correcting(actor, tournament, table, later_tables) as affected:
            matches.set_games_aside(actor, [table], TableGame.Cause.TYPED)
            line = matches.record(table, outcomes, source, table.games.select_related("game"))
            if table.settled:
                _save(table, settled=False)
            log.append(tournament, replace(line, typed=True, corrected=corrected), by=actor, reason=words)
            board_results.note(table)
        propagation.require_choice(
            affected, later_tables, access.has_role(actor, tournament.league_id, Role.ORGANISER)
        )
        template = journal.listing(gettext_noop("Typed in the result of {} ({}): {}"), len(results), "{} {}")
        places = [part for result in results for part in (result.entry, result.place or phrase("absent"))]
        kind = phrase("walkover") if source == Table.Source.WALKOVER else phrase("over the board")
        journal.record(
            actor, tournament, "result_typed", template, table_phrase(table), kind, *places, reason=words
        )
        propagation.tell_journal(actor, tournament, affected)
    return affected


@contextmanager
def _refereeing(actor: User, table: Table) -> Iterator[Tournament]:
    with acting(actor, table.tournament, Role.REFEREE) as tournament:
        require_amendable(tournament)
        if not tournament.tables.filter(id=table.id).exclude(status=Table.Status.VOID).exists():
            raise Problem(409, "table_gone", _("This table has been seated again. Reload the page."))
        table.refresh_from_db()
        yield tournament
        progress.advance_locked(tournament)


def _require_impartial(actor: User, tournament: Tournament, table: Table) -> None:
    """Until it has a result, an official may look after their own table. The log marks that."""
    if table.status == Table.Status.FINISHED:
        access.require_impartial(actor, tournament, entries_at(table), Role.REFEREE)


def _save(table: Table, **values: object) -> None:
    for name, value in values.items():
        setattr(table, name, value)
    table.save(update_fields=list(values))
    _keep_as_arranged(table)


def _unless_draft(table: Table, line: lines.Line) -> lines.Line | None:
    return line if table.round.published else None


def _keep_as_arranged(table: Table) -> None:
    Round.objects.filter(id=table.round_id).update(edited=True)


def _require_unfinished(table: Table) -> None:
    if table.status not in seating.UNFINISHED:
        raise Problem(409, "table_finished", _("This table has finished."))


def _outcomes(table: Table, results: Sequence[TypedResult]) -> list[Outcome]:
    seated = [side.entry for side in table.sides.select_related("entry")]
    if sorted(result.entry.id for result in results) != sorted(entry.id for entry in seated):
        raise Invalid(
            "results", _("Give one result for each of {names}.").format(names=", ".join(map(str, seated)))
        )
    places = [result.place for result in results if result.place is not None]
    if any(not 1 <= place <= len(results) for place in places) or min(places, default=1) != 1:
        raise Invalid(
            "results",
            _("Places run from 1 to {count}, and somebody must be first.").format(count=len(results)),
        )
    if any(abs(result.score) > MAX_SCORE or not 0 <= result.tricks <= MAX_SCORE for result in results):
        raise Invalid(
            "results",
            _("Scores and tricks go up to {most}, and tricks cannot be negative.").format(most=MAX_SCORE),
        )
    # People write a shared second place as 1, 2, 2, 3 as often as 1, 2, 2, 4.
    return [
        Outcome(
            str(result.entry.id),
            1 + sum(result.place is None or other < result.place for other in places),
            result.score,
            result.tricks,
            absent=result.place is None,
        )
        for result in results
    ]
