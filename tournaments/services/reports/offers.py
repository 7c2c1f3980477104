"""Who offered what at a table, for its players, the staff and programs."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tournaments.log import arranging
from tournaments.models import Entry, Table, TableNote, TimeProposal, Tournament
from tournaments.services.base import arrangements
from tournaments.services.base.needs import Need, first_few, in_room
from tournaments.services.notify.reminders import place_of


class Said(NamedTuple):
    entry: Entry
    at: datetime | None  # None for a house bot, which accepts anything


class Offered(NamedTuple):
    proposal: TimeProposal
    status: str  # the proposal's, or `passed`
    accepted: list[Said]
    declined: list[Said]
    waiting_for: list[Entry]
    counts: bool  # at the deadline

    @property
    def accepters(self) -> list[Entry]:
        return [said.entry for said in self.accepted]

    @property
    def decliners(self) -> list[Entry]:
        return [said.entry for said in self.declined]


def table_in_full(table: Table) -> Table:
    rows = arrangements.in_full(Table.objects.filter(id=table.id))
    return rows.prefetch_related("proposals__entry", "proposals__answers__entry").get()


def offered_at(table: Table) -> list[Offered]:
    """For a table from `table_in_full`. Soonest first."""
    offers, now = arrangements.offers_at(table), timezone.now()
    days = table.tournament.days_between_rounds
    timely = arranging.in_good_time(offers, table.due_at, days) if table.due_at and days else []
    house = [entry for entry in arrangements.expected(table) if arrangements.is_house(entry)]
    found = []
    for proposal, offer in zip(table.proposals.all(), offers, strict=True):
        answers, status = proposal.answers.all(), proposal.status
        if status == TimeProposal.Status.OPEN and table.status == Table.Status.FINISHED:
            status = TimeProposal.Status.CLOSED
        elif status == TimeProposal.Status.OPEN and proposal.starts_at <= now:
            status = "passed"
        accepted = [Said(one.entry, one.at) for one in answers if one.accepted]
        accepted += [Said(entry, None) for entry in house if str(entry.id) not in offer.answers]
        declined = [Said(one.entry, one.at) for one in answers if not one.accepted]
        silent = [entry for entry in arrangements.people_at(table) if str(entry.id) not in offer.answers]
        found.append(Offered(proposal, status, accepted, declined, silent, offer in timely))
    return found


def at_risk(table: Table) -> list[Entry]:
    """Those who would count as absent if the deadline came now."""
    if not table.awaits_time or table.tournament.deadline_rule != Tournament.DeadlineRule.WALKOVER:
        return []
    spared = arrangements.spared_at(table)
    return [entry for entry in arrangements.expected(table) if str(entry.id) not in spared]


def notes_at(table: Table) -> QuerySet[TableNote]:
    return table.notes.select_related("author")


def overdue(tournament: Tournament) -> Iterator[Need]:
    """The tables that the organiser chose to leave to a referee."""

    def need(table: Table) -> Need:
        text = _("The players of {place} agreed on no time by the deadline.").format(place=place_of(table))
        return Need(
            "unplayed",
            text,
            _("See the offers"),
            in_room(tournament, "table_offers", table.id),
            subject=table.id,
        )

    if tournament.times_are_agreed and tournament.deadline_rule == Tournament.DeadlineRule.REFEREE:
        late = Table.objects.filter(
            tournament=tournament,
            status=Table.Status.SEATED,
            time_set=False,
            needs_no_time=False,
            stopped_at=None,
            due_at__lte=timezone.now(),
        )
        yield from first_few(late.with_stage(), need, _("tables with no time"), in_room(tournament))
