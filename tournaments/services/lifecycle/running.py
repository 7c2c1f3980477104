"""What an organiser does to a whole tournament: start, pause, resume, close and cancel."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.translation import phrase
from tongist.accounts.models import User
from tongist.core.db import bulk
from tongist.core.problems import Problem
from tournaments import access
from tournaments.formats import stages
from tournaments.formats.preview import StagePreview, preview
from tournaments.log import lines
from tournaments.models import Entry, Rating, Role, Table, Tournament
from tournaments.models.tournament import MAX_ENTRIES
from tournaments.services.base import journal, log, log_parts, reading, scopes, steps, times
from tournaments.services.base.freshness import UNCHECKED, Seen, unchanged
from tournaments.services.base.locking import acting, require_not_ended, require_open, require_under_way
from tournaments.services.entries import entries
from tournaments.services.leagues.ratings import STARTING_VALUE
from tournaments.services.lifecycle import ending
from tournaments.services.play import deadlines, pausing, progress, round_clock, seating


def preview_of(tournament: Tournament, entrants: int | None = None) -> list[StagePreview]:
    """The rounds and tables that this many entries would play: by default, those entered now."""
    count = reading.taking_part(tournament).count() if entrants is None else entrants
    if count < 2:
        raise Problem(409, "too_few_entries", phrase("A tournament needs at least two entries."))
    try:
        return preview([reading.settings_of(tournament, stage) for stage in tournament.stages.all()], count)
    except stages.Unworkable as unworkable:
        raise Problem(409, unworkable.code, unworkable.args[0]) from None


class Start(NamedTuple):
    left_out: list[Entry]
    let_in: list[Entry]
    entered: int
    new_lines: log.NewLines
    draw: int
    first_round_at: datetime | None
    writes: list[bulk.Write]
    first_round: seating.Plan


def start(actor: User, tournament: Tournament, seen: Seen = UNCHECKED) -> Tournament:
    access.require(actor, tournament.league_id, Role.ORGANISER)
    guard = unchanged(scopes.starting(tournament), seen)
    with steps.prepared(tournament, partial(_plan_start, actor), guard) as (tournament, plan):
        plan.new_lines.save()
        journal.record_each(
            actor, tournament, "left_out", gettext_noop("Left out {}, who had not checked in"), plan.left_out
        )
        journal.record_each(None, tournament, "admitted", entries.MOVED_UP, plan.let_in)
        journal.record(
            actor, tournament, "started", gettext_noop("Started the tournament with {} entries"), plan.entered
        )
        for write in plan.writes:
            write()
        tournament.status, tournament.draw = Tournament.Status.RUNNING, plan.draw
        tournament.first_round_at = plan.first_round_at
        tournament.save(update_fields=["status", "draw", "first_round_at"])
        seating.seat_next_round(tournament, plan.first_round)
        progress.advance_after_a_step(tournament)
    return tournament


def _plan_start(actor: User, tournament: Tournament) -> Start:
    """The draw is the hash of the starting line, so the lines are chained before the round is seated."""
    require_open(tournament)
    times.require_not_overtaken(tournament)
    live = list(tournament.entries.filter(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING]))
    left_out, let_in = _after_check_in(tournament, live) if tournament.check_in else ([], [])
    statuses = dict.fromkeys(left_out, Entry.Status.WITHDRAWN) | dict.fromkeys(let_in, Entry.Status.ENTERED)
    entered = [entry for entry in live if statuses.get(entry, entry.status) == Entry.Status.ENTERED]
    if left_out and len(entered) < 2:
        raise Problem(
            409, "too_few_entries", phrase("A tournament needs at least two entries that have checked in.")
        )
    new = log.NewLines(tournament)
    if tournament.times_are_agreed and tournament.first_round_at is None:
        tournament.first_round_at = timezone.now().replace(second=0, microsecond=0)
        new.add(lines.SettingsChanged(("first_round_at",), *log_parts.settings(tournament)), by=actor)
    times.check_schedule(tournament, sum(len(stage.rounds) for stage in preview_of(tournament, len(entered))))
    new.add(*(lines.EntryWithdrawn(str(entry.id)) for entry in left_out), by=actor)
    new.add(*(lines.EntryAdmitted(str(entry.id), entry.checked_in) for entry in let_in))
    new.add(lines.TournamentStarted(_by_rating(tournament, entered)), by=actor)
    started = new.state_after()
    writes = [
        bulk.updating(Entry, ["status"], [(status, entry.id) for entry, status in statuses.items()]),
        bulk.updating(Entry, ["position"], list(enumerate(started.seeding, start=1))),
    ]
    first_round = seating.plan_after(tournament, started.competition(), None)
    return Start(
        left_out, let_in, len(entered), new, started.draw, tournament.first_round_at, writes, first_round
    )


def _after_check_in(tournament: Tournament, live: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Those who have not come, and those of the waiting list who have and now fit."""
    entered = [entry for entry in live if entry.status == Entry.Status.ENTERED]
    unchecked = [entry for entry in entered if not entry.checked_in]
    if unchecked and tournament.check_in_until and not tournament.check_in_has_closed:
        when = times.told(tournament.league, tournament.check_in_until)
        advice = phrase(
            "Check-in is open until {when}, and not all have come. Wait, or change when it closes.", when=when
        )
        raise Problem(409, "check_in_open", advice)
    entries.require_check_ins_answered(tournament)
    places = max(0, (tournament.capacity or MAX_ENTRIES) - len(entered) + len(unchecked))
    waiting = [entry for entry in live if entry.status == Entry.Status.WAITING and entry.checked_in]
    return unchecked, sorted(waiting, key=lambda entry: entry.number)[:places]


