"""The checks of those settings that need more than limits. Each returns the value as it is stored."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tournaments.formats import schedule
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.models.season import Division

if TYPE_CHECKING:
    from tournaments.models.tournament import Tournament

# A clock by default, so that a player who walks away cannot stall the tournament.
DEFAULT_TURN_SECONDS = 60


def rules(tournament: "Tournament", given: Mapping[str, Any]) -> dict[str, Any]:
    """The engine judges them, once the sizes of the tables are known."""
    return {"turn_seconds": DEFAULT_TURN_SECONDS, **given}


def division(tournament: "Tournament", given: Division | None) -> Division | None:
    if given and given.season.league_id != tournament.league_id:
        raise ValidationError(_("That division is not in this league."))
    if given != tournament.division:
        for affected in filter(None, (given, tournament.division)):
            if affected.season.closed_at:
                raise ValidationError(
                    _("{season} has ended, and its table is final.").format(season=affected.season)
                )
    return given


def local_time(tournament: "Tournament", given: datetime | None) -> datetime | None:
    try:
        return given and schedule.moment(given, tournament.league.zone)
    except schedule.UnclearTime as unclear:
        raise ValidationError(str(unclear)) from None


def place_points(tournament: "Tournament", given: Sequence[object]) -> list[str]:
    try:
        points = [Decimal(str(value)) for value in given]
        readable = all(abs(value) <= 10_000 and value == round(value, 2) for value in points)
    except InvalidOperation:
        readable = False
    if not readable or not 2 <= len(points) <= 6:
        raise ValidationError(_("Give 2 to 6 numbers, up to 10000 and with two decimals at most."))
    if points != sorted(points, reverse=True) or points[0] == points[-1]:
        raise ValidationError(
            _("Start with first place, and let the points fall from there, as in 3, 2, 1, 0.")
        )
    return [f"{value.normalize():f}" for value in points]


def tie_breaks(tournament: "Tournament", given: Sequence[str]) -> list[str]:
    if not set(given) <= set(TIE_BREAKS) or len(set(given)) < len(given):
        raise ValidationError(
            _("Choose from {names}, each once at most.").format(names=", ".join(TIE_BREAKS))
        )
    return list(given)
