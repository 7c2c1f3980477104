"""The time for disputes before a round, which gets back whatever an outage took from it."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from games.translation import Phrase, phrase
from tongist.core import heartbeat, web_processes
from tongist.core.models import Outage
from tournaments.models import Round, Table, TableGame, Tournament
from tournaments.services.base import journal, times
from tournaments.services.play import start_times


def owed_time() -> QuerySet[Round]:
    lost = Outage.objects.filter(ended_at__gt=OuterRef("window_since"))
    return Round.objects.filter(
        Exists(lost), window_since__isnull=False, stage__tournament__dispute_window_seconds__isnull=False
    )


def settle(tournament: Tournament) -> Q:
    """Credits outages and closes the windows that have run out. Gives the tables that must still wait.

    The caller holds the lock. A table that was moved by hand to before the window's end does not wait.
    """
    waiting = Q(pk__in=[])
    if tournament.dispute_window_seconds is None:
        return waiting
    for round_ in Round.objects.filter(stage__tournament=tournament).exclude(window_since=None).with_stage():
        assert round_.window_since
        assert round_.window_ends_at
        known_until = heartbeat.outages_known_until()
        was = round_.window_ends_at
        since, ends = heartbeat.with_outages_given_back(round_.window_since, was)
        if ends > was:
            _put_off(tournament, round_, was, ends)
        if ends <= known_until and not _dispute_may_be_waiting(tournament, ends):
            Round.objects.filter(id=round_.id).update(window_since=None, window_ends_at=None)
            continue
        if ends > was:
            Round.objects.filter(id=round_.id).update(window_since=since, window_ends_at=ends)
        waiting |= Q(round=round_, status=Table.Status.SEATED, starts_at__gte=ends)
    return waiting | _settle_own_windows(tournament)


def _settle_own_windows(tournament: Tournament) -> Q:
    """Likewise for tables that were seated after their round. Their own times keep them until the end."""
    waiting = Q(pk__in=[])
    if not tournament.independent_tables:
        return waiting
    run_out = tournament.tables.filter(status=Table.Status.SEATED, window_ends_at__lte=timezone.now())
    for began, was in list(run_out.order_by().values_list("window_since", "window_ends_at").distinct()):
        assert began
        assert was
        tables, known_until = run_out.filter(window_ends_at=was), heartbeat.outages_known_until()
        since, ends = heartbeat.with_outages_given_back(began, was)
        if ends > was:
            for table in tables.filter(starts_at__gte=was, starts_at__lt=ends).with_stage():
                start_times.move_table(tournament, table, ends, start_times.Why(cause="outage"))
                _tell_journal(
                    tournament,
                    phrase("table {number} of {round}", number=table.number, round=table.round.name_phrase),
                    ends,
                )
        if ends <= known_until and not _dispute_may_be_waiting(tournament, ends):
            tables.update(window_since=None, window_ends_at=None)
            continue
        if ends > was:
            tables.update(window_since=since, window_ends_at=ends)
        waiting |= Q(status=Table.Status.SEATED, window_ends_at=ends, starts_at__gte=ends)
    return waiting


def _dispute_may_be_waiting(tournament: Tournament, ends: datetime) -> bool:
    unanswered = web_processes.unanswered()
    games = TableGame.objects.filter(table__tournament=tournament, game__ended_at__isnull=False)
    if tournament.over_the_board:  # Its results are disputed at addresses that name it.
        return unanswered.holds(ends, tournament.id)
    return unanswered.read_until < ends or games.filter(game__in=unanswered.arrived_before(ends)).exists()


def _put_off(tournament: Tournament, round_: Round, was: datetime, ends: datetime) -> None:
    why = start_times.Why(cause="outage")
    too_soon = round_.tables.filter(status=Table.Status.SEATED, starts_at__gte=was, starts_at__lt=ends)
    if not too_soon.exists():
        return
    if round_.starts_at and was <= round_.starts_at < ends:
        start_times.move_round(tournament, round_, ends, why)
    for table in too_soon:
        start_times.move_table(tournament, table, ends, why)
    _tell_journal(tournament, round_.name_phrase, ends)


def _tell_journal(tournament: Tournament, what: Phrase, ends: datetime) -> None:
    template = gettext_noop("Put {} off to {}, since an outage took some of the time for disputes")
    when = times.told(tournament.league, ends)
    journal.record(None, tournament, "window_extended", template, what, when)
