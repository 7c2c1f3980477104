"""How a log's judges refuse a line."""

from collections.abc import Iterable


class Impossible(Exception):
    """No honest server could have written this line. The message is a sentence about it."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Impossible(otherwise)


def require_not(why_not: str) -> None:
    require(not why_not, why_not)


def distinct(values: Iterable[object]) -> bool:
    listed = list(values)
    return len(set(listed)) == len(listed)
