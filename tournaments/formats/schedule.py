"""Times in a league's zone. A schedule follows the clock on the wall, not the hours that pass."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from games.translation import Phrase, gettext_noop, phrase


class UnclearTime(ValueError):
    pass


def moment(time: datetime, zone: ZoneInfo) -> datetime:
    """The moment that `time` names. With no offset of its own, it is read on the zone's wall clock."""
    if not 2000 <= time.year <= 2200:
        raise UnclearTime(phrase("Check the year: {year} is too far from now.", year=time.year))
    if time.tzinfo is not None:
        return time.astimezone(UTC)
    first, second = (time.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    if first != second:
        if first < second:
            trouble = gettext_noop(
                "{clock} on {day} {month} {year} in {zone} happens twice: the clocks go back. "
                "Choose another time."
            )
        else:
            trouble = gettext_noop(
                "{clock} on {day} {month} {year} in {zone} does not exist: the clocks go forward. "
                "Choose another time."
            )
        day = {"day": time.day, "month": Phrase(f"{time:%B}"), "year": time.year}  # Django translates months.
        raise UnclearTime(phrase(trouble, clock=f"{time:%H:%M}", zone=zone.key, **day))
    return first


def wall_time_of_round(first: datetime, days_between: int, rounds_before: int, zone: ZoneInfo) -> datetime:
    return first.astimezone(zone).replace(tzinfo=None) + timedelta(days=days_between * rounds_before)
