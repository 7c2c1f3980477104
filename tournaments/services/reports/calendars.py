"""An account's tables as an iCalendar feed. An event stands for a round, whatever becomes of its table."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import UUID, uuid5

import icalendar
from django.db.models import Min
from django.utils import timezone
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core import languages
from tongist.core.db.transactions import write_transaction
from tournaments.models import CalendarEvent, Entry, Table, TableGame
from tournaments.services.base import times
from tournaments.services.notify import addresses
from tournaments.services.play import time_notices
from tournaments.services.reports import fixtures
from tournaments.services.reports.fixtures import Fixture

KEPT_FOR = timedelta(days=90)
MOST_EVENTS = 1000
GAME_LENGTH, REFRESH = timedelta(hours=1), timedelta(hours=1)
NOT_TEXT = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")

Key = tuple[UUID, int, int]  # a tournament, a stage and a round


class Told(NamedTuple):
    starts_at: datetime
    ends_at: datetime
    all_day: bool
    summary: str
    description: str
    page: str  # blank for the tournament's

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()


def feed_of(account: User) -> bytes:
    """The one read that may write: it notes what it has told, when that has changed."""
    since = timezone.now() - KEPT_FOR
    # Changes are told by the English, so that another language or a new translation is none.
    with languages.english():
        games = _to_tell(account, since)
        told = {key: _told(account, one) for key, one in games.items()}
    told = {key: one for key, one in told.items() if one.ends_at >= since}
    rows = _rows_of(account, since)
    if _changed(account, rows, told):
        with write_transaction():
            # Held, so that two calendars count a change once, and an erasure leaves no row behind.
            if User.objects.filter(id=account.id, erased_at=None).select_for_update(no_key=True).first():
                _save(_changed(account, _rows_of(account, since), told))
                CalendarEvent.objects.filter(account=account, ends_at__lt=since).delete()
            rows = _rows_of(account, since)
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Tongist//Tables//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", "Tongist")
    calendar.add("refresh-interval", icalendar.vDuration(REFRESH), {"VALUE": "DURATION"})
    with languages.override(account.mail_language):
        for key, row in rows.items():
            calendar.add_component(_event(account, row, _told(account, games[key]) if key in told else None))
    return bytes(calendar.to_ical())


def _to_tell(account: User, since: datetime) -> dict[Key, Fixture]:
    # Further back, or an event that is about to be forgotten would first be cancelled.
    earliest = since - KEPT_FOR
    known = [*fixtures.later_for(account, account), *fixtures.seated_for(account, account, earliest)]
    untimed = [one.table for one in known if one.table and one.starts_at is None]
    links = TableGame.objects.filter(table__in=untimed).order_by()
    opened = dict(links.values_list("table").annotate(Min("game__created_at")))
    for one in known:
        one.starts_at = one.starts_at or (opened.get(one.table.id) if one.table else None)
    timed = [one for one in known if one.starts_at and (one.due_at or one.starts_at) >= earliest]
    chosen = fixtures.named(fixtures.soonest_first(timed)[:MOST_EVENTS])
    return {(one.tournament.id, *one.key): one for one in chosen if _is_a_game(one)}


def _is_a_game(fixture: Fixture) -> bool:
    if fixture.table and fixture.table.status == Table.Status.FINISHED:
        return fixture.table.source not in (Table.Source.BYE, Table.Source.WALKOVER)
    return any(side.entry.status == Entry.Status.ENTERED and not side.excused for side in fixture.others)


def _told(account: User, fixture: Fixture) -> Told:
    tournament, start, due = fixture.tournament, fixture.starts_at, fixture.due_at
    assert start is not None
    start, others = start.astimezone(UTC), ", ".join(side.entry.name for side in fixture.others)
    summary = _("{tournament}, {round_name}: against {others}").format(
        tournament=tournament, round_name=fixture.round_name, others=others
    )
    page = time_notices.page_of(fixture.table) if fixture.table and due else ""
    if fixture.to_arrange and due:
        first, last = (times.in_words(tournament.league, time, account) for time in (start, due))
        advice = _("Agree on a time between {first} and {last}.").format(first=first, last=last)
        return Told(start, due, True, _("To arrange: {summary}").format(summary=summary), advice, page)
    games = GAME_LENGTH * fixture.stage.games_per_table
    in_person = tournament.over_the_board and tournament.round_seconds
    length = timedelta(seconds=in_person) if in_person else games
    where = _("Table {number}.").format(number=fixture.table.number) if fixture.table else ""
    return Told(start, start + length, False, summary, where, page)


def _rows_of(account: User, since: datetime) -> dict[Key, CalendarEvent]:
    rows = CalendarEvent.objects.filter(account=account, ends_at__gte=since).order_by("starts_at", "id")
    return {
        (row.tournament_id, row.stage, row.round): row for row in rows.select_related("tournament__league")
    }


def _changed(
    account: User, rows: Mapping[Key, CalendarEvent], told: Mapping[Key, Told]
) -> list[CalendarEvent]:
    changed = []
    for key in {*rows, *told}:
        was, now = rows.get(key), told.get(key)
        digest = now.digest if now else ""
        if (last := now or was) and not (was and was.digest == digest):
            row = CalendarEvent(account=account, tournament_id=key[0], stage=key[1], round=key[2])
            row.starts_at, row.ends_at, row.all_day = last.starts_at, last.ends_at, last.all_day
            row.digest, row.sequence, row.changed_at = digest, was.sequence + 1 if was else 0, timezone.now()
            changed.append(row)
    return changed


def _save(rows: Iterable[CalendarEvent]) -> None:
    CalendarEvent.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["account", "tournament", "stage", "round"],
        update_fields=["starts_at", "ends_at", "all_day", "digest", "sequence", "changed_at"],
    )


def _title(row: CalendarEvent) -> str:
    if row.stage > 1:
        return _("{tournament}, round {round} of stage {stage}").format(
            tournament=row.tournament, round=row.round, stage=row.stage
        )
    return _("{tournament}, round {round}").format(tournament=row.tournament, round=row.round)


def _event(account: User, row: CalendarEvent, told: Told | None) -> icalendar.Event:
    event, page = icalendar.Event(), (told and told.page) or addresses.of_tournament(row.tournament_id)
    event.add("uid", str(uuid5(account.id, f"{row.tournament_id}/{row.stage}/{row.round}")))
    event.add("sequence", row.sequence)
    event.add("dtstamp", row.changed_at)
    event.add("last-modified", row.changed_at)
    if row.all_day:
        zone = account.zone or row.tournament.league.zone
        last_day = (row.ends_at - timedelta(seconds=1)).astimezone(zone).date()
        event.add("dtstart", row.starts_at.astimezone(zone).date())
        event.add("dtend", last_day + timedelta(days=1))
    else:
        event.add("dtstart", row.starts_at)
        event.add("dtend", row.ends_at)
    event.add("status", "CANCELLED" if told is None else "TENTATIVE" if row.all_day else "CONFIRMED")
    event.add("transp", "OPAQUE" if told and not row.all_day else "TRANSPARENT")
    # Some calendars show a cancelled event like any other, so its title says so too.
    event.add(
        "summary",
        NOT_TEXT.sub(" ", told.summary if told else _("Cancelled: {event}").format(event=_title(row))),
    )
    event.add("description", f"{told.description if told else ''}\n{page}".strip())
    event.add("url", page)
    return event
