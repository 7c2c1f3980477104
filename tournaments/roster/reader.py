"""From a file's bytes, or pasted text, to the people in it."""

import re
from collections.abc import Iterator
from itertools import islice

from games.translation import gettext as _
from games.translation import gettext_noop, joined, phrase
from tournaments.roster import columns, headers, lists
from tournaments.roster.cells import NOT_COMING, column_letter
from tournaments.roster.columns import NEEDS_HEADER, Places, Source
from tournaments.roster.people import read_people
from tournaments.roster.text import SAVE_AS, decode, text_lines
from tournaments.roster.values import (
    IGNORED,
    MAX_BYTES,
    MAX_ROWS,
    NO_CHOICES,
    PARTNER,
    TOO_MANY_BYTES,
    TOO_MANY_ROWS,
    Choices,
    Fault,
    LeftOut,
    Line,
    Roster,
    TooLarge,
    Unreadable,
)
from tournaments.roster.workbook import SIGNATURES, workbook_lines

OTHER_KINDS = {
    b"%PDF": gettext_noop("This is a PDF."),
    b"{\\rtf": gettext_noop("This is a rich text document."),
    b"\x89PNG": gettext_noop("This is a picture."),
    b"\xff\xd8\xff": gettext_noop("This is a picture."),
    b"\x1f\x8b": gettext_noop("This is a compressed file."),
}
MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)", re.IGNORECASE)
CODE_FENCE = "```"  # Around rows that were copied from a chat.
TOTAL = re.compile(r"((grand |sub)?totals?|summe|gesamt|totaal|totale)( players)?:?( \d+)?", re.IGNORECASE)
MAX_IGNORED_NAMED = 8
SEPARATOR = re.compile("[,;|]")
SEVERAL_COLUMNS = joined(
    [phrase("There seem to be several columns, and none is headed name."), NEEDS_HEADER], " "
)


def read_roster(data: bytes, choices: Choices = NO_CHOICES, teams: bool = False) -> Roster:
    """Raises `Unreadable` for the file as a whole. The faults of single rows are in the result."""
    if len(data) > MAX_BYTES:
        raise TooLarge(TOO_MANY_BYTES)
    roster = Roster()
    try:
        _read(roster, data, choices, teams)
    except Unreadable as error:
        if roster.layout.encoding or roster.layout.columns:
            error.layout = roster.layout
        raise
    return roster


def _read(roster: Roster, data: bytes, choices: Choices, teams: bool) -> None:
    wanted = (line for line in _lines(roster, data, choices) if not line.cells[0].startswith(CODE_FENCE))
    lines = list(islice(wanted, headers.MAX_TITLE_ROWS + MAX_ROWS + 2))
    header = headers.find_header(lines[: headers.MAX_TITLE_ROWS + 1])
    body = lines[lines.index(header) + 1 :] if header else lines
    if len(body) > MAX_ROWS:
        raise TooLarge(TOO_MANY_ROWS)
    if not body:
        raise Unreadable(_("There are no players in this roster."))
    if header:
        for title in lines[: lines.index(header)]:
            text = next(filter(None, title.cells))[: headers.MAX_HEADING_LENGTH]
            roster.notes.append(
                _("Row {row} ({text}) is above the header, and is left out.").format(row=title.row, text=text)
            )
    else:
        body = _below_titles(roster, body, choices, teams)
    # Dropped rows count too, so that dropping one never changes how the others are read.
    sources = columns.sources_of(header, [line for line in body if not header or line.cells != header.cells])
    places = _places(roster, sources, header, body, choices, teams)
    pairs = teams and not columns.has_a_row_each(sources, places)
    # A row with nothing in these is a remark, or a stray cell, beside the table.
    table = {*places.values(), *(source.place for source in sources if source.title)}
    is_plain_list = len(sources) == 1 and not (header or choices.columns)
    cancelled: list[str] = []
    strays: list[str] = []
    for line in body:
        if line.row in choices.drop:
            roster.left_out.append(LeftOut(line.row, line.text, "dropped"))
        elif header and any(line.cells[len(header.cells) :]):
            detail = _(
                "This row has more cells than the header. Put quotes round text that holds the separator."
            )
            roster.faults.append(Fault(detail, line.row, column_letter(len(header.cells))))
        elif header and line.cells == header.cells:
            roster.notes.append(_("Row {row} repeats the header, and is left out.").format(row=line.row))
        elif line is body[-1] and _is_total(line):
            roster.notes.append(_("Row {row} is a total, and is left out.").format(row=line.row))
        elif header and not any(map(line.at, table)):
            strays.append(
                _("Row {row} ({text}) has nothing under a heading, and is left out.").format(
                    row=line.row, text=line.text
                )
            )
        elif (status := _cancellation(line, places)) and line.row not in choices.keep:
            name = " ".join(line.at(places[field]) for field in columns.NAMES if field in places)
            roster.left_out.append(LeftOut(line.row, Line(line.row, [name, status]).text, "cancelled"))
            cancelled.append(
                _("Row {row} is marked {status}, and is left out.").format(row=line.row, status=status)
            )
        elif is_plain_list and SEPARATOR.search(line.at(places["name"])):
            roster.faults.append(Fault(str(SEVERAL_COLUMNS), line.row, roster.columns["name"]))
        else:
            read_people(roster, line, places, pairs)
    roster.note_some(cancelled, _("Other cancelled rows"))
    roster.note_some(roster.unread_clubs, _("Other rows whose club cannot be read"))
    roster.note_some(strays, _("Other rows with nothing under a heading"))


