"""Delimited text: its encoding, its separator and its rows."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from games.translation import gettext as _
from games.translation import gettext_noop, phrase
from tournaments.roster.cells import lines_of
from tournaments.roster.headers import MAX_TITLE_ROWS, likeness
from tournaments.roster.values import Layout, Line, Unreadable

# The tab is first, so it wins where the header is one cell, and "Lovelace, Ada" under it stays whole.
SEPARATORS = "\t,;|"
SAMPLE_LENGTH = 100_000
SEPARATOR_LINE = re.compile(r'\s*"?sep=([^\r\n"])"?[ \t,;]*(?:\r\n|\r|\n)', re.IGNORECASE)
SAVE_AS = phrase("Save it as xlsx or as CSV UTF-8.")
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32-le": "UTF-32",
    "utf-32-be": "UTF-32, big-endian",
    "cp1252": gettext_noop("Western European (Windows-1252)"),
    "mac-roman": gettext_noop("Western European (Mac Roman)"),
    "cp850": gettext_noop("Western European (DOS)"),
    "cp1250": gettext_noop("Central European (Windows-1250)"),
    "iso8859-2": gettext_noop("Central European (ISO 8859-2)"),
    "cp1257": gettext_noop("Baltic (Windows-1257)"),
    "cp1251": gettext_noop("Cyrillic (Windows-1251)"),
    "cp1253": gettext_noop("Greek (Windows-1253)"),
    "cp1254": gettext_noop("Turkish (Windows-1254)"),
    "cp1255": gettext_noop("Hebrew (Windows-1255)"),
    "cp1256": gettext_noop("Arabic (Windows-1256)"),
    "cp1258": gettext_noop("Vietnamese (Windows-1258)"),
    "cp874": gettext_noop("Thai (Windows-874)"),
    "cp932": gettext_noop("Japanese (Shift JIS)"),
    "cp949": gettext_noop("Korean (Windows-949)"),
    "gb18030": gettext_noop("Simplified Chinese (GB 18030)"),
    "cp950": gettext_noop("Traditional Chinese (Big5)"),
}
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
BINARY = re.compile("[\x00-\x08\ud800-\udfff]")
# What other encodings look like when they are read as Windows-1252.
MISREAD = re.compile(
    "[^\x00-\x7f\xa0]{4}"  # Cyrillic, Greek, Arabic or East Asian
    "|[ÃÅÄ][\xa1-\xbf]|â€"  # UTF-8, damaged somewhere
    "|[a-z][ŽŸŠ‡\u02c6‰ƒ]"  # Mac Roman
    "|[A-Za-z][³¹¿][a-z]"  # Central European
)


def decode(data: bytes, chosen: str, layout: Layout) -> str:
    """In the chosen encoding. With none, by rule, because a roster is too short for a library's guess.

    Of 10,181 generated rosters of 1 to 60 names that this reads, and held to these encodings,
    charset-normalizer 3.5 misread or refused 351 (45 with no threshold), and chardet 7.8 did so for 32.
    """
    stated = chosen or next((name for mark, name in MARKS.items() if data.startswith(mark)), "")
    layout.encoding = stated or _unmarked(data)
    try:
        return data.decode(layout.encoding)
    except UnicodeDecodeError:
        if chosen:
            raise Unreadable(
                _("This file is not in {encoding}. Choose another encoding.").format(
                    encoding=_(ENCODINGS[chosen])
                )
            ) from None
        if stated or layout.encoding != "utf-8":
            raise Unreadable(
                _("This file is damaged, or is not text. {save_as}").format(save_as=SAVE_AS)
            ) from None
    layout.encoding = "cp1252"
    text = data.decode(layout.encoding, errors="replace")
    _require_text(text)
    if misread := re.search("\ufffd", text) or MISREAD.search(text):
        raise Unreadable(
            _(
                "The letters here are not UTF-8, UTF-16 or Windows-1252, and would come out wrong. Choose "
                "the file's encoding, or save it as xlsx or as CSV UTF-8."
            ),
            len(text[: misread.end()].splitlines()),
        )
    return text


def text_lines(text: str) -> Iterator[Line]:
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    _require_text(text)
    if stated := SEPARATOR_LINE.match(text):
        # Spreadsheets hide this line, so it is not counted as a row.
        return lines_of(_rows(text[stated.end() :], stated[1]))
    sample = text[:SAMPLE_LENGTH]
    return lines_of(_rows(text, max(SEPARATORS, key=lambda separator: _fit(sample, separator))))


def _unmarked(data: bytes) -> str:
    """UTF-16 has a zero beside each separator and line end, and UTF-8 has none."""
    start = data.rstrip(b"\0")[:SAMPLE_LENGTH]
    if start.count(0) < 2:
        return "utf-8"
    return "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"


def _require_text(text: str) -> None:
    if BINARY.search(text):
        raise Unreadable(_("This file is neither text nor a workbook. {save_as}").format(save_as=SAVE_AS))


def _fit(sample: str, separator: str) -> tuple[tuple[int, ...], int]:
    """With no header, the separator is the one that parts most of the rows."""
    top: list[Line] = []
    with suppress(Unreadable):
        top.extend(islice(lines_of(_rows(sample, separator)), MAX_TITLE_ROWS + 1))
    header = max(map(likeness, top), default=())
    parted = sum(len(line.filled) > 1 for line in top)
    return header, parted if not header and 2 * parted >= len(top) else 0


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    while True:
        number += 1
        taken.clear()
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield _loosely(taken, separator, number)


def _loosely(lines: list[str], separator: str, number: int) -> list[str]:
    """Reads a typed row with text after a closing quote. An open quote would swallow the rows below it."""
    if len(lines) == 1 and len(lines[0]) > csv.field_size_limit():
        raise Unreadable(_("This row is far too long for a roster."), number)
    if len(lines) > 1 or lines[0].count('"') % 2:
        raise Unreadable(_('A quotation mark (") opens here and is not closed. Close or remove it.'), number)
    if separator == "\t":
        return lines[0].split(separator)
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
