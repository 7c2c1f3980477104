"""When rounds start."""

from datetime import datetime, timedelta
from itertools import count

from django.utils import timezone

from tongist.core.problems import Invalid
from tournaments.formats import schedule
from tournaments.models import League, Round, Tournament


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


def opening_time(tournament: Tournament) -> datetime | None:
    """For a round seated now. One whose day has gone by takes the next, or nobody would know to come."""
    earlier = list(Round.objects.filter(stage__tournament=tournament).values_list("starts_at", flat=True))
    if not earlier:
        return tournament.first_round_at
    too_soon = max([timezone.now(), *filter(None, earlier)])
    slots = (round_start(tournament, rounds_before) for rounds_before in count(len(earlier)))
    return after_window(tournament, next(slot for slot in slots if slot is None or slot > too_soon))


def require_not_overtaken(tournament: Tournament) -> None:
    """A late start is ordinary. A first round that is a day or more in the past is a slip."""
    first = tournament.first_round_at
    if first is not None and first < timezone.now() - timedelta(days=1):
        when = in_words(tournament.league, first)
        raise Invalid("first_round_at", f"The first round is set for {when}, which has passed. Change it.")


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
