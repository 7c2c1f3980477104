"""Goes through a league, or the whole database, one row at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from games.models import Game
from tongist.core.db.transactions import read_snapshot
from tournaments.models import League, Table, TableGame, Tournament
from tournaments.services.audit import database, journal, log, play, ratings

BATCH = 500


class Part(NamedTuple):
    name: str
    rows: QuerySet[Any]
    faults_of: Callable[[Any], Iterator[str]]


class Audit:
    def __init__(self, league: League | None = None) -> None:
        leagues, games = League.objects.all(), Game.objects.all()
        tournaments, tables = Tournament.objects.all(), Table.objects.all()
        self.overall = {_("Triggers"): database.trigger_faults}
        if league is None:
            self.overall |= {
                _("References"): database.reference_faults,
                _("Journal"): journal.numbering_faults,
            }
        else:
            leagues, tournaments = leagues.filter(id=league.id), tournaments.filter(league=league)
            tables = tables.filter(tournament__league=league)
            linked = TableGame.objects.filter(table__tournament__league=league).values("game")
            games = games.filter(Q(host__in=tournaments.values("id")) | Q(id__in=linked))
        self.parts = [
            Part(_("Game"), games, play.game_faults),
            Part(_("Table"), tables, play.table_faults),
            Part(_("Tournament"), tournaments, _tournament_faults),
            Part(_("League"), leagues, _league_faults),
        ]
        self.counts = {part.name: part.rows.count() for part in self.parts}
        self.total = len(self.overall) + sum(self.counts.values())

    def steps(self) -> Iterator[list[str]]:
        """The findings of each of about `total` steps. No transaction is open between them."""
        for name, faults in self.overall.items():
            yield _findings(name, faults)
        for part in self.parts:
            for id_ in _ids(part.rows):
                yield _findings(f"{part.name} {id_}", partial(_row_faults, part, id_))


def _ids(rows: QuerySet[Any]) -> Iterator[Any]:
    ids = rows.order_by("id").values_list("id", flat=True)
    batch = list(ids[:BATCH])
    while batch:
        yield from batch
        batch = list(ids.filter(id__gt=batch[-1])[:BATCH])


def _row_faults(part: Part, id_: Any) -> Iterator[str]:
    # A table that had not opened may have been seated again since it was listed.
    for row in part.rows.model.objects.filter(id=id_):
        yield from part.faults_of(row)


def _tournament_faults(tournament: Tournament) -> Iterator[str]:
    yield from journal.tournament_faults(tournament)
    yield from log.tournament_faults(tournament)


def _league_faults(league: League) -> Iterator[str]:
    yield from journal.league_faults(league)
    yield from ratings.faults(league)


def _findings(subject: str, faults: Callable[[], Iterator[str]]) -> list[str]:
    found: list[str] = []
    with read_snapshot():
        try:
            found.extend(faults())
        except (ObjectDoesNotExist, LookupError, TypeError, ValueError, AttributeError) as error:
            # One damaged row must not hide the rest. The error's own words could hold anything.
            found.append(
                _("it, or a row that it depends on, is missing or unreadable ({name})").format(
                    name=type(error).__name__
                )
            )
    return [f"{subject}: {fault}." for fault in found]
