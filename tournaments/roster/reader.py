"""From a file's bytes, or pasted text, to the people in it."""

import re
from collections.abc import Iterator
from itertools import islice

from tournaments.roster import headers
from tournaments.roster.cells import column_letter
from tournaments.roster.text import SAVE_AS, decode, text_lines
from tournaments.roster.values import (
    MAX_BYTES,
    MAX_ROWS,
    TOO_MANY_BYTES,
    TOO_MANY_ROWS,
    Fault,
    Line,
    Person,
    Roster,
    TooLarge,
    Unreadable,
)
from tournaments.roster.workbook import SIGNATURES, workbook_lines

OTHER_KINDS = {
    b"%PDF": "a PDF",
    b"{\\rtf": "a rich text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
}
MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)", re.IGNORECASE)
CODE_FENCE = "```"  # Around rows that were copied from a chat.
TOTAL = re.compile(r"((grand |sub)?totals?|summe|gesamt|totaal|totale)( players)?:?( \d+)?", re.IGNORECASE)
MAX_SEED = 1_000_000
# Three digits after a point or comma could be decimals or thousands, so they do not match.
SEED = re.compile(r"['#+]?\s?(\d{1,7})(?:[.,](?:0{0,2}|0{4,})|st|nd|rd|th)?", re.IGNORECASE)
SCIENTIFIC = re.compile(r"\d(\.\d+)?E\+0?\d", re.IGNORECASE)
NOTHING = {"-", "--", "\u2013", "\u2014", "n/a", "na", "none", "null"}
SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)")
WRAPPED_ADDRESS = re.compile(r"(?:[^<>@]*<)?(?:mailto:)?([^<>]*?)>?[,;]?", re.IGNORECASE)
ADDRESS = re.compile(r"\w@[\w-]+\.\w")
MAX_LENGTHS = {"name": 150, "username": 150, "team": 150, "email": 254, "seed": 30}
NEEDS_HEADER = "Put a header above the players, with name and any of email, username, seed and team."


def read_roster(data: bytes) -> Roster:
    """Raises `Unreadable` for the file as a whole. The faults of single rows are in the result."""
    if len(data) > MAX_BYTES:
        raise TooLarge(TOO_MANY_BYTES)
    roster = Roster([], {}, [], [])
    wanted = (line for line in _lines(data, roster.notes) if not line.cells[0].startswith(CODE_FENCE))
    lines = list(islice(wanted, headers.MAX_TITLE_ROWS + MAX_ROWS + 2))
    header = headers.find_header(lines[: headers.MAX_TITLE_ROWS + 1])
    body = lines[lines.index(header) + 1 :] if header else lines
    if len(body) > MAX_ROWS:
        raise TooLarge(TOO_MANY_ROWS)
    if not body:
        raise Unreadable("There are no players in this roster.")
    if header:
        places = _places(header)
        _describe(roster, header, places, lines)
    else:
        places = {"name": _only_column(body)}
        roster.columns["name"] = column_letter(places["name"])
        roster.notes.append("There is no header, so every row is read as a name.")
    for line in body:
        if header and any(line.cells[len(header.cells) :]):
            detail = (
                "This row has more cells than the header. Put quotes round text that holds the separator."
            )
            roster.faults.append(Fault(detail, line.row, column_letter(len(header.cells))))
        elif header and line.cells == header.cells:
            roster.notes.append(f"Row {line.row} repeats the header, and is left out.")
        elif line is body[-1] and _is_total(line):
            roster.notes.append(f"Row {line.row} is a total, and is left out.")
        else:
            _read_person(roster, line, places)
    return roster


def _lines(data: bytes, notes: list[str]) -> Iterator[Line]:
    for signature, kind in OTHER_KINDS.items():
        if data.startswith(signature):
            raise Unreadable(f"This is {kind}. {SAVE_AS}")
    if MARKUP.match(data):
        raise Unreadable(f"This is a web page or an XML file. {SAVE_AS}")
    return workbook_lines(data, notes) if data.startswith(SIGNATURES) else text_lines(decode(data))


