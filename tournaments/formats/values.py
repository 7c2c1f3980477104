"""What the formats are told, and what they answer. An entry, a player or a team, is known by its id."""

from msgspec import Struct

EntryId = str
TableKey = tuple[int, int]  # the round and the table's number in it, both from 1


class Settings(Struct, frozen=True):
    """A stage's settings. `sides` counts the entries at a full table."""

    sides: int
    advance_per_table: int = 1


class Outcome(Struct, frozen=True):
    """How one entry did at one table. Places may be shared (1, 2, 2, 4)."""

    entry: EntryId
    place: int
    score: int = 0
    tricks: int = 0
    absent: bool = False


class Result(Struct, frozen=True):
    """A finished table, with its outcomes in seat order. A bye has one outcome."""

    round: int
    number: int
    outcomes: tuple[Outcome, ...]


class Field(Struct, frozen=True):
    """The entries that play each other in a stage, best seed first, and their results so far."""

    settings: Settings
    entries: tuple[EntryId, ...]
    results: tuple[Result, ...] = ()


class Seating(Struct, frozen=True):
    """One table of a round, in seat order. One entry alone has a bye."""

    number: int
    entries: tuple[EntryId, ...]
    label: str = ""
