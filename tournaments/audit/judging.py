"""Reads a log line by line, and stops at the first that an honest server could not have written.

The games' records, the chain and its signature are left to the caller.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from games.engine.rules import MAX_PLAYERS
from games.translation import gettext as _
from tournaments.audit import report_judging
from tournaments.audit.absence_judging import AbsenceJudge
from tournaments.audit.arrangement_judging import judge_arranging
from tournaments.audit.log_settings import FIXED_AT_START, SCHEDULING, check_settings
from tournaments.audit.overrides import Override, overrides_in
from tournaments.audit.requiring import Impossible, distinct, require, require_not, require_status
from tournaments.audit.table_judging import TableJudge
from tournaments.formats import stages
from tournaments.formats.dependence import Where
from tournaments.formats.values import EntryId
from tournaments.log import due, fold, lines, restaging, wishes
from tournaments.log.cases import is_own_case
from tournaments.log.chain import Logged
from tournaments.log.state import State

OPEN, UNDER_WAY = ("open",), ("running", "paused")
NOT_ENDED, AMENDABLE = (*OPEN, *UNDER_WAY), (*OPEN, *UNDER_WAY, "finished")
# A line of any other type may come at any time.
_ONLY_WHILE: dict[type[lines.Line], tuple[str, ...]] = {
    lines.EntriesAdded: NOT_ENDED,
    lines.EntryAdmitted: NOT_ENDED,
    lines.EntryCheckedIn: OPEN,
    lines.SeedSet: OPEN,
    lines.EntryWithdrawn: NOT_ENDED,
    lines.NoShowsWarned: UNDER_WAY,
    lines.AwaySet: AMENDABLE,
    lines.ClubSet: NOT_ENDED,
    lines.ApartSet: NOT_ENDED,
    lines.EntryDisqualified: AMENDABLE,
    lines.EntryReinstated: ("finished",),
    lines.PlayerSubstituted: NOT_ENDED,
    lines.EntriesJoinedLate: UNDER_WAY,
    lines.TournamentStarted: OPEN,
    lines.StageOpened: (*UNDER_WAY, "finished"),
    lines.RoundSeated: UNDER_WAY,
    lines.TablesRemoved: (*UNDER_WAY, "finished"),
    lines.Rescheduled: UNDER_WAY,
    lines.PenaltyGiven: AMENDABLE,
    lines.PenaltyLifted: AMENDABLE,
    lines.TournamentPaused: ("running",),
    lines.TournamentResumed: ("paused",),
    lines.TournamentFinished: ("running",),
    lines.TournamentReopened: ("finished",),
    lines.TournamentClosed: UNDER_WAY,
    lines.TournamentCancelled: NOT_ENDED,
}


class LogFault(Exception):
    def __init__(self, seq: int, reason: str) -> None:
        super().__init__(_("Line {seq}: {reason}").format(seq=seq, reason=reason))
        self.seq, self.reason = seq, reason


class Judge:
    """`also` sees each line that holds, with the state before it, and gives any kinds of override."""

    def __init__(self, also: Callable[[Logged, State], Iterable[str]] = lambda *__: ()) -> None:
        self.state = State()
        self.overrides: list[Override] = []
        self.seq = 0
        self._also = also
        self._last: Logged | None = None
        self._tables = TableJudge(self.state)
        self._absences = AbsenceJudge(self.state)

    def read(self, logged: Logged) -> None:
        """Raises a `LogFault`."""
        self.seq += 1
        with self._faults():
            require(
                logged.seq == self.seq,
                _("It is missing: line {seq} stands in its place.").format(seq=logged.seq),
            )
            require(logged.at.utcoffset() == timedelta(), _("Its time is not in UTC."))
            require(
                self._last is None or logged.at >= self._last.at, _("It is dated before the line before it.")
            )
            report_judging.judge(logged, self.state)
            judge_arranging(logged, self.state)
            self._judge(logged.line)
            marked = logged.line.own_case or not is_own_case(logged.line, self.state)
            require(marked, _("Its author decides their own case, and it does not say so."))
            self.overrides += overrides_in(logged, self.state)
            for kind in (*beyond_seating(logged.line, self.state), *self._also(logged, self.state)):
                self.overrides.append(Override(logged.seq, kind, logged.at, logged.line.by))
            fold.apply(self.state, logged)
        self._last = logged

    def end(self) -> None:
        """For after the last line. Raises a `LogFault`."""
        if not self.seq:
            raise LogFault(1, _("It is missing: there are no lines."))
        state = self.state
        with self._faults():
            require(not self._is_ending(), _("Tables are taken away for an end that never comes."))
            self._require_shortened(None)
            if where := self._tables.ignored_ruling():
                raise Impossible(
                    _("The log ends, and table {number} of round {round} ignores a ruling.").format(
                        number=where.number, round=where.round
                    )
                )
            if state.status == "finished" and not state.closed_early:
                why_not = due.why_not_between_rounds(state)
                require(
                    not why_not,
                    _("The tournament is said to have finished. {why_not}").format(why_not=why_not),
                )
                require(
                    not due.next_round(state).seatings,
                    _("It is said to have finished, with a round to play."),
                )
            elif state.status not in NOT_ENDED:
                self._require_all_finished()

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except Impossible as impossible:
            raise LogFault(self.seq, str(impossible)) from None
        except (LookupError, ValueError, TypeError, ArithmeticError, AttributeError):
            reason = _("It names something that the tournament does not have, or a value that cannot be.")
            raise LogFault(self.seq, reason) from None

    def _judge(self, line: lines.Line) -> None:
        state = self.state
        opens = isinstance(line, lines.TournamentCreated | lines.TournamentAdopted)
        require(opens == (self.seq == 1), _("A log begins, once, by creating or adopting its tournament."))
        require_status(state.status, _ONLY_WHILE.get(type(line), (state.status,)))
        ends = isinstance(line, lines.TournamentClosed | lines.TournamentCancelled) or _is_for_the_end(line)
        require(ends or not self._is_ending(), _("Tables were taken away for an end that does not come."))
        self._require_shortened(line)
        self._absences.read(line)
        match line:
            case lines.TournamentCreated() | lines.TournamentAdopted() | lines.SettingsChanged():
                self._settings(line)
            case lines.TournamentStarted():
                self._start(line)
            case lines.StageOpened():
                self._open_stage(line)
            case lines.RoundSeated():
                self._seat(line)
                self._tables.corrected.clear()
            case lines.TablesRemoved():
                self._tables.remove(line)
            case lines.Rescheduled():
                _judge_time(line, state)
            case lines.AtTable():
                self._tables.read(line)
            case lines.TournamentFinished():
                require_not(due.why_not_between_rounds(state))
                following = due.next_round(state)
                require(not following.seatings, _("There was still a round to play."))
                require(due.skipped_as_due(state, following), _("A stage lacks the entries that reached it."))
            case lines.TournamentReopened():
                corrected = bool(self._tables.corrected) and not state.closed_early
                require(corrected, _("Only a correction reopens a tournament."))
            case lines.TournamentClosed() | lines.TournamentCancelled():
                self._require_all_finished()
            case _:
                self._entries(line)

    def _is_ending(self) -> bool:
        return self._last is not None and _is_for_the_end(self._last.line)

    def _require_shortened(self, following: lines.Line | None) -> None:
        last = self._last and self._last.line
        if isinstance(last, lines.TablesRemoved) and last.cause == "dropped":
            new = following.stages if isinstance(following, lines.SettingsChanged) else self.state.stages
            counts = restaging.rounds_by_group(self.state, last.stage, new[last.stage - 1])
            require(max(counts.values()) < last.round, _("A round is dropped that its stage still has."))

    def _require_all_finished(self) -> None:
        finished = all(table.outcomes is not None for table in self.state.tables.values())
        require(finished, _("A table was left with no result."))

    def _settings(
        self, line: lines.TournamentCreated | lines.TournamentAdopted | lines.SettingsChanged
    ) -> None:
        if self.state.status != "open":
            # A log from before a setting lacks it.
            usual = wishes.DEFAULTS | SCHEDULING
            now, was = usual | line.settings, usual | self.state.settings
            same = all(now.get(name, False) == was.get(name, False) for name in FIXED_AT_START)
            require(same, _("It changes what was fixed at the start."))
        check_settings(line.settings, line.stages)
        if self.state.status != "open" and (refusal := restaging.why_not_restaged(self.state, line.stages)):
            raise Impossible(_("It changes what was fixed. {reason}").format(reason=refusal.reason))
        if isinstance(line, lines.TournamentAdopted):
            self._tables.adopt(line)

    def _entries(self, line: lines.Line) -> None:
        state = self.state
        match line:
            case lines.EntriesAdded():
                new = {entrant.id for entrant in line.entries}
                require(
                    len(new) == len(line.entries) and new.isdisjoint(state.entries),
                    _("An entry is added twice."),
                )
            case lines.EntriesJoinedLate():
                taking_part = {entry for group in state.groups[1] for entry in group}
                require(
                    distinct(line.entries) and taking_part.isdisjoint(line.entries),
                    _("An entry joins twice."),
                )
            case lines.EntryReinstated():
                was_out = state.entries[line.entry].status == "disqualified"
                require(was_out, _("It reinstates an entry that was not disqualified."))
            case lines.PlayerSubstituted():
                require(
                    line.leaving in state.entries[line.entry].accounts, _("Its leaver was not in the entry.")
                )
            case lines.ApartSet():
                first, second = line.entries
                require(
                    first < second and {first, second} <= state.entries.keys(), _("It names no two entries.")
                )
            case lines.PenaltyGiven():
                require(line.id not in state.penalties, _("A penalty is given twice."))
                require(line.entry in state.entries, _("It penalises an entry that does not exist."))
            case lines.PenaltyLifted():
                require(line.id in state.penalties, _("It lifts a penalty that was never given."))

    def _start(self, line: lines.TournamentStarted) -> None:
        state = self.state
        unseeded = [entry for entry in state.entered() if state.entries[entry].seed is None]
        by_rating = unseeded if state.settings["seeding"] == "rating" else []
        require(
            sorted(line.by_rating) == sorted(by_rating), _("Its order by rating is not of the right entries.")
        )

    def _open_stage(self, line: lines.StageOpened) -> None:
        state = self.state
        require(
            all(stage != line.stage for stage, __ in state.rounds), _("This stage has already been seated.")
        )
        if line.stage == 1:
            right = not state.rounds and line.groups == stages.open_stage(state.competition(), 1)
        else:
            require_not(due.why_not_between_rounds(state))
            right = not state.closed_early and line.groups == due.next_round(state).skipped.get(line.stage)
        require(right, _("Those who go on to this stage are not the ones that the standings give."))

    def _seat(self, line: lines.RoundSeated) -> None:
        state = self.state
        places = [Where(line.stage, line.round, slot.group, slot.number) for slot in line.slots]
        seated = [entry for table in line.tables for entry in table]
        require(distinct(places) and distinct(seated), _("It has a table, or an entry, twice."))
        require(
            all(0 < len(table) <= MAX_PLAYERS for table in line.tables),
            _("It has a table of no possible size."),
        )
        require(not (line.partial and line.by_hand), _("It seats a part of a round by hand."))
        if line.swaps:
            group_of = {
                entry: at.group for at, table in zip(places, line.tables, strict=True) for entry in table
            }
            require(
                line.by_hand and not line.swapped, _("It has swaps, and is not said to be a draft with any.")
            )
            require(
                all(group_of[first] == group_of[second] for first, second in line.swaps),
                _("It swaps entries of different groups."),
            )
            require(
                (line.stage, line.round) not in state.rounds, _("It swaps in a draft that was published.")
            )
            require_not(due.why_not_due(state, due.before_swaps(line)))
        elif line.swapped:
            self._swap(line, line.swapped, places)
        elif not line.by_hand:
            require_not(due.why_not_due(state, line))
        else:
            is_new = (line.stage, line.round) > max(state.rounds, default=(0, 0))
            require(is_new, _("It seats a round by hand that was already published."))
            begun = any(stage == line.stage for stage, __ in state.rounds)
            require(line.groups is None or not begun, _("It changes the groups of a stage that has begun."))
            groups = list(map(set, state.groups[line.stage] if line.groups is None else line.groups))
            require(
                set().union(*groups) <= set(state.seeding), _("It seats an entry that does not take part.")
            )
            for where, table in zip(places, line.tables, strict=True):
                require(set(table) <= groups[where.group - 1], _("It seats an entry outside its group."))

    def _swap(self, line: lines.RoundSeated, swapped: tuple[EntryId, EntryId], places: list[Where]) -> None:
        tables = {at: table for at, table in self.state.tables.items() if at[:2] == (line.stage, line.round)}
        other = {swapped[0]: swapped[1], swapped[1]: swapped[0]}
        after = {
            at: tuple(other.get(entry, entry) for entry in table.entries) for at, table in tables.items()
        }
        moved = [at for at, table in tables.items() if after[at] != table.entries]
        require(
            line.by_hand
            and line.groups is None
            and after == dict(zip(places, line.tables, strict=True))
            and set(other) <= {entry for table in line.tables for entry in table}
            and set(line.excused) == {entry for table in tables.values() for entry in table.excused},
            _("It changes more than the two entries that it says were swapped."),
        )
        require(
            all(tables[at].outcomes is None for at in moved), _("It swaps an entry out of a finished table.")
        )
        require(len({at.group for at in moved}) < 2, _("It swaps entries of different groups."))


def beyond_seating(line: lines.Line, state: State) -> Iterator[str]:
    """What a round that was seated by hand decides, other than who meets whom."""
    if not isinstance(line, lines.RoundSeated) or not line.by_hand or line.swapped or line.swaps:
        return
    if due.why_not_between_rounds(state):
        yield "seated_early"
        return
    following = due.next_round(state)
    if following.seatings and (following.stage, following.number) < (line.stage, line.round):
        yield "round_skipped"
    elif following.groups and (following.stage, following.number) == (line.stage, line.round):
        opened = state.groups[line.stage] if line.groups is None else line.groups
        if not set().union(*following.groups) <= set().union(*opened):
            yield "cut_by_hand"


def _judge_time(line: lines.Rescheduled, state: State) -> None:
    key = line.stage, line.round
    require(key in state.rounds, _("It moves a round that has not been seated."))
    require((line.group is None) == (line.number is None), _("It names half of a table's place."))
    was = state.starts.get(key)
    if line.group and line.number:
        table = state.tables[Where(*key, line.group, line.number)]
        require(table.outcomes is None, _("It moves a table that has finished."))
        was = table.slot.starts_at
    if line.cause == "outage":
        require(
            bool(state.settings.get("dispute_window_seconds")), _("There is no time for disputes to extend.")
        )
        require(bool(was and line.starts_at and was < line.starts_at), _("An outage only puts a start off."))
    else:
        require(line.by is not None, _("Nobody is said to have changed this time."))


def _is_for_the_end(line: lines.Line) -> bool:
    return isinstance(line, lines.TablesRemoved) and line.cause == "end"
