"""Ends a tournament before its time. A big one is cancelled in steps, and takes no other action meanwhile."""

import time
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from games.translation import phrase
from tongist.accounts.models import User
from tongist.core.background import enqueue
from tongist.core.db.transactions import give_way, sole_worker
from tongist.core.models import Note
from tournaments.log import lines
from tournaments.models import JournalEntry, Round, Table, TableGame, Tournament
from tournaments.models.base import InStage
from tournaments.services.base import journal, steps
from tournaments.services.base.locking import locked
from tournaments.services.notify import notices
from tournaments.services.play import matches, progress, seating, table_rows

TABLES_TOGETHER = 10


def end(actor: User, tournament: Tournament, status: str) -> None:
    """The caller holds the lock."""
    unfinished = list(_unfinished(tournament))
    matches.set_games_aside(actor, unfinished, TableGame.Cause.ENDED)
    table_rows.discard(tournament, unfinished, "end", actor)
    # A stage in which nothing was decided leaves the order of the one before it.
    decided = tournament.tables.filter(status=Table.Status.FINISHED).exclude(source=Table.Source.BYE)
    undecided = tournament.stages.filter(number__gt=1).exclude(id__in=decided.values("round__stage"))
    table_rows.discard(tournament, tournament.tables.filter(round__stage__in=undecided), "end", actor)
    undecided.update(field=[])
    tournament.tables.filter(round__published=False).delete()
    Round.objects.filter(stage__tournament=tournament, tables=None).delete()
    progress.end(tournament, status)


def cancel(actor: User, tournament: Tournament, aborted: int, reason: str) -> None:
    """The caller holds the lock."""
    if not steps.are_taken(tournament):
        _cancel(actor, tournament, aborted, reason)
        _tell(tournament)
        return
    template = gettext_noop("Began to cancel the tournament. Tables to abort: {}")
    journal.record(actor, tournament, "cancelling", template, aborted, reason=reason)
    tournament.cancelling = True
    tournament.save(update_fields=["cancelling"])
    steps.leave_the_rest("tournaments.finish_cancelling", finish_cancelling, tournament)


def sweep() -> None:
    for id_ in Tournament.objects.filter(cancelling=True).values_list("id", flat=True):
        enqueue("tournaments.finish_cancelling", str(id_))


def finish_cancelling(tournament_id: UUID | str, wait: bool = True) -> None:
    while Tournament.objects.filter(id=tournament_id, cancelling=True).exists():
        with sole_worker("cancelling") as is_mine:
            if is_mine:
                _finish(Tournament.objects.get(id=tournament_id))
        if is_mine or not wait:
            return
        time.sleep(0.1)


def tables_to_stop(tournament: Tournament) -> QuerySet[Table]:
    return _unfinished(tournament).filter(games__void=False).order_by("id").distinct()


def _finish(tournament: Tournament) -> None:
    if not tournament.cancelling:
        return
    order: JournalEntry = tournament.journal.filter(action="cancelling")[0]
    assert order.actor is not None
    while _stop_some(order.actor, tournament):
        give_way()
    with steps.prepared(tournament, lambda one: table_rows.removals(_unfinished(one), "end")) as (
        fresh,
        gone,
    ):
        if fresh.ended_at is None:
            table_rows.remove(fresh, _unfinished(fresh), gone, "end", order.actor)
            _cancel(order.actor, fresh, order.subjects[0][1], order.reason)
    _tell(tournament)  # With no transaction around it, the mail is queued in batches.
    with locked(tournament.id):
        Tournament.objects.filter(id=tournament.id).update(cancelling=False)


def _stop_some(actor: User, tournament: Tournament) -> bool:
    with locked(tournament.id):
        tables = list(tables_to_stop(tournament)[: steps.TABLES])
        for start in steps.for_a_step(range(0, len(tables), TABLES_TOGETHER)):
            matches.set_games_aside(actor, tables[start : start + TABLES_TOGETHER], TableGame.Cause.ENDED)
    return bool(tables)


def _cancel(actor: User, tournament: Tournament, aborted: object, reason: str | Note | None) -> None:
    end(actor, tournament, Tournament.Status.CANCELLED)
    template, line = gettext_noop("Cancelled the tournament. Tables aborted: {}"), lines.TournamentCancelled()
    journal.record(actor, tournament, "cancelled", template, aborted, reason=reason, line=line)


def _tell(tournament: Tournament) -> None:
    body = phrase("{tournament} has been cancelled. Nothing more is played.", tournament=tournament)
    notices.tell_entrants(tournament, phrase("cancelled"), body, key=f"cancelled:{tournament.id}")


def _unfinished(tournament: Tournament) -> InStage[Table]:
    return Table.objects.filter(tournament=tournament, status__in=seating.UNFINISHED)
