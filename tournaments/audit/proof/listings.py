"""The games that a log lists as over, which are those whose records a proof holds."""

from collections.abc import Iterator
from typing import NamedTuple

from tournaments.formats.dependence import Where
from tournaments.formats.values import EntryId
from tournaments.log import lines
from tournaments.log.state import State


class Listing(NamedTuple):
    where: Where
    entries: tuple[EntryId, ...]  # the proof of each holds all these games, even one that it sat out
    games: tuple[lines.GameHead, ...]


def listings_in(line: lines.Line, before: State) -> Iterator[Listing]:
    match line:
        case lines.TableFinished():
            yield Listing(line.where, before.tables[line.where].entries, line.games)
        case lines.TablesRemoved():
            for removed in line.tables:
                where = Where(line.stage, line.round, removed.group, removed.number)
                yield Listing(where, before.tables[where].entries, removed.games)
        case lines.TournamentAdopted():
            for table in line.tables:
                where = Where(table.stage, table.round, table.slot.group, table.slot.number)
                yield Listing(where, table.entries, table.games)
