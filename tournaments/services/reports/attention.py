"""What needs a person now, for the control room, the API and the daily mail."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from games import translation
from games.engine.chain import read_event
from games.engine.state import Status as GameStatus
from games.models import Event
from tournaments.models import Dispute, Entry, Report, Role, Round, Table, TableGame, Tournament
from tournaments.models.base import InStage
from tournaments.services.base import times
from tournaments.services.base.needs import Need, first_few, in_room
from tournaments.services.disputes import dispute_reading
from tournaments.services.notify.reminders import place_of
from tournaments.services.play import no_shows, seating
from tournaments.services.reporting import overdue
from tournaments.services.reports import offers

Status = Tournament.Status

# A game with no clock is stuck after this long without a move: in one sitting, and over weeks.
LONGEST_SILENCE, LONGEST_SLOW_SILENCE = timedelta(minutes=30), timedelta(days=2)
# Work that the server has put off this long is not merely waiting its turn.
LONGEST_DELAY = timedelta(minutes=5)


def needs_of(tournament: Tournament) -> list[Need]:
    """The most pressing first. Select the tournament's league with it."""
    if tournament.cancelling or tournament.status == Status.CANCELLED:
        return []
    if tournament.status == Status.OPEN:
        return list(_start(tournament))
    sources = UNDER_WAY if tournament.under_way else (_disputes,)
    return [need for source in sources for need in source(tournament)]


def _start(tournament: Tournament) -> Iterator[Need]:
    if (first := tournament.first_round_at) and first <= timezone.now():
        when = times.in_words(tournament.league, first)
        text = _("It has not started, and its first round was set for {when}.").format(when=when)
        yield Need(
            "start", text, pgettext("verb", "Start"), in_room(tournament, "tournament_start"), Role.ORGANISER
        )


def _reports(tournament: Tournament) -> Iterator[Need]:
    def stuck(report: Report) -> Need:
        contested, table = report.status == Report.Status.CONTESTED, report.table
        place = place_of(table)
        text = (
            _("The report by {entry} of {place} is contested.").format(entry=report.entry, place=place)
            if contested
            else _("The report by {entry} of {place} has not been confirmed.").format(
                entry=report.entry, place=place
            )
        )
        kind = "contested_report" if contested else "unconfirmed_report"
        return Need(
            kind, text, _("See the report"), in_room(tournament, "table_report", table.id), subject=table.id
        )

    def missing(table: Table) -> Need:
        url, text = (
            in_room(tournament, "table_result", table.id),
            _("Nobody has reported {place}.").format(place=place_of(table)),
        )
        return Need("missing_report", text, _("Type the result"), url, subject=table.id)

    if tournament.players_report:
        yield from first_few(overdue.stuck_reports(tournament), stuck, "reports", in_room(tournament))
        yield from first_few(
            overdue.unreported(tournament), missing, _("unreported tables"), in_room(tournament)
        )


def _disputes(tournament: Tournament) -> Iterator[Need]:
    def need(dispute: Dispute) -> Need:
        text = _("{opened_by} disputes {place}.").format(
            opened_by=dispute.opened_by.name, place=place_of(dispute.table)
        )
        url = reverse("admin:dispute", args=[dispute.id])
        return Need("dispute", text, _("See the dispute"), url, subject=dispute.id)

    waiting = dispute_reading.open_in(tournament).select_related("opened_by").with_stage()
    return first_few(waiting, need, "disputes", in_room(tournament, "tournament_disputes"))


def _held(tournament: Tournament) -> Iterator[Need]:
    if count := _unfinished(tournament).filter(held=True).count():
        text = ngettext(
            "{count} table cannot open until a dispute is ruled on.",
            "{count} tables cannot open until a dispute is ruled on.",
            count,
        ).format(count=translation.number(count))
        yield Need("held", text, _("List the disputes"), in_room(tournament, "tournament_disputes"))


def _drafts(tournament: Tournament) -> Iterator[Need]:
    for round_ in Round.objects.filter(stage__tournament=tournament, published=False).with_stage():
        text = capfirst(_("{round} is a draft, which only staff can see.").format(round=round_.name))
        url = in_room(tournament, "round_publish", round_.id)
        yield Need(
            "draft", text, _("Publish {round}").format(round=round_.name), url, Role.ORGANISER, round_.id
        )


