"""What a roster holds, what can be wrong with it, and its limits."""

from typing import NamedTuple

MAX_BYTES = 5 * 1024 * 1024
MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_UNPACKED_MEGABYTES = 30
TOO_MANY_ROWS = f"A roster may have {MAX_ROWS:,} rows at most."
TOO_MANY_BYTES = f"A roster may be {MAX_BYTES // 2**20} MB at most. Leave out what is not needed."


class Fault(NamedTuple):
    """`row` is the number that a spreadsheet shows. A fault of the whole file has none."""

    detail: str
    row: int | None = None
    column: str = ""

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column else ""
        return f"Row {self.row}{column}: {self.detail}" if self.row else self.detail


class Unreadable(Exception):
    """A fault that stops the reading."""

    def __init__(self, detail: str, row: int | None = None) -> None:
        self.fault = Fault(detail, row)
        super().__init__(str(self.fault))


class TooLarge(Unreadable):
    pass


class Line(NamedTuple):
    """A row of cells that is not empty."""

    row: int
    cells: list[str]


class Person(NamedTuple):
    row: int
    name: str = ""
    email: str = ""
    username: str = ""
    seed: int | None = None
    team: str = ""


class Roster(NamedTuple):
    people: list[Person]  # those whose rows have no fault
    columns: dict[str, str]  # where each field was found, such as "B (E-mail)"
    notes: list[str]  # what was left out
    faults: list[Fault]

    def fault(self, person: Person, field: str, detail: str) -> None:
        self.faults.append(Fault(detail, person.row, self.columns.get(field, field)))
