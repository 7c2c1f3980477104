"""Where players agree on their times: each table's deadline, and what happens when it comes.

`follow` works from the rows, so whatever changes a table or its sides needs only to advance the tournament.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from tongist.core import heartbeat, web_processes
from tongist.core.models import Outage
from tournaments.log import arranging, lines
from tournaments.models import Entry, Report, Round, Side, Table, TimeProposal, Tournament
from tournaments.services.base import arrangements, journal, log, steps, times
from tournaments.services.base.arrangements import UNBEGUN, in_full
from tournaments.services.base.layout import where
from tournaments.services.play import agreed_times, matches, time_notices

# A table that could not open until this long after its time would find its players gone.
TOO_LATE = timedelta(minutes=15)

_STOPPED = Q(paused=True) | Q(held=True) | Q(tournament__status=Tournament.Status.PAUSED)
_UNSET = Q(time_set=False, needs_no_time=False)
_BY_RULE = ~Q(tournament__deadline_rule=Tournament.DeadlineRule.REFEREE)
# A table with a time, or none to agree on, opens as any other.
MAY_OPEN = Q(tournament__scheduling=Tournament.Scheduling.FIXED) | ~_UNSET


def with_work_due(among: QuerySet[Tournament]) -> Iterable[UUID]:
    agreed = list(among.filter(scheduling=Tournament.Scheduling.AGREED))
    if not agreed:
        return ()
    overdue = Q(_UNSET, _BY_RULE, ~_STOPPED, due_at__lte=timezone.now())
    unnoted = Q(_STOPPED, stopped_at=None) | Q(~_STOPPED, stopped_at__isnull=False)
    due = _waiting().filter(overdue | unnoted | Q(due_at=None), tournament__in=agreed)
    ids = set(due.order_by().values_list("tournament", flat=True).distinct())
    return ids | {one.id for one in agreed if _may_go_unreported(one) and _unreported(one).exists()}


def follow(tournament: Tournament) -> None:
    """Before any table opens. The caller holds the lock."""
    if not tournament.times_are_agreed:
        return
    waiting = _waiting().filter(tournament=tournament)
    set_missing(tournament)
    _follow_sides(tournament, waiting)
    waiting.filter(_STOPPED, stopped_at=None).update(stopped_at=timezone.now())
    free = waiting.filter(~_STOPPED)
    _make_up_for_stops(tournament, free.exclude(stopped_at=None))
    _make_up_for_missed_times(tournament, free)
    _settle_overdue(tournament, free.filter(_UNSET, due_at__lte=timezone.now()))
    if _may_go_unreported(tournament) and heartbeat.outages_known_until() > timezone.now() - TOO_LATE:
        for table in in_full(_unreported(tournament))[: steps.TABLES]:
            _settle(tournament, table)


def _may_go_unreported(tournament: Tournament) -> bool:
    by_walkover = tournament.deadline_rule == Tournament.DeadlineRule.WALKOVER
    return by_walkover and tournament.over_the_board and tournament.self_report


def _unreported(tournament: Tournament) -> QuerySet[Table]:
    """With real cards, only a report shows that an agreed time was kept. They have a day for it."""
    since = timezone.now() - arrangements.notice_of(tournament)
    lost = Outage.objects.filter(ended_at__gt=since, started_at__lt=F("ended_at") - TOO_LATE)
    unanswered = [Report.Status.WAITING, Report.Status.CONTESTED]
    return tournament.tables.filter(
        ~_STOPPED,
        ~Exists(lost),
        ~Exists(Report.objects.filter(table=OuterRef("pk"), status__in=unanswered)),
        Exists(TimeProposal.objects.filter(table=OuterRef("pk"), status=TimeProposal.Status.AGREED)),
        status=Table.Status.PLAYING,
        due_at__lte=since,
        clock_from__lte=since,
    )


def _waiting() -> QuerySet[Table]:
    return Table.objects.filter(UNBEGUN, round__published=True)


def set_missing(tournament: Tournament) -> None:
    """A table that is seated late still gets half a round."""
    if not tournament.times_are_agreed:
        return
    tables = _waiting().filter(tournament=tournament, due_at=None)
    for round_ in Round.objects.filter(id__in=tables.values("round")).with_stage():
        soonest = (timezone.now() + times.leeway(tournament)).replace(second=0, microsecond=0)
        due_at = max(times.due_at(tournament, round_.starts_at or timezone.now()) or soonest, soonest)
        _give(tournament, round_, tables.filter(round=round_), due_at, None)


def _give(
    tournament: Tournament,
    round_: Round,
    tables: QuerySet[Table],
    due_at: datetime,
    cause: lines.LapseCause | None,
) -> None:
    places = tuple(tables.order_by("group", "number").values_list("group", "number"))
    remind_at = max(due_at - times.leeway(tournament), timezone.now() + (due_at - timezone.now()) / 3)
    tables.update(due_at=due_at, due_since=timezone.now(), remind_at=remind_at)
    log.append(tournament, lines.DeadlineSet(round_.stage.number, round_.number, due_at, places, cause))


def _put_off(
    tournament: Tournament, moves: Sequence[tuple[Table, datetime]], cause: lines.LapseCause
) -> None:
    together = defaultdict(list)
    for table, due_at in moves:
        if table.due_at and due_at > table.due_at:
            together[table.round, due_at].append(table.id)
            table.due_at = due_at
    for (round_, due_at), ids in together.items():
        _give(tournament, round_, Table.objects.filter(id__in=ids), due_at, cause)


def _follow_sides(tournament: Tournament, waiting: QuerySet[Table]) -> None:
    """Nobody waits for a side that has left or is excused, and a side that is new is not bound by a time."""
    people = arrangements.has_people_to_agree()
    waiting.filter(~people, needs_no_time=False).update(needs_no_time=True)
    waiting.filter(people, needs_no_time=True).update(needs_no_time=False)
    proposals = TimeProposal.objects.filter(table__in=waiting.filter(needs_no_time=False))
    lacking = arrangements.lacking_a_side()
    broken = proposals.filter(lacking, status=TimeProposal.Status.AGREED)
    _lapse(tournament, Table.objects.filter(id__in=broken.values("table")), "players")
    whole = proposals.filter(~lacking, status=TimeProposal.Status.OPEN, at_once=False)
    # Nobody may be looking, so a time that is nearly here would forfeit them.
    soonest = {one.table_id: one for one in whole.filter(starts_at__gt=timezone.now() + TOO_LATE).reverse()}
    for table in in_full(Table.objects.filter(id__in=soonest)):
        agreed_times.agree(tournament, table, soonest[table.id])


def _lapse(tournament: Tournament, tables: QuerySet[Table], cause: lines.LapseCause) -> None:
    found, soonest = list(in_full(tables)), timezone.now() + 2 * arrangements.notice_of(tournament)
    _put_off(tournament, [(table, soonest) for table in found], cause)
    for table in found:
        agreed_times.lapse(tournament, table, cause)


def _make_up_for_stops(tournament: Tournament, tables: QuerySet[Table]) -> None:
    """A pause or a hold that reaches into a table's last hours is given back whole."""
    now, notice, moves, missed = timezone.now(), arrangements.notice_of(tournament), [], []
    for table in tables.select_related("round__stage").defer("round__stage__field"):
        assert table.stopped_at
        if table.time_set and table.starts_at and table.stopped_at <= table.starts_at < now - TOO_LATE:
            missed.append(table.id)
        since = max(table.stopped_at, table.round.starts_at or table.stopped_at)
        if table.due_at and table.stopped_at < table.due_at < now + notice:
            moves.append((table, table.due_at + (now - since)))
    _put_off(tournament, moves, "pause")
    _lapse(tournament, Table.objects.filter(id__in=missed), "pause")
    tables.update(stopped_at=None)


