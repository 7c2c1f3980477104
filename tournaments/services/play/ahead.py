"""Seats what need not wait for the tables before it: a round robin's next round, or a bracket's fed tables.

`formats.ahead` says what may be seated, and this says when.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef, Q
from django.utils import timezone

from tournaments.formats import ahead
from tournaments.formats.registry import FORMATS, format_of
from tournaments.models import Entry, Round, Side, Table, Tournament
from tournaments.services.base import reading, times
from tournaments.services.play import seating, table_queue, table_rows

# A look reads every result, so a big tournament lets them gather for a second for each so many entries.
ENTRIES_A_SECOND = 500


class Plan(NamedTuple):
    parts: list[tuple[ahead.Part, table_rows.NewTables]]
    look_again_at: datetime | None


def applies(tournament: Tournament) -> bool:
    """Whether a stage whose tables go on by themselves has anything left."""
    if not tournament.independent_tables:
        return False
    unfinished = Table.objects.filter(round=OuterRef("pk"), status__in=seating.UNFINISHED)
    formats = [name for name, format_ in FORMATS.items() if format_.is_seated_ahead]
    rounds = Round.objects.filter(stage__tournament=tournament, stage__format__in=formats, published=True)
    return rounds.filter(Q(has_gaps=True) | Exists(unfinished)).exists()


def plan(tournament: Tournament) -> Plan:
    """It only reads, and needs no lock."""
    latest, play = reading.current_round(tournament), seating.play_of(tournament)
    assert latest is not None  # The start seats one.
    parts, again = [], None
    for part in ahead.parts(play):
        if (part.stage, part.round) not in play.rounds:
            if tournament.draft_rounds or not latest.published:
                break
            if not format_of(latest.stage).is_bracket:
                is_due, again = _is_due(tournament, latest, part)
                if not is_due:
                    break
        parts.append((part, table_rows.new_tables(tournament, part.seatings)))
    return Plan(parts, again)


def carry_out(tournament: Tournament, plan: Plan) -> bool:
    """The caller holds the lock. False if nothing was seated, and no table's players came free."""
    for part, tables in plan.parts:
        seating.seat_part(tournament, part, tables)
    look_again(tournament, plan.look_again_at)
    return table_queue.release(tournament) or bool(plan.parts)


def look_now_or_later(tournament: Tournament, *, changed: bool) -> bool:
    """For a big tournament: True if it is time for a look. Otherwise one is booked, if anything `changed`."""
    now, booked = timezone.now(), tournament.advance_at
    if booked and booked <= now:
        return True
    if not changed:
        return False
    rest = tournament.entries.aggregate(last=Max("number"))["last"] // ENTRIES_A_SECOND
    if not rest or not tournament.tables.filter(status__in=seating.UNFINISHED).exists():
        return True
    look_again(tournament, min(filter(None, (booked, now + timedelta(seconds=rest)))))
    return False


def look_again(tournament: Tournament, at: datetime | None) -> None:
    if tournament.advance_at != at:
        tournament.advance_at = at
        tournament.save(update_fields=["advance_at"])


def _is_due(tournament: Tournament, latest: Round, part: ahead.Part) -> tuple[bool, datetime | None]:
    """Whether a round robin's next round is seated now and, if it only waits for a time, that time."""
    seated_at = times.seated_ahead_at(tournament, latest.stage)
    soonest = max(filter(None, (latest.starts_at, seated_at)), default=None)
    if soonest and soonest > timezone.now():
        return False, soonest
    return seated_at is not None or _someone_is_held_up(tournament, part), None


def _someone_is_held_up(tournament: Tournament, part: ahead.Part) -> bool:
    """Whether one of these tables could be played now by someone who has nothing else left to play."""
    sides = Side.objects.filter(
        table__tournament=tournament,
        table__status__in=seating.UNFINISHED,
        entry__status=Entry.Status.ENTERED,
        excused=False,
    ).order_by()
    set_aside = Q(table__paused=True) | Q(table__held=True) | Q(table__starts_at__gt=timezone.now())
    has_a_table = set(map(str, sides.values_list("entry", flat=True)))
    wanted = set(map(str, sides.exclude(set_aside).values_list("entry", flat=True)))
    free = [one.entries for one in part.seatings if wanted.isdisjoint(one.entries)]
    # Where everyone else is waiting, a round in which they only have byes is passed through too.
    fewest = 2 if wanted else 1
    return any(len(entries) >= fewest and not has_a_table.issuperset(entries) for entries in free)
