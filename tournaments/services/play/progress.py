"""Carries a tournament forward. Each step locks and does only what is due, so it is safe to repeat."""

import time
from enum import Enum, auto
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from games.models import Game
from tongist.core.background import enqueue
from tongist.core.db.transactions import give_way, sole_worker
from tournaments.log import lines
from tournaments.models import Table, TableGame, Tournament
from tournaments.models.base import InStage
from tournaments.services.base import journal, steps
from tournaments.services.base.locking import locked
from tournaments.services.play import (
    ahead,
    deadlines,
    dispute_windows,
    draft_upkeep,
    matches,
    no_shows,
    pausing,
    reseating,
    seating,
    table_queue,
)
from tournaments.services.play.seating import UNFINISHED


class Left(Enum):
    """What a step has left to do."""

    TABLES = auto()
    SEATING = auto()
    AHEAD = auto()


def advance(tournament_id: UUID | str, ended_game: str | None = None, wait: bool = True) -> None:
    """Does all that is due. Without `wait`, a big seating is left to the sweep while another is at work."""
    looked_at = None
    while True:
        with locked(tournament_id) as tournament:
            left = _step(tournament, ended_game, looked_at)
        if left is Left.AHEAD:
            looked_at = _go_ahead_without_the_lock(tournament)
        elif left is Left.SEATING and not _seat_without_the_lock(tournament):
            if not wait:
                return
            time.sleep(0.1)
        if left is None:
            return
        ended_game = None
        give_way()


def on_game_ended(game: Game, **kwargs: Any) -> None:
    if game.host is not None:
        enqueue("tournaments.advance", str(game.host), str(game.id))


def is_recorded(game_id: UUID | str) -> bool:
    """Whoever gave the game's table its result also did all that followed, or left it to the sweep."""
    settled = Q(table__status=Table.Status.FINISHED) | Q(cause=TableGame.Cause.ENDED)
    return TableGame.objects.filter(settled, game__id=game_id).exists()


def sweep() -> None:
    under_way = Tournament.objects.filter(status__in=[Tournament.Status.RUNNING, Tournament.Status.PAUSED])
    if not under_way.exists():  # Merely writing the query below is much of an idle server's work.
        return
    unfinished = Table.objects.filter(tournament=OuterRef("pk"), status__in=UNFINISHED)
    between_rounds = Q(~Exists(unfinished), status=Tournament.Status.RUNNING)
    owed_time = Q(id__in=dispute_windows.owed_time().values("stage__tournament"))
    booked = Q(advance_at__lte=timezone.now(), status=Tournament.Status.RUNNING)
    due = under_way.filter(
        between_rounds | owed_time | booked | Q(id__in=_due_tables().values("tournament_id"))
    )
    ids = set(due.values_list("id", flat=True))
    ids.update(one.id for one in under_way.filter(steps.big()) if pausing.behind(one).exists())
    ids.update(deadlines.with_work_due(under_way))
    for tournament_id in ids:
        enqueue("tournaments.advance", str(tournament_id))


def advance_locked(tournament: Tournament) -> None:
    """The caller holds the lock. During a pause results are recorded, and nothing opens."""
    if _step(tournament):
        steps.leave_the_rest("tournaments.advance", advance, tournament)


def advance_after_a_step(tournament: Tournament) -> None:
    """`advance_locked`, for a caller that has held a big tournament's lock for long enough."""
    if steps.are_taken(tournament):
        steps.leave_the_rest("tournaments.advance", advance, tournament)
    else:
        advance_locked(tournament)


