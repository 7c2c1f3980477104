from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from tongist.accounts.models import User
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Problem
from tongist.core.streams.wakeups import wake
from tournaments import access, topics
from tournaments.models import League, Role, Tournament


@contextmanager
def locked(tournament_id: UUID | str) -> Iterator[Tournament]:
    """The tournament, freshly read, for this transaction alone to change. Lock it before any of its games."""
    with write_transaction():
        tournament = Tournament.objects.select_for_update(no_key=True).get(id=tournament_id)
        wake(topics.tournament(tournament.id))
        yield tournament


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
        raise Problem(409, "already_started", "This tournament has already started.")


def require_under_way(tournament: Tournament) -> None:
    require_not_ended(tournament)
    if not tournament.under_way:
        raise Problem(409, "not_started", "This tournament has not started yet.")


def require_amendable(tournament: Tournament) -> None:
    """A finished tournament's standings can still be put right, until its season ends."""
    if tournament.status == Tournament.Status.CANCELLED:
        require_not_ended(tournament)
    if tournament.division and tournament.division.season.closed_at:
        raise Problem(
            409, "season_closed", f"{tournament.division.season} has ended, and its table is final."
        )


def require_not_ended(tournament: Tournament) -> None:
    if tournament.ended_at is not None:
        raise Problem(409, "already_ended", f"This tournament is {tournament.status}.")
