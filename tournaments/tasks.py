"""Each task looks again at what is due, so it is safe to run twice or late."""

from celery import shared_task

from tournaments.services import progress


@shared_task(name="tournaments.advance")
def advance(tournament_id: str) -> None:
    progress.advance(tournament_id)


@shared_task(name="tournaments.sweep")
def sweep() -> None:
    progress.sweep()
