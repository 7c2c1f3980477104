"""Reports as the pages, the API and mail show them."""

from typing import NamedTuple

from games.translation import Phrase, joined, phrase
from tournaments.formats import reported
from tournaments.formats.values import Outcome
from tournaments.models import Report, Side, Table
from tournaments.services.reporting import scores

OPEN = (Report.Status.WAITING, Report.Status.CONTESTED)
ACCEPTED, OVERRULED = "accepted", "overruled"


class Row(NamedTuple):
    side: Side
    outcome: Outcome
    games: list[reported.Score]


def latest(table: Table) -> Report | None:
    """One that was made before a swap is about another table."""
    found = table.reports.exclude(status=Report.Status.REPLACED).select_related("entry", "objection").first()
    return found if found and found.entries == [str(side.entry_id) for side in _sides(table)] else None


def status_of(report: Report) -> str:
    """Its own, unless the staff have since given the table a result."""
    if report.table.status != Table.Status.FINISHED or report.status == Report.Status.WITHDRAWN:
        return report.status
    rows = rows_of(report, _sides(report.table))
    if any(
        (s.place, s.score, s.tricks, s.absent) != (o.place, o.score, o.tricks, o.absent) for s, o, _ in rows
    ):
        return OVERRULED
    return ACCEPTED if report.status in OPEN else report.status


def is_the_result(report: Report) -> bool:
    return status_of(report) in (Report.Status.CONFIRMED, Report.Status.STOOD)


def rows_of(report: Report, sides: list[Side]) -> list[Row]:
    """In seat order."""
    games = scores.stored(report.games)
    outcomes = reported.outcomes(report.entries, games)
    return [Row(side, outcomes[at], [game[at] for game in games]) for at, side in enumerate(sides)]


def ranked(report: Report, sides: list[Side]) -> list[Row]:
    return sorted(rows_of(report, sides), key=lambda row: row.outcome.place)


def in_words(report: Report, sides: list[Side]) -> str:
    return str(phrase_of(report, sides))


def phrase_of(report: Report, sides: list[Side]) -> Phrase:
    return joined(
        joined([row.side.entry, phrase("absent") if row.outcome.absent else row.outcome.score], " ")
        for row in ranked(report, sides)
    )


def _sides(table: Table) -> list[Side]:
    return list(Side.objects.filter(table=table))
