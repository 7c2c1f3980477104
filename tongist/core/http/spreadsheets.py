"""Writes CSV and xlsx files in which text stays text and numbers stay numbers."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import IO

from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from tongist.core.http import downloads
from tongist.core.problems import Problem

# A time is written as its own zone's clock shows it, since spreadsheets know no zones.
Value = str | int | float | Decimal | Fraction | datetime | None

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
DECIMAL_PLACES = 6
MAX_NAME_LENGTH = 100
COLUMN_WIDTH = 18
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
NOT_IN_FILE_NAMES = re.compile(r'[\s<>:"/\\|?*%;]+')


def download(
    name: str,
    kind: str,
    header: Sequence[str],
    rows: Iterable[Sequence[Value]],
    more_sheets: Mapping[str, Iterable[Sequence[Value]]] | None = None,
) -> HttpResponseBase:
    """`name` may be anything that a user typed, and takes `kind`, csv or xlsx, as its extension.

    Only xlsx has room for `more_sheets`, which have the same header.
    """
    if kind not in CONTENT_TYPES:
        raise Problem(404, "not_found", _("The kinds of file are csv and xlsx."))

    def cells(body: Iterable[Sequence[Value]]) -> Iterator[list[Value]]:
        return ([_plain(value) for value in row] for row in chain([header], body))

    sheets = {title: cells(body) for title, body in {"Tongist": rows, **(more_sheets or {})}.items()}
    write = partial(_csv, cells(rows)) if kind == "csv" else partial(_xlsx, sheets, len(header))
    return downloads.download(write, downloads.attachment(f"{_file_name(name)}.{kind}", CONTENT_TYPES[kind]))


def _file_name(name: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in name)
    return NOT_IN_FILE_NAMES.sub("-", printable)[:MAX_NAME_LENGTH].strip("-.") or "export"


def _plain(value: Value) -> Value:
    match value:
        case bool():
            return "yes" if value else "no"
        case str():
            return NOT_IN_XML.sub("", value)
        case float() | Decimal() | Fraction():
            rounded = round(float(value), DECIMAL_PLACES)
            return int(rounded) if rounded.is_integer() else rounded
        case datetime():
            return value.replace(tzinfo=None, microsecond=0)
    return value


def _looks_like_formula(value: Value) -> bool:
    return isinstance(value, str) and FORMULA.match(value) is not None


def _csv(rows: Iterable[list[Value]], file: IO[bytes]) -> None:
    # Without the byte order mark, Excel reads the file in the computer's own code page.
    text = codecs.getwriter("utf-8-sig")(file)
    # Text is always quoted, or a spreadsheet that splits at semicolons could find a formula inside a name.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [f"'{value}" if _looks_like_formula(value) else value for value in row] for row in rows
    )


def _xlsx(sheets: Mapping[str, Iterable[list[Value]]], width: int, file: IO[bytes]) -> None:
    # Slow to import, and most processes never write a workbook.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)

    def cell_for(value: Value, heading: bool) -> object:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        if _looks_like_formula(value):
            cell.quotePrefix = True  # It then stays text when someone edits it, too.
        if heading:
            cell.font = Font(bold=True)
        return cell

    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for column in range(1, width + 1):
            sheet.column_dimensions[get_column_letter(column)].width = COLUMN_WIDTH
        for index, row in enumerate(rows):
            sheet.append([cell_for(value, heading=index == 0) for value in row])
    book.save(file)
