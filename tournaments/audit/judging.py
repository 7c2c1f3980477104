"""Reads a log line by line, and stops at the first that an honest server could not have written.

The games' records, the chain and its signature are left to the caller.
"""

from collections.abc import Iterable
from datetime import datetime

from tournaments.audit.overrides import Override, overrides_in
from tournaments.formats import matches, stages
from tournaments.formats.dependence import Where
from tournaments.formats.registry import FORMATS
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.formats.values import EntryId
from tournaments.log import due, fold, lines
from tournaments.log.chain import Logged
from tournaments.log.state import State, TableState

OPEN, UNDER_WAY = ("open",), ("running", "paused")
NOT_ENDED, AMENDABLE = (*OPEN, *UNDER_WAY), (*OPEN, *UNDER_WAY, "finished")
# A line of any other type may come at any time.
_ONLY_WHILE: dict[type[lines.Line], tuple[str, ...]] = {
    lines.EntriesAdded: NOT_ENDED,
    lines.EntryAdmitted: NOT_ENDED,
    lines.EntryCheckedIn: OPEN,
    lines.SeedSet: OPEN,
    lines.EntryWithdrawn: NOT_ENDED,
    lines.EntryDisqualified: AMENDABLE,
    lines.PlayerSubstituted: NOT_ENDED,
    lines.EntriesJoinedLate: UNDER_WAY,
    lines.TournamentStarted: OPEN,
    lines.StageOpened: (*UNDER_WAY, "finished"),
    lines.RoundSeated: UNDER_WAY,
    lines.PenaltyGiven: AMENDABLE,
    lines.PenaltyLifted: AMENDABLE,
    lines.TournamentPaused: ("running",),
    lines.TournamentResumed: ("paused",),
    lines.TournamentFinished: ("running",),
    lines.TournamentReopened: ("finished",),
    lines.TournamentClosed: UNDER_WAY,
    lines.TournamentCancelled: NOT_ENDED,
}
FIXED_AT_START = ("rules", "seeding", "place_points", "tie_breaks", "over_the_board")


class LogFault(Exception):
    def __init__(self, seq: int, reason: str) -> None:
        super().__init__(f"Line {seq}: {reason}")
        self.seq, self.reason = seq, reason


class _Impossible(Exception):
    pass


