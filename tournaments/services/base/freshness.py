"""Refuses an action if what its form showed has changed since the form was drawn."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from itertools import islice
from typing import NamedTuple

import msgspec
from django.utils.translation import gettext as _

from tongist.core.problems import Problem
from tournaments.log import chain, lines
from tournaments.log.concerns import Concern, places_in
from tournaments.models import LogHead, LogLine, Tournament
from tournaments.services.base.locking import locked

MOST_TOLD = 10


class Seen(NamedTuple):
    """When a form was drawn. A part that is left out is not checked."""

    seq: int | None = None
    digest: str = ""  # of what it showed that no line holds, such as a draft or a name


UNCHECKED = Seen()


class Fact(NamedTuple):
    value: object
    if_changed: str


class Scope(NamedTuple):
    """What a form shows. Both parts are read under the lock, so they are given as functions."""

    tournament: Tournament
    concern: Callable[[], Concern] = Concern
    facts: Callable[[], list[Fact]] = list


class Stale(Problem):
    """`now` is what to send to go ahead all the same. A form about a league has no `tournament`."""

    def __init__(
        self,
        tournament: Tournament | None,
        now: Seen,
        rows: Sequence[LogLine] = (),
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__(409, "stale", _("Nothing was saved, because this has changed since you looked."))
        self.tournament, self.now, self.rows, self.notes = tournament, now, rows, notes


@contextmanager
def unchanged(scope: Scope, seen: Seen) -> Iterator[None]:
    """Do the action inside. It is judged afterwards, so that it first refuses those who may not do it.

    The tournament is locked first, so an action that locks the league must call `require_fresh` itself.
    """
    if seen == UNCHECKED:
        yield
        return
    with locked(scope.tournament.id) as tournament:
        seq, concern, facts = seq_of(tournament), scope.concern(), scope.facts()
        try:
            yield
        except Problem as problem:
            if problem.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.CONFLICT):
                require_fresh(tournament, seen, seq, concern.is_touched_by, facts)
            raise
        is_lost = _results_voided_after(tournament, seq)
        require_fresh(tournament, seen, seq, lambda line: concern.is_touched_by(line) or is_lost(line), facts)


def require_fresh(
    tournament: Tournament,
    seen: Seen,
    seq: int,
    touches: Callable[[lines.Line], bool],
    facts: Sequence[Fact] = (),
) -> None:
    """The caller holds the lock. `seq` and `facts` are as they were before the action."""
    digest = digest_of(facts)
    parts = zip(facts, digest.split("."), seen.digest.split("."), strict=False) if seen.digest else ()
    notes = [fact.if_changed for fact, now, then in parts if now != then]
    rows: list[LogLine] = []
    if seen.seq is not None and seen.seq > seq:
        notes.append(_("The log ends at line {seq}, and has no line {seen}.").format(seq=seq, seen=seen.seq))
    elif seen.seq is not None:
        latest_first = tournament.log.filter(seq__gt=seen.seq, seq__lte=seq).reverse()
        rows = list(islice((row for row in latest_first if touches(_line(row))), MOST_TOLD))[::-1]
    if rows or notes:
        raise Stale(tournament, Seen(seq, digest), rows, notes)


def seq_of(tournament: Tournament) -> int:
    return LogHead.objects.values_list("seq", flat=True).get(tournament=tournament)


def digest_of(facts: Sequence[Fact]) -> str:
    """It has a part for each fact, so that a refusal can say which one changed."""
    return ".".join(hashlib.sha256(msgspec.json.encode(fact.value)).hexdigest()[:16] for fact in facts)


def _results_voided_after(tournament: Tournament, seq: int) -> Callable[[lines.Line], bool]:
    """Another table's result does concern an action that goes on to void it."""
    removals = map(_line, tournament.log.filter(seq__gt=seq, type=lines.TablesRemoved.type))
    voided = {at for line in removals if isinstance(line, lines.TablesRemoved) for at in places_in(line)}
    return lambda line: (
        isinstance(line, lines.TableFinished) and line.source != "bye" and line.where in voided
    )


def _line(row: LogLine) -> lines.Line:
    return chain.read_line(row.text, row.hash).line
