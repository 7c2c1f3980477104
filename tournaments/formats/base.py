"""What a format is. A new one is a subclass in a file of its own, and a line in `registry.FORMATS`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from tournaments.formats.bracket import Bracket, PlannedTable
from tournaments.formats.table_plan import History, Table
from tournaments.formats.values import Field, Seating, Settings


class TableOutline(NamedTuple):
    """A table as a preview shows it, before anyone is seated."""

    round: int
    size: int
    label: str = ""
    if_needed: bool = False


class Format(ABC):
    """Seats one group of one stage. The rest of the server asks a format about itself, never for its name."""

    name: str  # stored with each stage, so it never changes
    label: str  # in English, and translated where it is shown
    # Which of the stage settings that are declared with `by_format` it takes.
    options: tuple[str, ...] = ()
    # The entries at a table, where the organiser has no choice.
    sides: int | None = None
    # Entries go out, and rank by how far they came before they rank by points.
    is_bracket = False
    # Each round is seated whole from `Field.standing`. So it depends on every earlier result, and late
    # entries can join.
    follows_standings = False
    # Everyone should meet everyone once, so a preview counts the pairs that do not.
    all_play_all = False
    # A result decides whether the last round is played, so a correction can call for it afterwards.
    has_optional_round = False
    # No result bears on who meets whom, so a round can be seated and played while earlier ones go on.
    rounds_overlap = False

    @property
    def is_seated_ahead(self) -> bool:
        """Whether `formats.ahead` can seat any of its tables before all earlier ones have finished."""
        return self.is_bracket or self.rounds_overlap

    @abstractmethod
    def round_count(self, field: Field) -> int:
        """At most this many, for two entries or more."""

    @abstractmethod
    def seat_round(self, field: Field, round_: int) -> list[Seating]:
        """Everyone who plays in the round, and nobody in `field.gone`. Chance comes from `field.draw`."""

    def outline(self, field: Field) -> Iterator[TableOutline]:
        """The tables that would be played if everyone stayed."""
        for round_ in range(1, self.round_count(field) + 1):
            for table in self.seat_round(field, round_):
                yield TableOutline(round_, len(table.entries), table.label)

    def meetings(self, field: Field) -> Iterator[list[Table]]:
        """Where all play all: each round's tables, as indexes of `field.entries`, in any seats."""
        index = {entry: number for number, entry in enumerate(field.entries)}
        for round_ in range(1, self.round_count(field) + 1):
            yield [[index[entry] for entry in table.entries] for table in self.seat_round(field, round_)]

    def schedule(self, field: Field) -> Iterator[list[Table]]:
        """As `meetings`, but in their seats wherever no result bears on those."""
        return self.meetings(field)

    def plan(self, settings: Settings, entrants: int) -> Sequence[PlannedTable]:
        """The tables that lead to one another, in the order of play. Only a bracket has any."""
        return ()

    def bracket(self, field: Field) -> Bracket:
        return Bracket(self.plan(field.settings, len(field.entries)), field)


class BracketFormat(Format):
    """A format whose tables are all laid out before the start. A subclass needs only `lay_out`."""

    is_bracket = True

    @abstractmethod
    def lay_out(self, settings: Settings, entrants: int) -> list[PlannedTable]:
        """Every table, for two entries or more."""

    def plan(self, settings: Settings, entrants: int) -> Sequence[PlannedTable]:
        return _in_order_of_play(self, settings, entrants) if entrants > 1 else ()

    def round_count(self, field: Field) -> int:
        return self.plan(field.settings, len(field.entries))[-1].round

    def seat_round(self, field: Field, round_: int) -> list[Seating]:
        """Where seats are equally fair in several orders, the better place in the bracket goes first."""
        index = {entry: number for number, entry in enumerate(field.entries)}
        seats, seatings = History(field, round_).seats, []
        for table in self.bracket(field).seat(round_):
            order = seats.fairest_order([index[entry] for entry in table.entries])
            seatings.append(replace(table, entries=tuple(field.entries[entry] for entry in order)))
        return seatings

    def outline(self, field: Field) -> Iterator[TableOutline]:
        for table in self.plan(field.settings, len(field.entries)):
            yield TableOutline(table.round, len(table.slots), table.label, table.if_same is not None)


@lru_cache(maxsize=32)
def _in_order_of_play(format_: BracketFormat, settings: Settings, entrants: int) -> tuple[PlannedTable, ...]:
    return tuple(sorted(format_.lay_out(settings, entrants), key=lambda table: table.key))
