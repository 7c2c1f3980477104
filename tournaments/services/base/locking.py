import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import UUID

from django.db import connection
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core.db.transactions import give_way, write_transaction
from tongist.core.problems import Problem
from tongist.core.streams.wakeups import wake
from tournaments import access, topics
from tournaments.models import League, Role, Tournament

logger = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 10

Rest = dict[tuple[Callable[[UUID], object], UUID], None]
_rest: ContextVar[Rest | None] = ContextVar("rest", default=None)
_gates: dict[str, tuple[int, threading.Event]] = {}


@contextmanager
def locked(tournament_id: UUID | str) -> Iterator[Tournament]:
    """The tournament, freshly read, for this transaction alone to change. Lock it before any of its games."""
    with _transaction(tournament_id):
        tournament = Tournament.objects.select_for_update(no_key=True).get(id=tournament_id)
        wake(topics.tournament(tournament.id))
        yield tournament


def owns_transaction() -> bool:
    """Whether letting go of the tournament's lock will commit."""
    return _rest.get() is not None


def afterwards(work: Callable[[UUID], object], tournament_id: UUID) -> None:
    """Done once, after the commit. The action stands even if it fails."""
    rest = _rest.get()
    assert rest is not None
    rest[work, tournament_id] = None


@contextmanager
def others_waiting(tournament_id: UUID) -> Iterator[None]:
    """This process's other threads wait to lock the tournament, and hold up no move while they do."""
    gate = _gates[str(tournament_id)] = threading.get_ident(), threading.Event()
    try:
        give_way()  # To those who had just passed.
        yield
    finally:
        _gates.pop(str(tournament_id), None)
        gate[1].set()


@contextmanager
def _transaction(tournament_id: UUID | str) -> Iterator[None]:
    if connection.in_atomic_block:
        with write_transaction():
            yield
        return
    if (gate := _gates.get(str(tournament_id))) and gate[0] != threading.get_ident():
        gate[1].wait(LONGEST_WAIT_SECONDS)
    rest: Rest = {}
    with write_transaction():
        token = _rest.set(rest)
        try:
            yield
        finally:
            _rest.reset(token)
    for work, id_ in rest:
        try:
            give_way()
            work(id_)
        except Exception:
            logger.exception("Could not finish the work on tournament %s, so the sweep will", id_)


@contextmanager
def acting(actor: User, tournament: Tournament, role: Role = Role.ORGANISER) -> Iterator[Tournament]:
    """`locked`, for someone who has `role` in the tournament's league."""
    access.require(actor, tournament.league_id, role)
    with locked(tournament.id) as fresh:
        yield fresh


@contextmanager
def acting_in_league(actor: User, league: League, role: Role = Role.ORGANISER) -> Iterator[League]:
    """Locks a league, which comes before any of its tournaments."""
    with write_transaction():
        fresh = League.objects.select_for_update(no_key=True).get(id=league.id)
        access.require(actor, league.id, role)
        yield fresh


def require_open(tournament: Tournament) -> None:
    require_not_ended(tournament)
    if tournament.status != Tournament.Status.OPEN:
        raise Problem(409, "already_started", _("This tournament has already started."))


def require_under_way(tournament: Tournament) -> None:
    require_not_ended(tournament)
    if not tournament.under_way:
        raise Problem(409, "not_started", _("This tournament has not started yet."))


def require_amendable(tournament: Tournament) -> None:
    """A finished tournament's standings can still be put right, until its season ends."""
    if tournament.status == Tournament.Status.CANCELLED or tournament.cancelling:
        require_not_ended(tournament)
    if tournament.division and tournament.division.season.closed_at:
        raise Problem(
            409,
            "season_closed",
            _("{season} has ended, and its table is final.").format(season=tournament.division.season),
        )


def require_not_ended(tournament: Tournament) -> None:
    if tournament.ended_at is not None:
        is_finished = tournament.status == Tournament.Status.FINISHED
        ended = _("This tournament is finished.") if is_finished else _("This tournament is cancelled.")
        raise Problem(409, "already_ended", ended)
    if tournament.cancelling:
        raise Problem(409, "already_ended", _("This tournament is being cancelled."))
