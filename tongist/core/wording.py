"""Times, waits and numbers, as people read them. Every page, mail and message takes them from here."""

import math
from datetime import date, datetime, timedelta, tzinfo
from typing import TYPE_CHECKING, TypeAlias

from django.utils import dateformat, formats
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

if TYPE_CHECKING:
    from django.utils.functional import _StrPromise

Text: TypeAlias = "str | _StrPromise"  # It may be lazy, and so be translated only when it is read.

# Their zones are named after a place. The others, such as EST or Etc/GMT+5, only mislead.
REGIONS = (
    "Africa",
    "America",
    "Antarctica",
    "Arctic",
    "Asia",
    "Atlantic",
    "Australia",
    "Europe",
    "Indian",
    "Pacific",
)


def when(at: datetime, zone: tzinfo, *, seconds: bool = False) -> str:
    """As in "Tue 1 Jan 2030, 20:00 Manila (UTC+8)". Abbreviations are shared: Manila's is PST."""
    local = at.astimezone(zone)
    clock = f"{local:%H:%M:%S}" if seconds else f"{local:%H:%M}"
    offset = _offset(local.utcoffset() or timedelta())
    region, *places = str(zone).replace("_", " ").split("/")
    name = f"{places[-1]} ({offset})" if region in REGIONS else offset
    return f"{day(local)}, {clock} {name}"


def day(local: date) -> str:
    # Translators: a date, in the letters of Django's `date` filter. This one gives "Tue 1 Jan 2030".
    return dateformat.format(local, _("D j M Y"))


def number(value: float, places: int = 0) -> str:
    """With the language's own separators."""
    separators = {
        ord(","): formats.get_format("THOUSAND_SEPARATOR"),
        ord("."): formats.get_format("DECIMAL_SEPARATOR"),
    }
    return f"{value:,.{places}f}".translate(separators)


def wait(seconds: int) -> str:
    """Rounded up, so that whoever waits this long is let in."""
    if seconds < 120:
        return _("{seconds} s").format(seconds=seconds)
    if seconds < 7200:
        count = math.ceil(seconds / 60)
        return ngettext("{count} minute", "{count} minutes", count).format(count=count)
    count = math.ceil(seconds / 3600)
    return ngettext("{count} hour", "{count} hours", count).format(count=count)


def _offset(offset: timedelta) -> str:
    if not offset:
        return "UTC"
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    return f"UTC{'-' if offset < timedelta() else '+'}{hours}" + (f":{minutes:02}" if minutes else "")
