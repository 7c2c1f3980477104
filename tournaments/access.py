"""Who may see and run a tournament."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import QuerySet

from tongist.accounts.models import User
from tongist.core.problems import Problem
from tournaments.models import Tournament


def run_by(user: User) -> QuerySet[Tournament]:
    return Tournament.objects.all() if user.is_superuser else Tournament.objects.filter(organiser=user)


def require_organiser(user: User, tournament: Tournament) -> None:
    if not run_by(user).filter(id=tournament.id).exists():
        raise Problem(403, "forbidden", "Only this tournament's organiser may do that.")


class TournamentHosts:
    def may_watch(self, user: User | None, host: UUID) -> bool:
        return True

    def staffed_by(self, user: User) -> Iterable[UUID]:
        return run_by(user).values_list("id", flat=True)