def _lines(roster: Roster, data: bytes, choices: Choices) -> Iterator[Line]:
    for signature, kind in OTHER_KINDS.items():
        if data.startswith(signature):
            raise Unreadable(joined([_(kind), SAVE_AS], " "))
    if MARKUP.match(data):
        raise Unreadable(_("This is a web page or an XML file. {save_as}").format(save_as=SAVE_AS))
    if data.startswith(SIGNATURES):
        return workbook_lines(data, roster.notes)
    return text_lines(decode(data, choices.encoding, roster.layout))


def _below_titles(roster: Roster, lines: list[Line], choices: Choices, teams: bool) -> list[Line]:
    titles = [line for line in lists.titles_above(lines, teams) if line.row not in choices.keep]
    for line in titles:
        roster.left_out.append(LeftOut(line.row, line.text, "title"))
        roster.notes.append(
            _("Row {row} ({text}) looks like a title, and is left out.").format(row=line.row, text=line.text)
        )
    first = lines[0]
    if not titles and lists.first_stands_apart(lines) and first.row not in choices.keep | choices.drop:
        roster.notes.append(
            _("Row {row} ({text}) stands apart. Drop it if it is a title.").format(
                row=first.row, text=first.text
            )
        )
    return lists.without_marks([line for line in lines if line not in titles])


def _places(
    roster: Roster,
    sources: list[Source],
    header: Line | None,
    body: list[Line],
    choices: Choices,
    teams: bool,
) -> Places:
    roster.layout.columns = [source.shown(choices.columns.get(source.letter, "")) for source in sources]
    places = columns.chosen_places(sources, choices.columns)
    wanted = [source for source in sources if choices.columns.get(source.letter) != IGNORED]
    try:
        places |= (columns.by_heading if header else columns.by_values)(wanted, places, teams)
    except Unreadable as error:
        raise Unreadable(error.fault.detail, header.row if header else None) from None
    _describe(roster, sources, places, header)
    for source in sources:
        is_login = source.field == "username" and not source.of_partner and source.is_addresses
        if is_login and choices.columns.get(source.letter) != IGNORED:
            places["known_as"] = source.place
            roster.notes.append(
                _("Column {source} holds e-mail addresses, so it gives no usernames.").format(
                    source=source.label
                )
            )
    if places.keys().isdisjoint({*headers.NAMING, "known_as"}):
        detail = (
            _("No column is read as the players' names. {needs_header}").format(needs_header=NEEDS_HEADER)
            if header
            else SEVERAL_COLUMNS
        )
        raise Unreadable(detail, (header or body[0]).row)
    if not teams and any(field.startswith(PARTNER) for field in places):
        raise Unreadable(_("This is not a team event, so no column can be a partner's."))
    return places


def _describe(roster: Roster, sources: list[Source], places: Places, header: Line | None) -> None:
    fields = {place: field for field, place in places.items()}
    roster.layout.columns = [source.shown(fields.get(source.place, IGNORED)) for source in sources]
    if not header:
        roster.notes.append(
            _("There is no header, so every row is read as a name.")
            if len(sources) == 1
            else _("There is no header, so the columns are read by their values.")
        )
    for source in sources:
        if field := fields.get(source.place):
            roster.columns.setdefault(re.sub("first_|last_", "", field), source.label)
    ignored = [source for source in sources if source.place not in fields]
    if len(ignored) > MAX_IGNORED_NAMED:
        roster.notes.append(
            _("Columns {letters} are ignored.").format(letters=", ".join(source.letter for source in ignored))
        )
    else:
        roster.notes += [_("Column {source} is ignored.").format(source=source.label) for source in ignored]


def _cancellation(line: Line, places: Places) -> str:
    status = line.at(places["status"]) if "status" in places else ""
    return status if status.lower() in NOT_COMING else ""


def _is_total(line: Line) -> bool:
    label, *figures = filter(None, line.cells)
    return bool(TOTAL.fullmatch(label)) and not any(character.isalpha() for character in "".join(figures))
