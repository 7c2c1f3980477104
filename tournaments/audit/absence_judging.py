"""Judges the lines about being away and not coming."""

from collections import Counter

from games.translation import gettext as _
from tournaments.audit.requiring import distinct, require
from tournaments.formats.registry import FORMATS
from tournaments.formats.values import EntryId
from tournaments.log import lines
from tournaments.log.state import State


class AbsenceJudge:
    """It must see every line."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._no_shows: Counter[EntryId] | None = None  # kept while no table changes

    def read(self, line: lines.Line) -> None:
        match line:
            case lines.AwaySet():
                self._away(line)
            case lines.NoShowsWarned():
                count, limit = self._count(line.entry), self.state.settings.get("no_show_limit")
                due = count if limit and count >= limit - 1 else 0
                require(line.no_shows == due, _("It is not the warning that the entry's no-shows call for."))
            case lines.EntryWithdrawn() if line.no_shows:
                warned, limit = (
                    self.state.entries[line.entry].warned,
                    self.state.settings.get("no_show_limit"),
                )
                require(
                    limit is not None and line.no_shows == self._count(line.entry) >= limit,
                    _("It withdraws an entry for no-shows that it does not have."),
                )
                require(0 < warned < line.no_shows, _("It withdraws an entry that had no warning."))
            case _:
                self._no_shows = None

    def _count(self, entry: EntryId) -> int:
        if self._no_shows is None:
            self._no_shows = Counter(
                id_
                for where, table in self.state.tables.items()
                if table.outcomes and not self._is_bracket(where.stage)
                for id_, finish in zip(table.entries, table.outcomes, strict=True)
                if finish.absent and id_ not in table.excused
            )
        return self._no_shows[entry]

    def _is_bracket(self, stage: int) -> bool:
        return FORMATS[self.state.stages[stage - 1]["format"]].is_bracket

    def _away(self, line: lines.AwaySet) -> None:
        state, entry = self.state, self.state.entries[line.entry]
        require(distinct(line.rounds), _("It names a round twice."))
        by_another = line.by is not None and line.by not in entry.accounts
        require(line.for_them == by_another, _("It does not say rightly whose word it is."))
        was = {key for key in entry.away if key[0] == line.stage}
        now = {(line.stage, round_) for round_ in line.rounds}
        if now - was:
            require(line.by is not None and entry.status == "entered", _("Nobody asked for this absence."))
            require(not self._is_bracket(line.stage), _("Nobody can be away from a bracket."))
            total = len(entry.away) - len(was) + len(now)
            require(total <= state.settings.get("away_limit", 0), _("It is away from too many rounds."))
        latest = max(state.rounds, default=(0, 0))
        for key in (key for key in now - was if key <= latest):
            waits = any(
                where[:2] == key and line.entry in table.entries and table.outcomes is None
                for where, table in state.tables.items()
            )
            require(waits, _("It is away from a round in which it has no table to play."))
        for key in (key for key in was - now if key <= latest and line.by is not None):
            played = any(where[:2] == key and table.outcomes for where, table in state.tables.items())
            require(not played, _("It takes back an absence from a round that has been played."))