class Judge:
    def __init__(self) -> None:
        self.state = State()
        self.overrides: list[Override] = []
        self.seq = 0
        self._at: datetime | None = None
        self._ruled: set[Where] = set()  # the tables whose result a ruling may change
        self._corrected = False  # whether a result has been corrected since a round was last seated

    def read(self, logged: Logged) -> None:
        """Raises a `LogFault`."""
        self.seq += 1
        try:
            _require(logged.seq == self.seq, f"It is missing: line {logged.seq} stands in its place.")
            _require(self._at is None or logged.at >= self._at, "It is dated before the line before it.")
            self._judge(logged.line)
            self.overrides += overrides_in(logged, self.state)
            fold.apply(self.state, logged)
        except _Impossible as impossible:
            raise LogFault(self.seq, str(impossible)) from None
        except (LookupError, ValueError, TypeError, ArithmeticError, AttributeError):
            reason = "It names something that the tournament does not have, or a value that cannot be."
            raise LogFault(self.seq, reason) from None
        self._at = logged.at

    def end(self) -> None:
        """For after the last line. Raises a `LogFault`."""
        if not self.seq:
            raise LogFault(1, "It is missing: there are no lines.")
        finished = self.state.status == "finished" and not self.state.closed_early
        if finished and (why_not := due.why_not_between_rounds(self.state)):
            raise LogFault(self.seq, f"The tournament is said to have finished. {why_not}")

    def _judge(self, line: lines.Line) -> None:
        state = self.state
        opens = isinstance(line, lines.TournamentCreated | lines.TournamentAdopted)
        _require(opens == (self.seq == 1), "A log begins, once, by creating or adopting its tournament.")
        allowed = _ONLY_WHILE.get(type(line), (state.status,))
        _require(state.status in allowed, f"It cannot happen in a tournament that is {state.status}.")
        match line:
            case lines.TournamentCreated() | lines.TournamentAdopted() | lines.SettingsChanged():
                self._settings(line)
            case lines.TournamentStarted():
                self._start(line)
            case lines.StageOpened():
                self._open_stage(line)
            case lines.RoundSeated():
                self._seat(line)
                self._corrected = False
            case lines.TablesRemoved():
                self._remove(line)
            case lines.GameRuled():
                if line.kind != "dismiss":
                    self._ruled.add(line.where)
                    self._corrected = True
            case lines.AtTable():
                self._at_table(line, state.tables[line.where])
            case lines.TournamentFinished():
                _require_not(due.why_not_between_rounds(state))
                following = due.next_round(state)
                _require(not following.seatings, "There was still a round to play.")
                _require(due.skipped_as_due(state, following), "A stage lacks the entries that reached it.")
            case lines.TournamentReopened():
                _require(
                    self._corrected and not state.closed_early, "Only a correction reopens a tournament."
                )
            case lines.TournamentClosed() | lines.TournamentCancelled():
                unfinished = any(table.outcomes is None for table in state.tables.values())
                _require(not unfinished, "A table was left with no result.")
            case _:
                self._entries(line)

    def _settings(
        self, line: lines.TournamentCreated | lines.TournamentAdopted | lines.SettingsChanged
    ) -> None:
        if self.state.status != "open":
            same = all(line.settings[name] == self.state.settings[name] for name in FIXED_AT_START)
            _require(same and line.stages == self.state.stages, "It changes what was fixed at the start.")
        formats = {stage["format"] for stage in line.stages}
        _require(
            bool(formats) and formats <= set(FORMATS), "It has a format that this program does not know."
        )
        known = set(line.settings["tie_breaks"]) <= set(TIE_BREAKS)
        _require(known, "It has a tie-break that this program does not know.")

    def _entries(self, line: lines.Line) -> None:
        state = self.state
        match line:
            case lines.EntriesAdded():
                new = {entrant.id for entrant in line.entries}
                _require(
                    len(new) == len(line.entries) and new.isdisjoint(state.entries),
                    "An entry is added twice.",
                )
            case lines.EntriesJoinedLate():
                taking_part = {entry for group in state.groups[1] for entry in group}
                _require(
                    _distinct(line.entries) and taking_part.isdisjoint(line.entries), "An entry joins twice."
                )
            case lines.PlayerSubstituted():
                _require(
                    line.leaving in state.entries[line.entry].accounts, "Its leaver was not in the entry."
                )
            case lines.PenaltyGiven():
                _require(line.id not in state.penalties, "A penalty is given twice.")

    def _start(self, line: lines.TournamentStarted) -> None:
        state = self.state
        unseeded = [entry for entry in state.entered() if state.entries[entry].seed is None]
        by_rating = unseeded if state.settings["seeding"] == "rating" else []
        _require(
            sorted(line.by_rating) == sorted(by_rating), "Its order by rating is not of the right entries."
        )

    def _open_stage(self, line: lines.StageOpened) -> None:
        state = self.state
        _require(all(stage != line.stage for stage, _ in state.rounds), "This stage has already been seated.")
        right = line.groups == stages.open_stage(state.competition(), line.stage)
        _require(right, "Those who go on to this stage are not the ones that the standings give.")

    def _seat(self, line: lines.RoundSeated) -> None:
        state = self.state
        places = [Where(line.stage, line.round, slot.group, slot.number) for slot in line.slots]
        seated = [entry for table in line.tables for entry in table]
        _require(_distinct(places) and _distinct(seated), "It has a table, or an entry, twice.")
        if line.swapped:
            self._swap(line, line.swapped, places)
        elif not line.by_hand:
            _require_not(due.why_not_due(state, line))
        else:
            is_new = (line.stage, line.round) > max(state.rounds, default=(0, 0))
            _require(is_new, "It seats a round by hand that was already published.")
            begun = any(stage == line.stage for stage, _ in state.rounds)
            _require(line.groups is None or not begun, "It changes the groups of a stage that has begun.")
            groups = list(map(set, state.groups[line.stage] if line.groups is None else line.groups))
            _require(set().union(*groups) <= set(state.seeding), "It seats an entry that does not take part.")
            for where, table in zip(places, line.tables, strict=True):
                _require(set(table) <= groups[where.group - 1], "It seats an entry outside its group.")

    def _swap(self, line: lines.RoundSeated, swapped: tuple[EntryId, EntryId], places: list[Where]) -> None:
        tables = {at: table for at, table in self.state.tables.items() if at[:2] == (line.stage, line.round)}
        other = {swapped[0]: swapped[1], swapped[1]: swapped[0]}
        after = {
            at: tuple(other.get(entry, entry) for entry in table.entries) for at, table in tables.items()
        }
        moved = [at for at, table in tables.items() if after[at] != table.entries]
        _require(
            line.by_hand
            and line.groups is None
            and after == dict(zip(places, line.tables, strict=True))
            and set(other) <= {entry for table in line.tables for entry in table}
            and set(line.excused) == {entry for table in tables.values() for entry in table.excused},
            "It changes more than the two entries that it says were swapped.",
        )
        _require(
            all(tables[at].outcomes is None for at in moved), "It swaps an entry out of a finished table."
        )

    def _remove(self, line: lines.TablesRemoved) -> None:
        state, key = self.state, (line.stage, line.round)
        if line.cause == "reseat":
            _require(key == max(state.rounds), "Only the latest round is seated again.")
        elif line.cause == "correction" and line.tables:
            _require(self._corrected, "It follows a correction, and none was made.")

    def _at_table(self, line: lines.AtTable, table: TableState) -> None:
        state, finished = self.state, table.outcomes is not None
        match line:
            case lines.AbsenceExcused():
                seat = table.entries.index(line.entry)
                came = table.outcomes is not None and not table.outcomes[seat].absent
                _require(not came, "It excuses an entry that came.")
                return
            case lines.TableKept():
                return
            case lines.SidesDropped():
                gone = all(state.entries[entry].status != "entered" for entry in line.entries)
                _require(gone, "It takes an entry from its table that had not left.")
            case lines.TableFinished():
                self._result(line, table)
                if line.typed:
                    self._corrected |= finished
                    return
        _require(not finished or line.where in self._ruled, "It changes a result, and nobody ruled on it.")
        if isinstance(line, lines.TableFinished):
            self._ruled.discard(line.where)

    def _result(self, line: lines.TableFinished, table: TableState) -> None:
        state, size = self.state, len(table.entries)
        fits = len(line.outcomes) == size and all(one.place <= size for one in line.outcomes)
        _require(fits, "It does not give each of the table's entries a possible place.")
        listed = [game.id for game in line.games]
        _require(_distinct(listed) and {game.id for game in table.games} <= set(listed), "It drops a game.")
        counted = [game for game in line.games if not game.void]
        if line.typed:
            typed = line.by is not None and not counted and line.source in ("walkover", "over_the_board")
            _require(typed, "A typed result names who typed it, and counts no game.")
        elif not counted:
            here = [
                e for e in table.entries if state.entries[e].status == "entered" and e not in table.excused
            ]
            _require(len(here) < 2, "Two entries were there, and no game was played.")
            games = state.stages[line.stage - 1]["games_per_table"]
            outcomes, source = matches.table_result(table.entries, [], here, games, dealt=False)
            due_result = tuple(lines.Finish(one.place, absent=one.absent) for one in outcomes), source
            _require(
                (line.outcomes, line.source) == due_result, "It is not the bye or walkover that was due."
            )


def _distinct(values: Iterable[object]) -> bool:
    listed = list(values)
    return len(set(listed)) == len(listed)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise _Impossible(otherwise)


def _require_not(why_not: str) -> None:
    _require(not why_not, why_not)