def _step(tournament: Tournament, ended_game: str | None = None, looked_at: object = None) -> Left | None:
    """`looked_at` is the mark at which a big tournament was last found to have nothing to seat ahead."""
    if tournament.cancelling:
        return None
    in_steps = tournament.under_way and steps.are_taken(tournament)
    if in_steps and not ended_game and pausing.follow_for_a_step(tournament):
        return Left.TABLES
    while tournament.under_way:
        waiting = dispute_windows.settle(tournament)
        deadlines.follow(tournament)
        due = _due_tables().filter(tournament=tournament).exclude(waiting)
        table_queue.hold_back(tournament, due)
        if not in_steps:
            matches.step(tournament, due)
        elif _step_some(tournament, due, ended_game):
            return Left.TABLES
        no_shows.enforce(tournament, can_wait=in_steps and ended_game is not None)
        if tournament.status == Tournament.Status.PAUSED:
            break
        if reseating.fill_next_gaps(tournament):
            ended_game = None
            continue
        if not ahead.applies(tournament):
            ahead.look_again(tournament, None)
        elif in_steps:
            if ahead.look_now_or_later(tournament, changed=steps.mark_of(tournament) != looked_at):
                return Left.AHEAD
            break
        elif ahead.carry_out(tournament, ahead.plan(tournament)):
            continue
        if tournament.tables.filter(status__in=UNFINISHED).exists():
            break
        draft_upkeep.remove_deserted_draft(tournament)
        if in_steps:
            return Left.SEATING
        _seat(tournament, seating.plan_next_round(tournament))
    return None


def _step_some(tournament: Tournament, due: InStage[Table], ended_game: str | None) -> bool:
    """True if more may be due. After one game, only tables that have played out since are looked at."""
    if ended_game:
        since = Game.objects.filter(id=ended_game).values("ended_at")
        games = Game.objects.filter(ended_at__gte=since).values("id")[: steps.TABLES]
        lately = list(TableGame.objects.filter(game__in=games).order_by().values_list("table", flat=True))
        if len(lately) < steps.TABLES // 2:  # Or else it is a rush, and a look at them all pays.
            due = due.filter(id__in=lately)
    some = list(due.values_list("id", flat=True)[: steps.TABLES])
    if some:
        matches.step_many(tournament, some)
    return len(some) == steps.TABLES


def _seat_without_the_lock(tournament: Tournament) -> bool:
    """False if another is at such work. One at a time leaves the processor to the moves."""
    with sole_worker("seating") as is_mine:
        if is_mine:
            with steps.prepared(tournament, _plan_if_due) as (tournament, plan):
                if plan:
                    _seat(tournament, plan)
        return is_mine


def _go_ahead_without_the_lock(tournament: Tournament) -> object:
    """Gives the tournament's mark if nothing came of it."""
    with steps.prepared(tournament, _plan_ahead) as (tournament, plan):
        return None if plan and ahead.carry_out(tournament, plan) else steps.mark_of(tournament)


def _plan_ahead(tournament: Tournament) -> ahead.Plan | None:
    return ahead.plan(tournament) if _is_running(tournament) else None


def _is_running(tournament: Tournament) -> bool:
    return tournament.status == Tournament.Status.RUNNING and not tournament.cancelling


def _plan_if_due(tournament: Tournament) -> seating.Plan | None:
    is_due = _is_running(tournament) and seating.is_between_rounds(tournament)
    return seating.plan_next_round(tournament) if is_due else None


def _seat(tournament: Tournament, plan: seating.Plan) -> None:
    if seating.seat_next_round(tournament, plan) is None:
        end(tournament, Tournament.Status.FINISHED)
        journal.record(
            None,
            tournament,
            "finished",
            gettext_noop("The tournament finished"),
            line=lines.TournamentFinished(),
        )


def end(tournament: Tournament, status: str) -> None:
    tournament.status, tournament.ended_at = status, timezone.now()
    tournament.save(update_fields=["status", "ended_at"])


def tables_to_open(tournament: Tournament) -> InStage[Table]:
    return _due_tables().filter(tournament=tournament, status=Table.Status.SEATED)


def _due_tables() -> InStage[Table]:
    """Those whose time to open has come, and those whose latest game has ended."""
    on_time = Q(starts_at=None) | Q(starts_at__lte=timezone.now())
    free = Q(paused=False, held=False, round__published=True, tournament__status=Tournament.Status.RUNNING)
    to_open = on_time & free & deadlines.MAY_OPEN & Q(status=Table.Status.SEATED, queued=False)
    game_open = Exists(TableGame.objects.filter(table=OuterRef("pk"), game__ended_at=None))
    played_out = Q(~game_open, status=Table.Status.PLAYING, tournament__over_the_board=False)
    return Table.objects.filter(to_open | played_out, status__in=UNFINISHED)
