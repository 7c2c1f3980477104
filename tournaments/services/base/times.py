"""When rounds start."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from games.translation import Phrase, phrase
from tongist.accounts.models import User
from tongist.core import wording, zones
from tongist.core.problems import Invalid
from tournaments.formats import schedule
from tournaments.models import League, Round, Stage, Tournament

# A form takes a while to fill in, and has no seconds.
JUST_NOW = timedelta(minutes=5)
NOTICE = timedelta(days=1)


class Moment(NamedTuple):
    """A time that is worded when it is read, as a `Phrase` is."""

    at: datetime
    zone: ZoneInfo

    def __str__(self) -> str:
        return wording.when(self.at, self.zone)


def start(league: League, time: datetime | None, field: str) -> datetime | None:
    """A new time for a table to open. One in the past would open it unawares, and forfeit its players."""
    if time is None:
        return None
    try:
        moment, now = schedule.moment(time, league.zone), timezone.now()
    except schedule.UnclearTime as unclear:
        raise Invalid(field, unclear.args[0]) from None
    if moment < now - JUST_NOW:
        raise Invalid(
            field,
            phrase("{time} has passed. Give a later time, or none for now.", time=told(league, moment)),
        )
    return max(moment, now)


def in_words(league: League, time: datetime | None, reader: User | None = None) -> str:
    return str(told(league, time, reader))


def told(league: League, time: datetime | None, reader: User | None = None) -> Moment | Phrase:
    """In the league's zone, unless it is for one `reader`, as mail is, who has their own."""
    return phrase("now") if time is None else Moment(time, (reader and reader.zone) or league.zone)


def on_page(league: League, time: datetime | None) -> str:
    """For whoever reads the page that is being drawn."""
    return _("now") if time is None else wording.when(time, zones.of_page() or league.zone)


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


def due_at(tournament: Tournament, starts_at: datetime | None) -> datetime | None:
    """The deadline of a round that starts then, if players agree on their times."""
    if not tournament.times_are_agreed or starts_at is None or tournament.days_between_rounds is None:
        return None
    zone = tournament.league.zone
    wall = schedule.wall_time_of_round(starts_at, tournament.days_between_rounds, 1, zone)
    return wall.replace(tzinfo=zone).astimezone(UTC)


def leeway(tournament: Tournament) -> timedelta:
    """Half a round, where times are agreed: one that is seated so late still keeps its day."""
    return (
        timedelta(days=tournament.days_between_rounds or 0) / 2
        if tournament.times_are_agreed
        else timedelta()
    )


def set_opening(tournament: Tournament, round_: Round) -> None:
    """For a new round. One whose day has gone by takes the next, or nobody would know to come."""
    earlier = _starts_so_far(tournament)
    if not earlier:
        round_.starts_at = tournament.first_round_at
    elif round_.number > 1 and (fixture := _next_fixture(tournament, round_.stage, earlier)):
        round_.starts_at = fixture  # No seating rests on a result, so no time for disputes puts it off.
    else:
        round_.starts_at = next_day_of_play(tournament, timezone.now() - leeway(tournament), earlier)
        open_window(tournament, round_)


def seated_ahead_at(tournament: Tournament, stage: Stage) -> datetime | None:
    """When a scheduled round robin's next round is seated at the latest, so that its players are told."""
    fixture = _next_fixture(tournament, stage, _starts_so_far(tournament))
    if fixture is None or tournament.days_between_rounds is None:
        return None
    return fixture - min(NOTICE, timedelta(days=tournament.days_between_rounds) / 2)


def next_day_of_play(
    tournament: Tournament, after: datetime, earlier: Sequence[datetime | None] = (None,)
) -> datetime | None:
    """The schedule's first time that follows `after` and the `earlier` rounds. None with no schedule."""
    too_soon = max([after, *filter(None, earlier)])
    planned = (round_start(tournament, rounds_before) for rounds_before in count(len(earlier)))
    slots = (slot and slot.astimezone(UTC) for slot in planned)
    return next(slot for slot in slots if slot is None or slot > too_soon)


def _starts_so_far(tournament: Tournament) -> list[datetime | None]:
    not_dropped = Q(stage__rounds=None) | Q(number__lte=F("stage__rounds"))
    rounds = Round.objects.filter(not_dropped, stage__tournament=tournament)
    return list(rounds.values_list("starts_at", flat=True))


def _next_fixture(
    tournament: Tournament, stage: Stage, earlier: Sequence[datetime | None]
) -> datetime | None:
    """Players know a round robin's days beforehand, so a round keeps its day although it is seated late.

    It does not if that day went by in a pause or under other settings, or if the next has come too.
    """
    days = tournament.days_between_rounds
    if days is None or tournament.draft_rounds or not tournament.overlaps_rounds_in(stage):
        return None
    upsets = tournament.journal.filter(action__in=("resumed", "settings_changed"))
    after = max([timezone.now() - timedelta(days=days), *upsets.values_list("at", flat=True)[:1]])
    return next_day_of_play(tournament, after, earlier)


def coming_openings(
    tournament: Tournament, stage: Stage, earlier: Sequence[datetime | None]
) -> Iterator[datetime | None]:
    """What `set_opening` will give a stage's rounds after the `earlier` ones, if each is seated in time."""
    starts, now = list(earlier), timezone.now()
    coming = next_day_of_play(tournament, max(filter(None, starts), default=now), starts)
    if coming and coming <= now:
        coming = _next_fixture(tournament, stage, starts) or next_day_of_play(
            tournament, now - leeway(tournament), starts
        )
    while True:
        yield coming
        starts.append(None)  # Only their number counts, since none is later than `coming`.
        coming = coming and next_day_of_play(tournament, coming, starts)


def require_not_overtaken(tournament: Tournament) -> None:
    """A late start is ordinary. A first round that is a day or more in the past is a slip."""
    first = tournament.first_round_at
    if first is not None and first < timezone.now() - timedelta(days=1):
        when = told(tournament.league, first)
        raise Invalid(
            "first_round_at",
            phrase("The first round is set for {when}, which has passed. Change it.", when=when),
        )


def open_window(tournament: Tournament, round_: Round) -> None:
    """Starts the time for disputes, and puts the round off until it ends. The caller saves the round."""
    if tournament.dispute_window_seconds is not None:
        now = timezone.now()
        ends = now + timedelta(seconds=tournament.dispute_window_seconds)
        round_.window_since, round_.window_ends_at = now, ends
        round_.starts_at = max(round_.starts_at or ends, ends)


def check_schedule(tournament: Tournament, rounds: int) -> None:
    if tournament.times_are_agreed and tournament.days_between_rounds is None:
        raise Invalid(
            "days_between_rounds",
            phrase("Give the days between rounds, within which players agree on their times."),
        )
    # Players who choose their own times need no notice, so their schedule may count from the start.
    from_the_start = tournament.times_are_agreed and tournament.status == Tournament.Status.OPEN
    if tournament.days_between_rounds and tournament.first_round_at is None and not from_the_start:
        raise Invalid(
            "first_round_at", phrase("Give the first round's time, from which the days between rounds count.")
        )
    for rounds_before in range(1, rounds):
        if planned := round_start(tournament, rounds_before):
            try:
                schedule.moment(planned.replace(tzinfo=None), tournament.league.zone)
            except schedule.UnclearTime as unclear:
                raise Invalid(
                    "first_round_at",
                    phrase("Round {number}: {reason}", number=rounds_before + 1, reason=unclear.args[0]),
                ) from None