def pause(actor: User, tournament: Tournament, reason: str = "") -> Tournament:
    with acting(actor, tournament) as tournament:
        require_under_way(tournament)
        if tournament.status == Tournament.Status.RUNNING:
            _set_status(tournament, Tournament.Status.PAUSED)
            journal.record(
                actor,
                tournament,
                "paused",
                gettext_noop("Paused the tournament"),
                reason=reason,
                line=lines.TournamentPaused(),
            )
            if steps.are_taken(tournament):
                progress.advance_locked(tournament)
            else:
                pausing.follow(tournament, actor)
                deadlines.follow(tournament)
    return tournament


def resume(actor: User, tournament: Tournament, reason: str = "") -> Tournament:
    """A table that was paused on its own stays paused."""
    with acting(actor, tournament) as tournament:
        require_under_way(tournament)
        if tournament.status == Tournament.Status.PAUSED:
            _set_status(tournament, Tournament.Status.RUNNING)
            round_clock.give_back_pause(tournament)
            if not steps.are_taken(tournament):
                pausing.follow(tournament, actor)
            journal.record(
                actor,
                tournament,
                "resumed",
                gettext_noop("Resumed the tournament"),
                reason=reason,
                line=lines.TournamentResumed(),
            )
            progress.advance_locked(tournament)
    return tournament


def close(actor: User, tournament: Tournament, reason: str = "") -> Tournament:
    """Ends the tournament early, with the standings as they are."""
    with acting(actor, tournament) as tournament:
        require_under_way(tournament)
        playing = playing_tables(tournament)
        if tournament.status == Tournament.Status.PAUSED:
            # Rounds open by themselves, so this is the way out between two of them.
            playing = playing.filter(games__void=False, games__game__round__gt=0).distinct()
        if count := playing.count():
            raise Problem(
                409,
                "tables_playing",
                _(
                    "Tables still playing: {count}. Wait for them, type in their results, or cancel. If no "
                    "cards have been dealt, pause the tournament and then close it."
                ).format(count=count),
            )
        ending.end(actor, tournament, Tournament.Status.FINISHED)
        tournament.closed_early = True
        tournament.save(update_fields=["closed_early"])
        journal.record(
            actor,
            tournament,
            "closed",
            gettext_noop("Closed the tournament early"),
            reason=reason,
            line=lines.TournamentClosed(),
        )
    return tournament


def cancel(actor: User, tournament: Tournament, reason: str) -> Tournament:
    """Aborts the games of `playing_tables`. The tournament then counts for no season."""
    journal.require_reason(reason)
    with acting(actor, tournament) as tournament:
        require_not_ended(tournament)
        ending.cancel(actor, tournament, playing_tables(tournament).count(), reason)
    return tournament


def playing_tables(tournament: Tournament) -> QuerySet[Table]:
    return reading.tables_of(tournament).filter(seating.UNDER_WAY)


def _set_status(tournament: Tournament, status: str) -> None:
    tournament.status = status
    tournament.save(update_fields=["status"])


def _by_rating(tournament: Tournament, entered: Iterable[Entry]) -> tuple[str, ...]:
    if tournament.seeding != Tournament.Seeding.RATING:
        return ()
    ratings = dict(Rating.objects.filter(league=tournament.league_id).values_list("player_id", "value"))
    unseeded = [entry for entry in entered if entry.seed is None]
    unseeded.sort(
        key=lambda entry: -sum(ratings.get(account, STARTING_VALUE) for account in entry.account_ids)
    )
    return tuple(str(entry.id) for entry in unseeded)
