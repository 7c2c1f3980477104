"""The program that `workbook` runs: a workbook on standard input, and its roster's rows as JSON."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, SheetTypeEnum, SheetVisibleEnum, load_workbook

from games.translation import Phrase, joined, phrase
from tournaments.roster import archive
from tournaments.roster.cells import lines_of
from tournaments.roster.headers import MAX_TITLE_ROWS, find_header, has_names
from tournaments.roster.values import (
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_MEGABYTES,
    TOO_MANY_ROWS,
    Line,
    TooLarge,
    Unreadable,
)
from tournaments.roster.workbook import DAMAGED, MAX_SECONDS, TOO_SPREAD_OUT

MAX_MEMORY = 512 * 2**20


def main() -> None:
    _limit_this_process()
    notes: list[Phrase] = []
    try:
        answer: dict[str, object] = {"lines": _read(sys.stdin.buffer.read(), notes)}
        answer["notes"] = [note.stored() for note in notes]
    except Unreadable as error:
        # As a phrase, since only the server knows the reader's language.
        answer = {
            "too_large" if isinstance(error, TooLarge) else "unreadable": joined([error.words]).stored()
        }
    sys.stdout.buffer.write(json.dumps(answer, ensure_ascii=False).encode())


def _limit_this_process() -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_AS: MAX_MEMORY, resource.RLIMIT_CPU: MAX_SECONDS, resource.RLIMIT_CORE: 0}
        for kind, most in limits.items():
            with suppress(ValueError):  # The limit is lower already, or macOS has no such limit.
                resource.setrlimit(kind, (most, most))


def _read(data: bytes, notes: list[Phrase]) -> list[Line]:
    far_rows = archive.FarRows()
    try:
        if data.startswith(archive.SIGNATURE):
            data = archive.repacked(data, far_rows)
        sheet = _chosen(data, notes)
        return far_rows.put_back(_bounded(lines_of(_rows(sheet)))) if sheet else []
    except Unreadable:
        raise
    except BaseException as error:  # A panic in calamine is not an Exception.
        if isinstance(error, MemoryError) or (isinstance(error, CalamineError) and _is_limit(error, data)):
            raise TooLarge(TOO_SPREAD_OUT) from error
        raise Unreadable(DAMAGED) from error


def _is_limit(error: CalamineError, data: bytes) -> bool:
    """Of an ods file past its limit of cells, calamine says only that it does not know the format."""
    is_open_ods = b"opendocument.spreadsheet" in data and b"encryption-data" not in data
    return is_open_ods or "limit exceeded" in str(error)


def _chosen(data: bytes, notes: list[Phrase]) -> CalamineSheet | None:
    """The first visible sheet with a header or, failing that, the first that is not empty."""
    book = load_workbook(io.BytesIO(data))
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    chosen = None
    for sheet in map(book.get_sheet_by_name, names):
        top = list(islice(lines_of(_rows(sheet)), MAX_TITLE_ROWS + 2))
        if (header := find_header(top[:-1])) and has_names(header):
            chosen = sheet
            break
        if top and not chosen:
            chosen = sheet
    if chosen and len(names) > 1:
        notes.append(phrase("Only the sheet {name} is read.", name=chosen.name))
    return chosen


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start and (first := sheet.start[1]) < MAX_COLUMNS:
        # calamine gives the empty rows above the first cell, but not the empty columns before it.
        for row in sheet.iter_rows():
            cells = row[: MAX_COLUMNS - first]
            yield [] if cells.count("") == len(cells) else [""] * first + list(map(_text, cells))


def _text(value: object) -> str:
    if type(value) is date:
        value = datetime.combine(value, time())
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _bounded(lines: Iterator[Line]) -> list[Line]:
    """One long text may stand in every cell, so the file's size does not bound what is passed on."""
    kept: list[Line] = []
    length = 0
    for line in lines:
        # As wide as a sheet, so that a cell with no heading is not taken for a stray separator.
        kept.append(Line(line.row, line.cells + [""] * (MAX_COLUMNS - len(line.cells))))
        length += sum(map(len, line.cells))
        if len(kept) > 2 * MAX_ROWS:  # The reader counts exactly, once it has found the header.
            raise TooLarge(TOO_MANY_ROWS)
        if length > MAX_UNPACKED_MEGABYTES * 2**20:
            raise TooLarge(TOO_SPREAD_OUT)
    return kept


if __name__ == "__main__":
    main()
