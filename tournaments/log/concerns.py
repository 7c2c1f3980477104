"""Which lines touch what a form showed. Any other line leaves the form fresh."""

from collections.abc import Collection
from typing import NamedTuple

from tournaments.formats.dependence import Where
from tournaments.formats.values import EntryId
from tournaments.log import lines

_OF_EVERYTHING = (lines.TournamentCancelled, lines.TournamentClosed, lines.ServerRestored)
_LEAVING = (lines.EntryWithdrawn, lines.EntryDisqualified, lines.PlayerSubstituted)


class Concern(NamedTuple):
    kinds: tuple[type[lines.Line], ...] = ()  # every line of these
    round: tuple[int, int] | None = None  # its seating and times, but not its results
    tables: Collection[Where] = ()
    seated: Collection[EntryId] = ()  # who sits at `tables`
    entry: EntryId | None = None
    penalty: str | None = None

    def is_touched_by(self, line: lines.Line) -> bool:
        return (
            isinstance(line, _OF_EVERYTHING + self.kinds)
            or self._in_round(line)
            or self._at_tables(line)
            or self._of_entry(line)
            or (isinstance(line, lines.PenaltyLifted) and line.id == self.penalty)
        )

    def _in_round(self, line: lines.Line) -> bool:
        arranging = lines.RoundSeated | lines.TablesRemoved | lines.Rescheduled | lines.AbsenceExcused
        return isinstance(line, arranging) and (line.stage, line.round) == self.round

    def _at_tables(self, line: lines.Line) -> bool:
        match line:
            case lines.AtTable():
                return line.where in self.tables
            case lines.RoundSeated(swapped=(first, second)):
                return self._has_round(line.stage, line.round) and bool({first, second} & {*self.seated})
            case lines.RoundSeated() | lines.TablesRemoved():
                return any(place in self.tables for place in places_in(line))
            case lines.Rescheduled(group=int(group), number=int(number)):
                return Where(line.stage, line.round, group, number) in self.tables
            case lines.Rescheduled():
                return self._has_round(line.stage, line.round)
        return isinstance(line, _LEAVING) and line.entry in self.seated

    def _has_round(self, stage: int, number: int) -> bool:
        return any((place.stage, place.round) == (stage, number) for place in self.tables)

    def _of_entry(self, line: lines.Line) -> bool:
        if isinstance(line, lines.EntriesJoinedLate):
            return self.entry in line.entries
        return self.entry is not None and getattr(line, "entry", None) == self.entry


def places_in(line: lines.RoundSeated | lines.TablesRemoved) -> list[Where]:
    tables = line.slots if isinstance(line, lines.RoundSeated) else line.tables
    return [Where(line.stage, line.round, table.group, table.number) for table in tables]
