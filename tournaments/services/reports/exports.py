"""A tournament's standings, seatings and results as spreadsheets. Draft rounds are left out."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core import languages
from tongist.core.db.transactions import read_snapshot
from tongist.core.http import spreadsheets
from tongist.core.problems import Problem
from tournaments.formats.points import FOR_AWAY
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.models import Away, Entry, Side, Stage, Table, Tournament
from tournaments.services.base import kept_standings, reading

Record = list[spreadsheets.Value]
Sheet = tuple[list[str], Iterator[Record]]

KINDS = list(spreadsheets.CONTENT_TYPES)
WHERE = ["Stage", "Round", "Group", "Table", "Label"]
BATCH = 200


def download(tournament: Tournament, what: str, kind: str, viewer: User | None = None) -> HttpResponseBase:
    if what not in SHEETS:
        raise Problem(404, "not_found", _("The exports are {names}.").format(names=", ".join(SHEETS)))
    with languages.english():  # as the rows will be
        more_sheets = _stage_sheets(tournament, viewer) if (what, kind) == ("standings", "xlsx") else None
        header, rows = SHEETS[what](tournament, viewer)
    with read_snapshot():  # The rows are read as they are written.
        return spreadsheets.download(f"{tournament} {what}", kind, header, rows, more_sheets)


def _stage_sheets(tournament: Tournament, viewer: User | None) -> dict[str, Iterator[Record]]:
    """A sheet for each stage or group, unless the overall table is the only one."""
    stages = _begun(tournament)
    if len(stages) == 1 and stages[0].groups == 1:
        return {}
    kept = kept_standings.of(tournament, viewer)
    return {
        f"Stage {stage.number}" + (f", group {group}" if stage.groups > 1 else ""): _ranked(
            tournament, kept, kept_standings.Ranking(kept_standings.Order(tuple(lines)))
        )[1]
        for stage in stages
        for group, lines in groupby(kept.order(stage.number).lines, lambda line: line.group)
    }


def _begun(tournament: Tournament) -> list[Stage]:
    return [stage for stage in tournament.stages.all() if stage.field]


def _standings(tournament: Tournament, viewer: User | None) -> Sheet:
    kept = kept_standings.of(tournament, viewer)
    return _ranked(tournament, kept, kept.ranked())


def _stages(tournament: Tournament, viewer: User | None) -> Sheet:
    kept = kept_standings.of(tournament, viewer)
    return _ranked(tournament, kept, chain(*(kept.ranked(stage.number) for stage in _begun(tournament))))


def _ranked(
    tournament: Tournament, kept: kept_standings.Standings, ranked: Iterable[reading.Ranked]
) -> Sheet:
    """The tie-breaks that count come first, in the organiser's order."""
    tie_breaks = list(dict.fromkeys([*tournament.tie_breaks, *TIE_BREAKS]))
    figures = {"points": "Points"} | {name: TIE_BREAKS[name].label for name in tie_breaks}
    figures |= {"penalty": "Penalty", "played": "Played", "stage": "Stage", "group": "Group"}
    # Later columns come last, and only where they are used.
    has_away, has_clubs = Away.objects.filter(entry__tournament=tournament).exists(), _has_clubs(tournament)
    for_away = FOR_AWAY[tournament.away_points](tuple(tournament.place_points))
    told = zip(kept.let_stand, kept.let_stand_in_words(), strict=True)
    notes = {entry: text for (__, table), text in told for entry in (*table.stayed, *table.kept_out)}
    rows: Iterator[Record] = (
        [
            standing.rank,
            *_who(tournament, entry, entry),
            *itemgetter(*figures)(standing.as_dict()),
            entry.get_status_display(),
            *([notes.get(standing.entry)] if notes else []),
            *([standing.away, float(standing.away * for_away)] if has_away else []),
            *[entry.club] * has_clubs,
        ]
        for standing, entry in ranked
    )
    later = ["Note"] * bool(notes) + ["Rounds away", "Points while away"] * has_away + ["Club"] * has_clubs
    return ["Rank", *_who_headings(tournament), *figures.values(), "Status", *later], rows


def _has_clubs(tournament: Tournament) -> bool:
    return tournament.entries.exclude(club="").exists()


def _seatings(tournament: Tournament, viewer: User | None) -> Sheet:
    zone, has_clubs = tournament.league.zone, _has_clubs(tournament)

    def row(side: Side) -> Record:
        starts_at = side.table.starts_at
        who = _who(tournament, side.entry, side)
        return [
            *_where(side.table),
            side.position + 1,
            *who,
            starts_at and starts_at.astimezone(zone),
            *[side.entry.club] * has_clubs,
        ]

    rows = map(row, _sides(tournament).iterator(BATCH))
    return [*WHERE, "Seat", *_who_headings(tournament), f"Starts ({zone})", *["Club"] * has_clubs], rows


def _results(tournament: Tournament, viewer: User | None) -> Sheet:
    rows: Iterator[Record] = (
        [
            *_where(side.table),
            None if side.absent else side.place,
            *_who(tournament, side.entry, side),
            side.score,
            side.tricks,
            side.table.get_source_display(),
            "Excused" if side.excused else "Absent" if side.absent else None,
        ]
        for side in _sides(tournament).filter(table__status=Table.Status.FINISHED).iterator(BATCH)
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


SHEETS: dict[str, Callable[[Tournament, User | None], Sheet]] = {
    "standings": _standings,
    "stages": _stages,
    "seatings": _seatings,
    "results": _results,
}
