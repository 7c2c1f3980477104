"""What an organiser does to a round before it is played: swap, seat again, reschedule and publish."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.log import lines
from tournaments.models import Entry, Role, Round, Side, Table, Tournament
from tournaments.services.base import journal, reading, scopes, steps, times
from tournaments.services.base.freshness import UNCHECKED, Seen, unchanged
from tournaments.services.base.locking import acting, require_under_way
from tournaments.services.play import (
    draft_upkeep,
    drafts,
    holds,
    progress,
    reseating,
    seating,
    start_times,
    table_rows,
)


def publish(actor: User, round_: Round, seen: Seen = UNCHECKED) -> Round:
    def prepare(tournament: Tournament) -> lines.RoundSeated | None:
        _require_standing(tournament, round_)
        return None if round_.published else draft_upkeep.line_to_publish(tournament, round_)

    access.require(actor, round_.tournament.league_id, Role.ORGANISER)
    guard = unchanged(scopes.round_(round_), seen)
    with steps.prepared(round_.tournament, prepare, guard) as (tournament, line):
        if line:
            round_.published = True
            round_.save(update_fields=["published"])
            journal.record(
                actor, tournament, "published", gettext_noop("Published round {}"), round_.number, line=line
            )
            progress.advance_after_a_step(tournament)
    return round_


def swap(actor: User, round_: Round, first: Entry, second: Entry, reason: str = "") -> Round:
    with _acting(actor, round_) as tournament:
        one, other = _side(round_, first, "first"), _side(round_, second, "second")
        if first == second or one.table.group != other.table.group:
            raise Invalid("second", _("Choose a different entry of the same group."))
        if not round_.published:
            drafts.note_swap(round_, str(first.id), str(second.id))
        for name in ("entry_id", "player_id", "partner_id", "excused"):
            ones, others = getattr(one, name), getattr(other, name)
            setattr(one, name, others)
            setattr(other, name, ones)
        one.save()
        other.save()
        for table in (one.table, other.table):
            table.rematches, table.announced = drafts.rematches_at(table), False
            table.due_at = None  # Where times are agreed, the newcomer needs time too.
            table.save(update_fields=["rematches", "announced", "due_at"])
        round_.edited = True
        round_.save(update_fields=["edited"])
        holds.refresh(tournament)
        template = gettext_noop("Swapped {} and {} in round {}")
        line = (
            table_rows.round_as_it_stands(round_, swapped=(str(first.id), str(second.id)))
            if round_.published
            else None
        )
        journal.record(
            actor, tournament, "swapped", template, first, second, round_.number, reason=reason, line=line
        )
        progress.advance_locked(tournament)
    return round_


def seat_again(actor: User, round_: Round, reason: str = "") -> Round:
    with _acting(actor, round_) as tournament:
        _require_unopened(round_)
        reseating.seat_again(tournament, round_, actor)
        journal.record(
            actor, tournament, "reseated", gettext_noop("Seated round {} again"), round_.number, reason=reason
        )
        progress.advance_locked(tournament)
    return round_


def reschedule(
    actor: User, round_: Round, starts_at: datetime | None, reason: str = "", all_tables: bool = False
) -> Round:
    """None opens the round as soon as it is published. A table keeps its own time, unless `all_tables`."""
    with _acting(actor, round_) as tournament:
        _require_unopened(round_, or_earlier=tournament.seats_ahead_in(round_.stage))
        starts_at = times.start(tournament.league, starts_at, "starts_at")
        why = start_times.Why(actor, journal.note(actor, reason))
        if not start_times.with_own_time(round_).exists():
            template = gettext_noop("Moved round {} to {}")
        elif all_tables:
            template = gettext_noop("Moved round {} to {}, with the tables that had a time of their own")
        else:
            template = gettext_noop("Moved round {} to {}, but not the tables that had a time of their own")
        start_times.move_round(tournament, round_, starts_at, why, all_tables=all_tables)
        when = times.told(tournament.league, starts_at)
        journal.record(actor, tournament, "rescheduled", template, round_.number, when, reason=why.reason)
        progress.advance_locked(tournament)
    return round_


@contextmanager
def _acting(actor: User, round_: Round) -> Iterator[Tournament]:
    with acting(actor, round_.tournament) as tournament:
        _require_standing(tournament, round_)
        yield tournament


def _require_standing(tournament: Tournament, round_: Round) -> None:
    require_under_way(tournament)
    if not Round.objects.filter(id=round_.id).exists():
        raise Problem(409, "draft_outdated", _("This draft is no longer needed. Reload the page."))
    round_.refresh_from_db()
    if round_.dropped:
        raise Problem(409, "already_ended", _("This round was dropped."))


def _require_unopened(round_: Round, *, or_earlier: bool = False) -> None:
    if not seating.is_unopened(round_):
        raise Problem(409, "already_started", _("Tables of this round have already opened."))
    if not or_earlier and round_ != reading.current_round(round_.tournament):
        raise Problem(409, "already_started", _("A later round has been seated."))


def _side(round_: Round, entry: Entry, field: str) -> Side:
    sides = Side.objects.filter(table__round=round_, entry=entry).exclude(table__status=Table.Status.VOID)
    side = sides.select_related("table").first()
    if side is None:
        raise Invalid(field, _("{entry} is not seated in this round.").format(entry=entry))
    if side.table.status != Table.Status.SEATED or side.table.games.filter(void=False).exists():
        raise Problem(
            409, "already_started", _("The table of {entry} has already opened.").format(entry=entry)
        )
    return side
