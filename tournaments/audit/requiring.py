"""How a log's judges refuse a line."""

from collections.abc import Collection, Iterable

from games.translation import gettext as _
from tournaments.audit.kinds import status_in_words


class Impossible(Exception):
    """No honest server could have written this line. The message is a sentence about it."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Impossible(otherwise)


def require_status(status: str, allowed: Collection[str]) -> None:
    if status not in allowed:
        raise Impossible(
            _("It cannot happen in a tournament that is {status}.").format(status=status_in_words(status))
        )


def require_not(why_not: str) -> None:
    require(not why_not, why_not)


def distinct(values: Iterable[object]) -> bool:
    listed = list(values)
    return len(set(listed)) == len(listed)
