"""Checks a zipped workbook (xlsx or ods) against the size limits, and readies it for calamine."""

import io
import re
import zipfile
from xml.dom import minidom

from games.translation import phrase
from tournaments.roster.values import MAX_UNPACKED_MEGABYTES, Line, TooLarge, Unreadable

SIGNATURE = b"PK\x03\x04"
MAX_PARTS = 1000
LAST_NEAR_ROW = 50_000
# Only a program that does not calculate leaves a formula with no result, which would read as an empty cell.
UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)
XLSX_ERROR = re.compile(rb"""(<(?:\w+:)?c\s(?:[^<>]*\s)?t=["'])e(?=["'])""")
ODS_ERROR = re.compile(rb' office:string-value="" calcext:value-type="error"')
LONG_NUMBER_OR_DAY = re.compile(
    rb'(<c r="\w+"(?: s="\d+")?)(?: t="[nd]")?(?= ?><v>(?:\d{16,}|\d{4}-\d\d-\d\d)</v>)'
)
XLSX_TEXT = re.compile(rb"(<(?:\w+:)?t)>")
# From CW on, which is past `MAX_COLUMNS`.
UNREAD_CELL = re.compile(rb'<c r="(?:C[W-Z]|[D-Z][A-Z]|[A-Z]{3})\d+"[^<>]*(?<!/)>(?:[^<]|<(?!/?c\b))*+</c>')
ROW_NUMBER = re.compile(rb"""(<(?:\w+:)?(?:c|row)\s(?:[^<>]*\s)?r=["'][A-Z]*)(\d{5,7})(?=["'])""")
NOT_UTF_8 = re.compile(rb"""\xff\xfe|\xfe\xff|<\?xml[^<>]*encoding=["'](?!utf-8)""", re.IGNORECASE)


class FarRows:
    """calamine lays out every empty row above a stray cell, so the far rows of an xlsx file are moved up."""

    def __init__(self) -> None:
        self.moved_to: dict[int, int] = {}

    def moved_up(self, xml: bytes) -> bytes:
        return ROW_NUMBER.sub(self._renumbered, xml)

    def put_back(self, lines: list[Line]) -> list[Line]:
        came_from = {near: far for far, near in self.moved_to.items()}
        return sorted(Line(came_from.get(row, row), cells) for row, cells in lines)

    def _renumbered(self, found: re.Match[bytes]) -> bytes:
        row = int(found[2])
        if row > LAST_NEAR_ROW:
            row = self.moved_to.setdefault(row, LAST_NEAR_ROW + 1 + len(self.moved_to))
        return b"%b%d" % (found[1], row)


def repacked(data: bytes, far_rows: FarRows) -> bytes:
    """calamine gets only what was unpacked here, so a part cannot be larger than it was said to be."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(result, "w") as copy:
        _check_sizes(archive.infolist())
        for part in archive.infolist():
            with archive.open(part) as file:
                content = file.read(part.file_size)
            if not part.filename.startswith(("xl/media/", "Pictures/")):
                _check_content(content)
                is_xml = part.filename.endswith((".xml", ".rels"))
                copy.writestr(part.filename, far_rows.moved_up(_readied(content)) if is_xml else content)
    return result.getvalue()


def _check_sizes(parts: list[zipfile.ZipInfo]) -> None:
    # For these two methods, zipfile never unpacks more than a part declares.
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise zipfile.BadZipFile
    if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_MEGABYTES * 2**20:
        raise TooLarge(
            phrase(
                "This workbook unpacks to more than {megabytes} MB or {parts} parts. Copy "
                "just the roster into a new one, or save it as CSV.",
                megabytes=MAX_UNPACKED_MEGABYTES,
                parts=MAX_PARTS,
            )
        )


def _check_content(content: bytes) -> None:
    # No spreadsheet declares entities, and they would let a small part grow while it is parsed.
    if b"<!ENTITY" in content.replace(b"\0", b""):
        raise zipfile.BadZipFile
    if formula := UNCALCULATED.search(content):
        raise Unreadable(
            phrase(
                "Cell {cell} holds a formula with no result. Open the file in a spreadsheet and save it "
                "again, or make the cell text.",
                cell=formula[1].decode(),
            )
        )


def _readied(xml: bytes) -> bytes:
    if NOT_UTF_8.match(xml):
        xml = minidom.parseString(xml).toxml("utf-8")
    # calamine reads an error such as #REF! as an empty cell, which would hide it.
    xml = ODS_ERROR.sub(b"", XLSX_ERROR.sub(rb"\1str", xml))
    # It rounds long numbers, and cannot tell a day from its midnight.
    xml = LONG_NUMBER_OR_DAY.sub(rb'\1 t="str"', xml)
    # It would also drop the space between two runs of text, and lay out every column up to a stray cell.
    return UNREAD_CELL.sub(b"", XLSX_TEXT.sub(rb'\1 xml:space="preserve">', xml))
