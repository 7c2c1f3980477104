"""Each task looks again at what is due, so it is safe to run twice or late."""

from tongist.core.queueing.tasks import shared_task
from tongist.core.queueing.urgency import Urgency
from tongist.core.retries import backing_off, each_in_turn
from tournaments.services.audit import runs
from tournaments.services.base import keeping
from tournaments.services.disputes import disputes
from tournaments.services.leagues import ratings
from tournaments.services.lifecycle import ending, repeating
from tournaments.services.notify import notices
from tournaments.services.play import matches, progress
from tournaments.services.reporting import unanswered
from tournaments.services.reports import attention_mail, kept_proofs
from tournaments.services.webhooks import courier


@shared_task(name="tournaments.advance", urgency=Urgency.PROMPT, subject=1)
def advance(tournament_id: str, ended_game: str | None = None) -> None:
    # When a round's games end together, one task records many. The others need not queue for the lock.
    if ended_game is None or not progress.is_recorded(ended_game):
        backing_off(progress.advance, tournament_id, ended_game=ended_game, wait=False)
        matches.let_results_gather(tournament_id)  # Meanwhile the copies of this task are merged into one.


@shared_task(name="tournaments.sweep", urgency=Urgency.PROMPT)
def sweep() -> None:
    each_in_turn(
        [
            progress.sweep,
            ending.sweep,
            disputes.sweep,
            unanswered.sweep,
            runs.sweep,
            kept_proofs.sweep,
            keeping.sweep,
            courier.sweep,
        ]
    )


@shared_task(name="tournaments.finish_cancelling", urgency=Urgency.PROMPT)
def finish_cancelling(tournament_id: str) -> None:
    backing_off(ending.finish_cancelling, tournament_id, wait=False)


@shared_task(name="tournaments.lapse_disputes", urgency=Urgency.PROMPT)
def lapse_disputes(tournament_id: str) -> None:
    backing_off(disputes.lapse_overdue, tournament_id)


@shared_task(name="tournaments.let_reports_stand", urgency=Urgency.PROMPT)
def let_reports_stand(tournament_id: str) -> None:
    backing_off(unanswered.let_stand, tournament_id)


@shared_task(name="tournaments.rate", urgency=Urgency.SLOW)
def rate(league_id: str) -> None:
    backing_off(ratings.catch_up_in_steps, league_id)


@shared_task(name="tournaments.sweep_ratings", urgency=Urgency.SLOW)
def sweep_ratings() -> None:
    ratings.sweep()


@shared_task(name="tournaments.sweep_repeats", urgency=Urgency.PROMPT)
def sweep_repeats() -> None:
    repeating.sweep()


@shared_task(name="tournaments.sweep_notices", urgency=Urgency.SLOW)
def sweep_notices() -> None:
    notices.sweep()


@shared_task(name="tournaments.mail_staff", urgency=Urgency.SLOW)
def mail_staff() -> None:
    attention_mail.sweep()


@shared_task(name="tournaments.audit", urgency=Urgency.SLOW)
def audit() -> None:
    runs.work()


@shared_task(name="tournaments.make_proofs", urgency=Urgency.SLOW)
def make_proofs() -> None:
    kept_proofs.work()


@shared_task(name="tournaments.keep", urgency=Urgency.PROMPT)
def keep(tournament_id: str, name: str) -> None:
    keeping.work(tournament_id, name)
