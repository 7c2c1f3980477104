"""A cell's text, without what spreadsheets and web pages add to it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from tournaments.roster.values import MAX_COLUMNS, Line

# Soft hyphens, zero-width spaces, direction marks and stray byte order marks. Joiners are spelling, and stay.
UNSEEN = re.compile(
    "[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\x00-\x08\x0e-\x1b\x7f-\x84]"
)
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# An export puts an apostrophe before what could be a formula. The one in 't Hooft is part of the name.
FORMULA_GUARD = re.compile(r"^' ?(?=[=+\-@])")
QUOTED_AS_FORMULA = re.compile(r'^="([^"]*)"$')


def lines_of(rows: Iterable[Sequence[str]]) -> Iterator[Line]:
    for number, row in enumerate(rows, start=1):
        if any(row) and any(cells := [cell and clean(cell) for cell in row[:MAX_COLUMNS]]):
            yield Line(number, cells)


def clean(cell: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(UNSEEN.sub("", COLOUR_CODE.sub("", cell)).split()))
    return FORMULA_GUARD.sub("", QUOTED_AS_FORMULA.sub(r"\1", text))


def column_letter(index: int) -> str:
    before, last = divmod(index, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
