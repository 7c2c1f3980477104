"""The rows of an xlsx file."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from tournaments.roster.cells import lines_of
from tournaments.roster.headers import MAX_TITLE_ROWS, find_header
from tournaments.roster.text import SAVE_AS
from tournaments.roster.values import MAX_COLUMNS, Line, TooLarge, Unreadable

MAX_UNPACKED_MEGABYTES = 30
MAX_PARTS = 1000
LAST_ROW = 1_048_576
# Only a program that does not calculate leaves a formula with no result, which would read as an empty cell.
UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def workbook_lines(data: bytes, notes: list[str]) -> Iterator[Line]:
    """Those of the first visible sheet with a header or, failing that, the first that is not empty."""
    from openpyxl import load_workbook  # Slow to import, and most processes never read a workbook.

    try:
        _check_archive(data)
        # openpyxl warns of styles and extensions that it drops, which a roster does not need.
        warnings.filterwarnings("ignore", module="openpyxl")
        with closing(
            load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        ) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            if sheets:
                chosen = max(sheets, key=_promise)
                if len(sheets) > 1:
                    notes.append(f"Only the sheet {chosen.title} is read.")
                yield from lines_of(_rows(chosen))
    except Unreadable:
        raise
    except Exception as error:  # A damaged workbook fails in zipfile, zlib, the XML parser or openpyxl.
        raise Unreadable(f"This file is damaged, or is not an xlsx workbook. {SAVE_AS}") from error


def _promise(sheet: Any) -> tuple[bool, bool]:
    top = list(islice(lines_of(_rows(sheet)), MAX_TITLE_ROWS + 2))
    return find_header(top[:-1]) is not None, bool(top)


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        # For these two methods, zipfile never unpacks more than a part declares.
        if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
            raise zipfile.BadZipFile
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise TooLarge(
                f"This workbook unpacks to more than {MAX_UNPACKED_MEGABYTES} MB or {MAX_PARTS} parts. "
                "Copy just the roster into a new one, or save it as CSV."
            )
        if "mimetype" in archive.namelist():
            raise Unreadable(f"This is an OpenDocument file (.ods). {SAVE_AS}")
        for part in parts:
            with archive.open(part) as file:
                content = file.read(part.file_size)
            # Entities would let a small part grow past the limit while it is parsed.
            if not part.filename.startswith("xl/media/") and b"<!ENTITY" in content.replace(b"\0", b""):
                raise zipfile.BadZipFile
            if formula := UNCALCULATED.search(content):
                raise Unreadable(
                    f"Cell {formula[1].decode()} holds a formula with no result. "
                    "Open the file in a spreadsheet and save it again, or make the cell text."
                )


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
    for number, row in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), start=1):
        if number > LAST_ROW:
            raise TooLarge("This sheet has more rows than a spreadsheet can hold.")
        yield [] if row.count(None) == len(row) else ["" if value is None else _text(value) for value in row]


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
