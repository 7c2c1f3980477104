"""Time zones by name, and the one that the page being drawn is read in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils.translation import gettext as _

from tongist.core.problems import Invalid

_finder: ContextVar[Callable[[], ZoneInfo | None]] = ContextVar("zone_finder", default=lambda: None)


@cache
def _names() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime", "Factory"})}


def choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in _names().values()]


def named(typed: str) -> ZoneInfo | None:
    """However it was typed."""
    name = _names().get(typed.strip().replace(" ", "_").lower())
    return ZoneInfo(name) if name else None


def checked_name(typed: str) -> str:
    if zone := named(typed):
        return zone.key
    raise Invalid("time_zone", _("That is not a time zone. Give one such as Europe/Berlin."))


def of_page() -> ZoneInfo | None:
    """The reader's own, if it is known. Never for mail or the journal, which others read."""
    return _finder.get()()


@contextmanager
def found_by(finder: Callable[[], ZoneInfo | None]) -> Iterator[None]:
    token = _finder.set(finder)
    try:
        yield
    finally:
        _finder.reset(token)