def _make_up_for_missed_times(tournament: Tournament, free: QuerySet[Table]) -> None:
    come = free.filter(time_set=True, starts_at__lt=timezone.now() - TOO_LATE)
    covering = Outage.objects.filter(
        started_at__lte=OuterRef("starts_at"), ended_at__gt=OuterRef("starts_at") + TOO_LATE
    )
    # A worker may get here before the first heartbeat has put the outage on record.
    unrecorded = Q(starts_at__gt=heartbeat.outages_known_until())
    _lapse(tournament, come.filter(Exists(covering) | unrecorded), "outage")


def _settle_overdue(tournament: Tournament, overdue: QuerySet[Table]) -> None:
    known_until = heartbeat.outages_known_until()
    tables = list(in_full(overdue.filter(_BY_RULE, due_at__lte=known_until))[: steps.TABLES])
    if not tables:
        return
    notice, moves = arrangements.notice_of(tournament), []
    ends: dict[tuple[datetime, datetime], datetime] = {}
    for table in tables:
        assert table.due_at
        span = max(table.due_at - notice, table.due_since or timezone.now()), table.due_at
        ends[span] = ends.get(span) or heartbeat.with_outages_given_back(*span)[1]
        moves.append((table, ends[span]))
    _put_off(tournament, moves, "outage")
    unanswered = web_processes.unanswered()
    for table in tables:
        if table.due_at and table.due_at <= known_until and not unanswered.holds(table.due_at, table.id):
            _settle(tournament, table)


def _settle(tournament: Tournament, table: Table) -> None:
    at, house, now = where(table), arrangements.house_at(table), timezone.now()
    template = gettext_noop("Settled table {} of {} at its deadline")
    journal.record(None, tournament, "table_settled", template, table.number, table.round.name_phrase)
    if tournament.deadline_rule == Tournament.DeadlineRule.PLAY:
        agreed_times.set_time(table, now)
        log.append(tournament, lines.TableSettled(*at, "play", starts_at=now))
        return
    news: list[lines.Line] = []
    if gone := [side.entry_id for side in table.sides.all() if side.entry.status != Entry.Status.ENTERED]:
        Side.objects.filter(table=table, entry__in=gone).delete()
        news.append(lines.SidesDropped(*at, tuple(map(str, gone))))
    spared = arrangements.spared_at(table)
    entries = [str(side.entry_id) for side in table.sides.all() if side.entry_id not in gone]
    outcomes, links = arranging.walkover(entries, spared), table.games.select_related("game")
    result = matches.record(table, outcomes, Table.Source.WALKOVER.value, links)
    Table.objects.filter(id=table.id).update(settled=True)
    log.append(tournament, *news, lines.TableSettled(*at, "walkover", spared, house), result)
    time_notices.tell_of_walkover(table, spared)
