"""What a roster holds, what can be wrong with it, and its limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from games.translation import Phrase, gettext_noop, phrase
from games.translation import gettext as _

MAX_BYTES = 5 * 1024 * 1024
MAX_ROWS = 20_000
LAST_ROW = 10_000_000  # Past any that a file within the limits can number.
MAX_COLUMNS = 100
MAX_SHOWN_LENGTH = 150  # so that any name is shown whole
MAX_NOTES_OF_A_KIND = 30
MAX_UNPACKED_MEGABYTES = 30
TOO_MANY_ROWS = phrase("A roster may have {thousands},000 rows at most.", thousands=MAX_ROWS // 1000)
TOO_MANY_BYTES = phrase(
    "A roster may be {most} MB at most. Leave out what is not needed.", most=MAX_BYTES // 2**20
)

IGNORED = "ignored"
PARTNER = "partner_"
# What a column can be read as.
FIELDS = {
    IGNORED: gettext_noop("Not read"),
    "name": gettext_noop("Name"),
    "first_name": gettext_noop("First name"),
    "last_name": gettext_noop("Last name"),
    "email": gettext_noop("E-mail"),
    "username": gettext_noop("Username"),
    "seed": gettext_noop("Seed"),
    "club": gettext_noop("Club"),
    "status": gettext_noop("Coming or cancelled"),
    "team": gettext_noop("Team"),
    "partner_name": gettext_noop("Partner's name"),
    "partner_first_name": gettext_noop("Partner's first name"),
    "partner_last_name": gettext_noop("Partner's last name"),
    "partner_email": gettext_noop("Partner's e-mail"),
    "partner_username": gettext_noop("Partner's username"),
}


class Choices(NamedTuple):
    """What the organiser says about a roster. It outranks what would be made of it otherwise."""

    encoding: str = ""
    columns: Mapping[str, str] = {}  # a key of `FIELDS`, by the column's letter
    drop: frozenset[int] = frozenset()
    keep: frozenset[int] = frozenset()  # rows that would be left out as titles, or as cancelled


NO_CHOICES = Choices()


class Column(NamedTuple):
    letter: str
    heading: str
    example: str
    read_as: str


@dataclass
class Layout:
    """How a file was read, as far as the reading got."""

    encoding: str = ""  # A workbook has none.
    columns: list[Column] = field(default_factory=list)


class LeftOut(NamedTuple):
    row: int
    text: str
    reason: str  # dropped, title or cancelled


class Fault(NamedTuple):
    """`row` is the number that a spreadsheet shows. A fault of the whole file has none."""

    detail: str
    row: int | None = None
    column: str = ""

    def __str__(self) -> str:
        if not self.row:
            return self.detail
        words = _("Row {row}, column {column}: {detail}") if self.column else _("Row {row}: {detail}")
        return words.format(**self._asdict())


class Unreadable(Exception):
    """A fault that stops the reading. It has a `layout` where other `Choices` could get past it."""

    layout: Layout | None = None

    def __init__(self, detail: str | Phrase, row: int | None = None) -> None:
        self.words = detail
        self.fault = Fault(str(detail), row)
        super().__init__(str(self.fault))


class TooLarge(Unreadable):
    pass


class Line(NamedTuple):
    """A row of cells that is not empty."""

    row: int
    cells: list[str]

    def at(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell]

    @property
    def text(self) -> str:
        return ", ".join(filter(None, self.cells))[:MAX_SHOWN_LENGTH]


class Person(NamedTuple):
    row: int
    name: str = ""
    email: str = ""
    username: str = ""
    seed: int | None = None
    team: str = ""
    is_partner: bool = False  # the second player on the row
    known_as: str = ""  # An address under "Username". It may find an account, but never names a new one.
    club: str = ""


@dataclass
class Roster:
    people: list[Person] = field(default_factory=list)  # those whose rows have no fault
    columns: dict[str, str] = field(default_factory=dict)  # where each field was found, such as "B (E-mail)"
    notes: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    layout: Layout = field(default_factory=Layout)
    unread_clubs: list[str] = field(default_factory=list)  # a note for each such row

    def fault(self, person: Person, field: str, detail: str) -> None:
        column = self.columns.get(field, field)
        if person.is_partner:
            column = self.columns.get(PARTNER + field, column)
        self.faults.append(Fault(detail, person.row, column))

    def note_some(self, notes: list[str], rest: str) -> None:
        """`rest` counts those that would make too long a list."""
        self.notes += notes[:MAX_NOTES_OF_A_KIND]
        if len(notes) > MAX_NOTES_OF_A_KIND:
            self.notes.append(f"{rest}: {len(notes) - MAX_NOTES_OF_A_KIND}.")
