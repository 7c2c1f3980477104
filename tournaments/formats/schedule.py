"""Times in a league's zone. A schedule follows the clock on the wall, not the hours that pass."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo


class UnclearTime(ValueError):
    pass


def moment(time: datetime, zone: ZoneInfo) -> datetime:
    """The moment that `time` names. With no offset of its own, it is read on the zone's wall clock."""
    if not 2000 <= time.year <= 2200:
        raise UnclearTime(f"Check the year: {time.year} is too far from now.")
    if time.tzinfo is not None:
        return time.astimezone(UTC)
    first, second = (time.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    if first != second:
        trouble = (
            "happens twice: the clocks go back" if first < second else "does not exist: the clocks go forward"
        )
        raise UnclearTime(
            f"{time:%H:%M} on {time.day} {time:%B %Y} in {zone.key} {trouble}. Choose another time."
        )
    return first


def wall_time_of_round(first: datetime, days_between: int, rounds_before: int, zone: ZoneInfo) -> datetime:
    return first.astimezone(zone).replace(tzinfo=None) + timedelta(days=days_between * rounds_before)
