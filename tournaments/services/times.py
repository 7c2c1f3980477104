"""When rounds start."""

from datetime import datetime, timedelta

from django.utils import timezone

from tongist.core.problems import Invalid
from tournaments.formats import schedule
from tournaments.models import League, Tournament


def moment(league: League, time: datetime, field: str) -> datetime:
    try:
        return schedule.moment(time, league.zone)
    except schedule.UnclearTime as unclear:
        raise Invalid(field, str(unclear)) from None


def in_words(league: League, time: datetime | None) -> str:
    return "now" if time is None else f"{time.astimezone(league.zone):%a %d %b %Y, %H:%M %Z}"


def round_start(tournament: Tournament, rounds_before: int) -> datetime | None:
    if rounds_before == 0 or tournament.first_round_at is None:
        return tournament.first_round_at
    if tournament.days_between_rounds is None:
        return None
    zone = tournament.league.zone
    wall = schedule.wall_time_of_round(
        tournament.first_round_at, tournament.days_between_rounds, rounds_before, zone
    )
    # `check_schedule` has refused unclear times, but a late entry may add a round that it did not foresee.
    return wall.replace(tzinfo=zone)


def opening_time(tournament: Tournament, rounds_before: int) -> datetime | None:
    """For a round seated now: its scheduled start, or the end of the window for disputes if that is later."""
    scheduled = round_start(tournament, rounds_before)
    return after_window(tournament, scheduled) if rounds_before else scheduled


def after_window(tournament: Tournament, scheduled: datetime | None) -> datetime | None:
    if tournament.dispute_window_seconds is None:
        return scheduled
    window_ends = timezone.now() + timedelta(seconds=tournament.dispute_window_seconds)
    return max(scheduled or window_ends, window_ends)


def check_schedule(tournament: Tournament, rounds: int) -> None:
    if tournament.days_between_rounds is not None and tournament.first_round_at is None:
        raise Invalid(
            "first_round_at", "Give the first round's time, from which the days between rounds count."
        )
    for rounds_before in range(1, rounds):
        if start := round_start(tournament, rounds_before):
            try:
                schedule.moment(start.replace(tzinfo=None), tournament.league.zone)
            except schedule.UnclearTime as unclear:
                raise Invalid("first_round_at", f"Round {rounds_before + 1}: {unclear}") from None
