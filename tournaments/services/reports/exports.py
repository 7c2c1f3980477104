"""A tournament's standings, seatings and results as spreadsheets. Draft rounds are left out."""

from collections.abc import Callable, Iterator
from operator import itemgetter

from django.db.models import QuerySet
from django.http import HttpResponse

from tongist.core.http import spreadsheets
from tongist.core.problems import Problem
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.models import Entry, Side, Table, Tournament
from tournaments.services.base import reading

Record = list[spreadsheets.Value]
Sheet = tuple[list[str], Iterator[Record]]

KINDS = list(spreadsheets.CONTENT_TYPES)
WHERE = ["Stage", "Round", "Group", "Table", "Label"]


def download(tournament: Tournament, what: str, kind: str) -> HttpResponse:
    if what not in SHEETS:
        raise Problem(404, "not_found", f"The exports are {', '.join(SHEETS)}.")
    return spreadsheets.download(f"{tournament} {what}", kind, *SHEETS[what](tournament))


def _standings(tournament: Tournament) -> Sheet:
    """The tie-breaks that count come first, in the organiser's order."""
    tie_breaks = list(dict.fromkeys([*tournament.tie_breaks, *TIE_BREAKS]))
    figures = {"points": "Points"} | {name: TIE_BREAKS[name].label for name in tie_breaks}
    figures |= {"penalty": "Penalty", "played": "Played", "stage": "Stage", "group": "Group"}
    rows: Iterator[Record] = (
        [
            standing.rank,
            *_who(tournament, entry, entry),
            *itemgetter(*figures)(standing.as_dict()),
            entry.get_status_display(),
        ]
        for standing, entry in reading.standings_of(tournament)
    )
    return ["Rank", *_who_headings(tournament), *figures.values(), "Status"], rows


def _seatings(tournament: Tournament) -> Sheet:
    zone = tournament.league.zone

    def row(side: Side) -> Record:
        starts_at = side.table.starts_at or side.table.round.starts_at
        who = _who(tournament, side.entry, side)
        return [*_where(side.table), side.position + 1, *who, starts_at and starts_at.astimezone(zone)]

    return [*WHERE, "Seat", *_who_headings(tournament), f"Starts ({zone})"], map(row, _sides(tournament))


def _results(tournament: Tournament) -> Sheet:
    rows: Iterator[Record] = (
        [
            *_where(side.table),
            side.place,
            *_who(tournament, side.entry, side),
            side.score,
            side.tricks,
            side.table.get_source_display(),
            "Excused" if side.excused else "Absent" if side.absent else None,
        ]
        for side in _sides(tournament).filter(table__status=Table.Status.FINISHED)
    )
    return [*WHERE, "Place", *_who_headings(tournament), "Game score", "Tricks", "Source", "Absence"], rows


def _sides(tournament: Tournament) -> QuerySet[Side]:
    return (
        Side.objects.filter(table__in=reading.tables_of(tournament))
        .select_related("entry", "player", "partner")
        .with_stage()
        .order_by("table", "position")
    )


def _where(table: Table) -> Record:
    return [table.round.stage.number, table.round.number, table.group, table.number, table.label]


def _who_headings(tournament: Tournament) -> list[str]:
    return ["Team", "Player", "Partner"] if tournament.teams else ["Name", "Username"]


def _who(tournament: Tournament, entry: Entry, sitting: Entry | Side) -> Record:
    partner = [sitting.partner.username if sitting.partner else None] if tournament.teams else []
    return [entry.name, sitting.player.username, *partner]


SHEETS: dict[str, Callable[[Tournament], Sheet]] = {
    "standings": _standings,
    "seatings": _seatings,
    "results": _results,
}