def _places(header: Line) -> dict[str, int]:
    places: dict[str, int] = {}
    for index, field in enumerate(headers.fields_of(header.cells)):
        if field in places:
            both = f"{_label(header, places[field])} and {_label(header, index)}"
            raise Unreadable(f"Columns {both} both mean {field}. Remove or rename one.", header.row)
        if field:
            places[field] = index
    # "Player" is the name only where no other column is: beside one, it may as well be a number.
    player = places.pop("player", None)
    parts = [part for part in ("first name", "last name") if part in places]
    if "name" in places and len(parts) == 1:
        # As in "Vorname, Name" and "Name, Surname".
        places["last name" if parts == ["first name"] else "first name"] = places.pop("name")
    elif "name" in places:
        places = {field: index for field, index in places.items() if field not in parts}
    elif player is not None and not parts:
        places["name"] = player
    return places


def _label(header: Line, index: int) -> str:
    heading = header.cells[index][: headers.MAX_HEADING_LENGTH]
    return f"{column_letter(index)} ({heading})" if heading else column_letter(index)


def _describe(roster: Roster, header: Line, places: dict[str, int], lines: list[Line]) -> None:
    for field, index in places.items():
        roster.columns.setdefault("name" if field.endswith(" name") else field, _label(header, index))
    for title in lines[: lines.index(header)]:
        text = next(filter(None, title.cells))[: headers.MAX_HEADING_LENGTH]
        roster.notes.append(f"Row {title.row} ({text}) is above the header, and is left out.")
    used = {
        index for line in lines if line.row >= header.row for index, cell in enumerate(line.cells) if cell
    }
    for index in sorted(used.intersection(range(len(header.cells))).difference(places.values())):
        roster.notes.append(f"Column {_label(header, index)} is ignored.")


def _only_column(lines: list[Line]) -> int:
    """With no header, only a plain list of names is beyond doubt."""
    column = next(index for index, cell in enumerate(lines[0].cells) if cell)
    for line in lines:
        filled = [index for index, cell in enumerate(line.cells) if cell]
        if filled != [column] or re.search("[,;|]", line.cells[column]):
            raise Unreadable(
                f"There seem to be several columns, and none is headed name. {NEEDS_HEADER}", line.row
            )
    return column


def _is_total(line: Line) -> bool:
    label, *figures = filter(None, line.cells)
    return bool(TOTAL.fullmatch(label)) and not any(character.isalpha() for character in "".join(figures))


def _read_person(roster: Roster, line: Line, places: dict[str, int]) -> None:
    given = {field: line.cells[index] for field, index in places.items() if index < len(line.cells)}
    parts = [given.pop(part, "") for part in ("first name", "name", "last name")]
    given = {field: text for field, text in given.items() if field == "team" or text.lower() not in NOTHING}
    given["name"] = " ".join(filter(None, parts))
    faults = {field: detail for field, text in given.items() if (detail := _fault_in(field, text))}
    if not (given["name"] or given.get("username")):
        faults["name"] = "The name is missing. Fill it in, or delete the row."
    for field, detail in faults.items():
        roster.fault(Person(line.row), field, detail)
    if not faults:
        seed = _seed(given.pop("seed", ""))
        if address := WRAPPED_ADDRESS.fullmatch(given.get("email", "")):
            given["email"] = address[1].strip()
        roster.people.append(Person(line.row, seed=seed, **given))


def _fault_in(field: str, text: str) -> str | None:
    if len(text) > MAX_LENGTHS[field]:
        return f"This is too long. Keep it to {MAX_LENGTHS[field]} characters."
    if SPREADSHEET_ERROR.search(text):
        return f"{text} is a spreadsheet's error. Type the value in."
    if "\ufffd" in text:
        return f"A letter of {text} was lost when the file was saved. Type it again."
    if field == "name" and ADDRESS.search(text):
        return "This holds an e-mail address, and names are public. Put addresses in a column headed email."
    if field == "seed" and text and _seed(text) is None:
        return f"{text} is not a seed. Write a whole number from 1 to {MAX_SEED}, in plain digits."
    return None


def _seed(text: str) -> int | None:
    found = SEED.fullmatch(str(float(text)) if SCIENTIFIC.fullmatch(text) else text)
    return int(found[1]) if found and 1 <= int(found[1]) <= MAX_SEED else None
