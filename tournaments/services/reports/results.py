"""Whose word a table's result rests on, and what the result was before."""

import threading
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from cachetools import LRUCache
from django.db.models import Q
from django.utils.translation import gettext_lazy

from tournaments.formats.dependence import Where
from tournaments.log import chain, lines
from tournaments.log.concerns import places_in
from tournaments.models import LogHead, LogLine, Ruling, Table, TableGame
from tournaments.services.base.layout import where


class Mark(StrEnum):
    RULING = "ruling"
    CORRECTED = "corrected"
    OWN_CASE = "own_case"
    REPORTED = "reported"
    UNCONFIRMED = "unconfirmed"

    @property
    def label(self) -> str:
        return str(_LABELS[self])


_LABELS = {
    Mark.RULING: gettext_lazy("Ruled on"),
    Mark.CORRECTED: gettext_lazy("Corrected"),
    Mark.OWN_CASE: gettext_lazy("Decided by an official at this table"),
    Mark.REPORTED: gettext_lazy("Reported by its players"),
    Mark.UNCONFIRMED: gettext_lazy("Reported, and never confirmed"),
}

Marks = dict[Where, tuple[Mark, ...]]


class _Searched(NamedTuple):
    seq: int
    hash: str
    marks: Marks


_searched: LRUCache[UUID, _Searched] = LRUCache(1000)
_lock = threading.Lock()


def marks_of(tables: Iterable[Table]) -> dict[UUID, list[Mark]]:
    """By table. Fetch them `with_stage()`. A dismissed dispute changed nothing, and leaves no mark."""
    places = {table.id: (table.tournament_id, where(table)) for table in tables}
    logged = _logged_marks({tournament for tournament, _ in places.values()})
    marks = {id_: set(logged.get(tournament, {}).get(at, ())) for id_, (tournament, at) in places.items()}
    rulings = Ruling.objects.exclude(kind="dismiss").values("game")
    for id_ in TableGame.objects.filter(table__in=places, game__in=rulings).values_list("table", flat=True):
        marks[id_].add(Mark.RULING)
    return {id_: [mark for mark in Mark if mark in marks[id_]] for id_ in places}


def result_before(table: Table) -> tuple[lines.Finish, ...]:
    """The latest result that differs from the table's present one, in seat order. Empty if there is none."""
    at, found = where(table), []
    in_round = table.tournament.log.filter(text__contains=f'"round":{at.round},')
    finished = Q(type=lines.TableFinished.type, text__contains=f'"number":{at.number},')
    for row in in_round.filter(finished | Q(type=lines.TablesRemoved.type)).values_list("text", "hash"):
        match chain.read_line(*row).line:
            case lines.TableFinished() as line if line.where == at:
                found.append(line.outcomes)
            case lines.TablesRemoved() as line if at in places_in(line):
                found.clear()
    return next((one for one in reversed(found) if one != found[-1] and len(one) == len(found[-1])), ())


def _logged_marks(tournaments: set[UUID]) -> dict[UUID, Marks]:
    """Searching a long log is slow, so a process goes on from the line where it stopped."""
    with _lock:
        known = {id_: _searched[id_] for id_ in tournaments if id_ in _searched}
    # That line may have been rolled back, or lost in a restore.
    stops = LogLine.objects.filter(
        tournament__in=tournaments, seq__in={0, *(it.seq for it in known.values())}
    )
    hashes = set(stops.values_list("hash", flat=True))
    known = {id_: searched for id_, searched in known.items() if searched.hash in hashes}
    found, unsearched = {}, Q(pk__in=[])
    heads = LogHead.objects.filter(tournament__in=tournaments).values_list("tournament", "seq", "hash")
    for id_, seq, hash_ in heads:
        before = known.get(id_, _Searched(0, "", {}))
        found[id_] = _Searched(seq, hash_, dict(before.marks))
        unsearched |= Q(tournament=id_, seq__gt=before.seq, seq__lte=seq)
    marked = Q(text__contains='"corrected":true') | Q(text__contains='"own_case":true')
    marked |= Q(type=lines.TableFinished.type, text__contains='"report":')
    rows = LogLine.objects.filter(unsearched, marked | Q(type=lines.TablesRemoved.type))
    for id_, text, hash_ in rows.order_by("seq").values_list("tournament", "text", "hash"):
        _mark(found[id_].marks, chain.read_line(text, hash_).line)
    with _lock:
        _searched.update(found)
    return {id_: searched.marks for id_, searched in found.items()}


def _mark(marks: Marks, line: lines.Line) -> None:
    if isinstance(line, lines.TablesRemoved):
        for at in places_in(line):
            marks.pop(at, None)
    if isinstance(line, lines.AtTable) and line.own_case:
        marks[line.where] = (*marks.get(line.where, ()), Mark.OWN_CASE)
    if isinstance(line, lines.TableFinished) and line.corrected:
        kept = (mark for mark in marks.get(line.where, ()) if mark not in (Mark.REPORTED, Mark.UNCONFIRMED))
        marks[line.where] = (*kept, Mark.CORRECTED)
    if isinstance(line, lines.TableFinished) and line.report:
        mark = Mark.UNCONFIRMED if line.unconfirmed else Mark.REPORTED
        marks[line.where] = (*marks.get(line.where, ()), mark)
