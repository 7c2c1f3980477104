"""Tells a table's other sides of a report, and its author of a contest."""

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_noop

from games.translation import Phrase, joined, phrase
from tongist.accounts.models import User
from tongist.accounts.services.notices import Notice, emit
from tournaments.models import Entry, Report, Side
from tournaments.services.base import times
from tournaments.services.play.tables import table_phrase
from tournaments.services.reporting import report_reading


def tell_of_report(report: Report, sides: list[Side]) -> None:
    others = [one for side in sides if side.entry_id != report.entry_id for one in side.entry.account_ids]
    body = phrase(
        "{entry} reports: {scores}.\nConfirm it, or contest it.",
        entry=report.entry,
        scores=report_reading.phrase_of(report, sides),
    )

    def notice(reader: User) -> Notice:
        due = times.told(report.table.tournament.league, report.due_at, reader)
        warning = [phrase("With no answer by {due}, it stands.", due=due)] if report.counted_from else []
        subject = gettext_noop("{tournament}: confirm the scores at {table}")
        return _notice(reader, report, subject, joined([body, *warning], " "))

    emit(map(notice, User.objects.filter(id__in=others)))


def tell_of_contest(report: Report, objector: Entry) -> None:
    body = phrase(
        "{objector} contests the scores that you reported. Change them, or wait for a referee.",
        objector=objector,
    )
    readers = User.objects.filter(id__in=report.entry.account_ids)
    subject = gettext_noop("{tournament}: your report is contested at {table}")
    emit(_notice(reader, report, subject, body) for reader in readers)


def _notice(reader: User, report: Report, news: str, body: Phrase) -> Notice:
    table = report.table
    link = f"{settings.PUBLIC_URL}{reverse('tournaments:board', args=[table.tournament_id])}?table={table.id}"
    return Notice(
        reader, "table", phrase(news, tournament=table.tournament, table=table_phrase(table)), body, link
    )
