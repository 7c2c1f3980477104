"""What a league's new time zone means for the times that are set in it."""

from collections.abc import Iterator
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.translation import Phrase, phrase
from tongist.accounts.models import User
from tongist.core import wording
from tongist.core.problems import Invalid
from tournaments.formats import schedule
from tournaments.log import lines
from tournaments.models import League, Round, Table, Tournament
from tournaments.services.base import journal, log, log_parts
from tournaments.services.base.locking import locked
from tournaments.services.base.times import Moment
from tournaments.services.play import start_times
from tournaments.services.play.tables import table_phrase


class Keep(StrEnum):
    MOMENT = "moment"  # Nothing moves, and each time reads differently.
    TIME_OF_DAY = "time_of_day"


class SetTime(NamedTuple):
    tournament: Tournament
    what: Phrase
    at: datetime
    holder: Round | Table | str  # or the name of a setting

    def same_time_of_day(self, old: ZoneInfo, new: ZoneInfo) -> datetime:
        return self.at.astimezone(old).replace(tzinfo=new)


def times_in(league: League) -> list[SetTime]:
    return [time for tournament in league.tournaments.filter(ended_at=None) for time in _times_of(tournament)]


def apply(actor: User, league: League, old: ZoneInfo, keep: Keep) -> None:
    """The caller holds the league's lock, and has saved its new zone."""
    for id_ in list(league.tournaments.filter(ended_at=None).order_by("id").values_list("id", flat=True)):
        with locked(id_) as tournament:
            for time in list(_times_of(tournament)):
                now_at = time.at if keep == Keep.MOMENT else _moved(time, old, league.zone)
                if now_at != time.at:
                    _set(actor, time, now_at)
                if now_at == time.at:
                    template = gettext_noop("With the league's new zone, {} stays at {}, which is {}")
                else:
                    template = gettext_noop("With the league's new zone, {} moved from {} to {}")
                was, now = Moment(time.at, old), Moment(now_at, league.zone)
                journal.record(actor, tournament, "zone_changed", template, time.what, was, now)


def _times_of(tournament: Tournament) -> Iterator[SetTime]:
    """Those still to come, each round before its tables."""
    now, is_open = timezone.now(), tournament.status == Tournament.Status.OPEN
    if is_open and (closes := tournament.check_in_until) and closes > now:
        yield SetTime(tournament, phrase("the close of check-in"), closes, "check_in_until")
    if (first := tournament.first_round_at) and (first > now or tournament.days_between_rounds):
        what = (
            phrase("the start of the schedule")
            if tournament.days_between_rounds
            else phrase("the First round setting")
        )
        yield SetTime(tournament, what, first, "first_round_at")
    for round_ in Round.objects.filter(stage__tournament=tournament).with_stage():
        # The end of a time for disputes was counted, and not read off a clock.
        at = round_.starts_at if round_.starts_at != round_.window_ends_at else None
        if at and at > now and (round_.has_gaps or round_.tables.filter(status=Table.Status.SEATED).exists()):
            yield SetTime(tournament, round_.name_phrase, at, round_)
        for table in start_times.with_own_time(round_).filter(time_set=False):  # Players chose a moment.
            if table.starts_at and table.starts_at > now:
                yield SetTime(tournament, table_phrase(table), table.starts_at, table)


def _moved(time: SetTime, old: ZoneInfo, new: ZoneInfo) -> datetime:
    try:
        moved = schedule.moment(time.same_time_of_day(old, new).replace(tzinfo=None), new)
    except schedule.UnclearTime as unclear:
        raise Invalid(
            "keep",
            _("In {tournament}, {what}: {unclear}").format(
                tournament=time.tournament, what=time.what, unclear=unclear
            ),
        ) from None
    window_ends = time.holder.window_ends_at if isinstance(time.holder, Round) else None
    if moved < max(filter(None, (timezone.now(), window_ends))) < time.at:
        when = wording.when(moved, new)
        raise Invalid(
            "keep",
            _("In {tournament}, {what} would be too soon: {when}. Move it first.").format(
                tournament=time.tournament, what=time.what, when=when
            ),
        )
    return moved


def _set(actor: User, time: SetTime, at: datetime) -> None:
    tournament, why = time.tournament, start_times.Why(actor, cause="zone")
    if isinstance(time.holder, Round):
        start_times.move_round(tournament, time.holder, at, why)
    elif isinstance(time.holder, Table):
        start_times.move_table(tournament, time.holder, at, why)
    else:
        setattr(tournament, time.holder, at)
        tournament.save(update_fields=[time.holder])
        line = lines.SettingsChanged((time.holder,), *log_parts.settings(tournament))
        log.append(tournament, line, by=actor)