def _paused(tournament: Tournament) -> Iterator[Need]:
    def need(table: Table) -> Need:
        url = in_room(tournament, "table_resume", table.id)
        return Need(
            "paused_table",
            _("Play is paused at {place}.").format(place=place_of(table)),
            _("Resume"),
            url,
            subject=table.id,
        )

    if tournament.status == Status.PAUSED:
        url = in_room(tournament, "tournament_resume")
        yield Need("paused", _("The whole tournament is paused."), _("Resume"), url, Role.ORGANISER)
    paused = _unfinished(tournament).filter(paused=True)
    yield from first_few(paused, need, _("paused tables"), in_room(tournament))


def _stuck(tournament: Tournament) -> Iterator[Need]:
    """Games that no clock will end, and games whose own work keeps failing."""
    if tournament.over_the_board or tournament.status != Status.RUNNING:
        return
    now = timezone.now()
    links = TableGame.objects.filter(
        table__tournament=tournament, table__status=Table.Status.PLAYING, void=False, game__ended_at=None
    )
    failing = links.filter(game__failures__gt=0, game__due_at__lt=now - LONGEST_DELAY)
    silent_since: dict[UUID, datetime | None] = dict.fromkeys(failing.values_list("table", flat=True), None)
    since = now - (LONGEST_SLOW_SILENCE if tournament.days_between_rounds else LONGEST_SILENCE)
    untimed = links.filter(
        game__status=GameStatus.PLAYING.value, game__due_at=None, game__created_at__lt=since
    )
    last_event = Event.objects.filter(game=OuterRef("game"), seq=OuterRef("game__seq")).values("text")
    for table, text in untimed.values_list("table", Subquery(last_event)):
        if (moved := read_event(text)[1]) < since:
            silent_since[table] = moved

    def need(table: Table) -> Need:
        url = f"{in_room(tournament)}?round={table.round_id}#row-{table.id}"
        if moved := silent_since[table.id]:
            text = _("Play is stuck at {place}: nobody has moved since {time}.").format(
                place=place_of(table), time=times.in_words(tournament.league, moved)
            )
        else:
            text = _("Play is stuck at {place}: the server cannot carry its game on.").format(
                place=place_of(table)
            )
        return Need("stuck", text, _("See the table"), url, subject=table.id)

    if silent_since:
        yield from first_few(
            _unfinished(tournament).filter(id__in=silent_since), need, _("stuck tables"), in_room(tournament)
        )


def _results_to_type(tournament: Tournament) -> Iterator[Need]:
    if not tournament.over_the_board or tournament.self_report:
        return
    waiting = _unfinished(tournament).filter(status=Table.Status.PLAYING)
    if table := waiting.first():
        count = waiting.count()
        text = ngettext(
            "{count} table waits for its result.", "{count} tables wait for their results.", count
        ).format(count=translation.number(count))
        url = in_room(tournament, "table_result", table.id)
        yield Need("result", text, _("Type the next result"), url, subject=table.id)


def _wrongly_withdrawn(tournament: Tournament) -> Iterator[Need]:
    """Those whom the rule on no-shows withdrew, and who have since had one taken back."""
    if (limit := tournament.no_show_limit) is None:
        return

    def need(entry: Entry) -> Need:
        text = _("{entry} was withdrawn for {no_shows_warned} no-shows, and now has fewer.").format(
            entry=entry, no_shows_warned=entry.no_shows_warned
        )
        url = in_room(tournament, "entry_admit", entry.id)
        return Need("readmit", text, _("Let them in"), url, Role.ORGANISER, entry.id)

    counted = no_shows.no_shows().filter(entry=OuterRef("pk")).values("entry").annotate(count=Count("id"))
    withdrawn = tournament.entries.filter(status=Entry.Status.WITHDRAWN, no_shows_warned__gte=limit)
    fewer = withdrawn.alias(count=Coalesce(Subquery(counted.values("count")), 0)).filter(count__lt=limit)
    yield from first_few(fewer, need, _("such entries"), in_room(tournament, "tournament_entries"))


def _unfinished(tournament: Tournament) -> InStage[Table]:
    return Table.objects.filter(tournament=tournament, status__in=seating.UNFINISHED).with_stage()


# In the order that they are shown. Each takes a few queries at most, whatever the tournament's size.
UNDER_WAY: tuple[Callable[[Tournament], Iterable[Need]], ...] = (
    _reports,
    _disputes,
    _held,
    _drafts,
    _paused,
    _stuck,
    _wrongly_withdrawn,
    offers.overdue,
    _results_to_type,
)
