"""Judges the lines by which players agree on a time, and the settlement of a table at its deadline."""

from datetime import datetime, timedelta

from games.translation import gettext as _
from tournaments.audit.requiring import distinct, require, require_status
from tournaments.formats.dependence import Where
from tournaments.formats.values import EntryId
from tournaments.log import arranging, lines
from tournaments.log.arranging import Arrangement
from tournaments.log.chain import Logged
from tournaments.log.state import State, TableState

# The log does not know the league's zone, in which a round may span a change of the clocks.
CLOCK_CHANGE = timedelta(hours=2)


def judge_arranging(logged: Logged, state: State) -> None:
    line = logged.line
    if not isinstance(line, lines.DeadlineSet | lines.Arranging):
        return None
    require(state.agrees_times, _("Players do not agree on their times in this tournament."))
    require_status(state.status, ("running", "paused"))
    if isinstance(line, lines.DeadlineSet):
        return _deadline(line, logged.at, state)
    table = state.tables[line.where]
    arrangement, expected = table.arrangement or Arrangement(), _expected(table, state)
    require(table.outcomes is None and arrangement.spared is None, _("The table had been decided."))
    if isinstance(line, lines.TimeProposed | lines.TimeAnswered):
        speaks = line.entry in expected and line.by in state.entries[line.entry].accounts
        require(speaks, _("Its author does not play for a side that is expected at the table."))
    if isinstance(line, lines.TimeAgreed | lines.TableSettled):
        require(set(line.house) <= set(expected), _("It names house bots that cannot be."))
    match line:
        case lines.TimeProposed():
            require(line.id not in arrangement.offers, _("A proposal is made twice."))
            opens, due = state.starts.get(line.where[:2]), arrangement.due_at
            within = due is not None and (opens or line.starts_at) <= line.starts_at <= due
            require(within, _("It proposes a time outside the round."))
        case lines.TimeAnswered():
            offer = arrangement.offers[line.proposal]
            stands = offer.status == "open" and offer.starts_at == line.starts_at
            require(stands, _("It answers a proposal that was not open."))
        case lines.TimeAgreed():
            offer = arrangement.offers[line.proposal]
            agreed = offer.status == "open" and set(expected) <= offer.accepted_by.union(line.house)
            require(agreed, _("It sets a time that not every side had accepted."))
            now = offer.at_once and offer.made_at <= line.starts_at <= logged.at
            require(now or line.starts_at == offer.starts_at, _("It sets another time than was proposed."))
        case lines.TimeLapsed():
            require(arrangement.time_set, _("The table had no time to lapse."))
        case lines.TableSettled():
            _settlement(line, logged.at, arrangement, expected, state)
    return None


def _expected(table: TableState, state: State) -> list[EntryId]:
    return [
        one for one in table.entries if state.entries[one].status == "entered" and one not in table.excused
    ]


def _deadline(line: lines.DeadlineSet, at: datetime, state: State) -> None:
    require(distinct(line.tables), _("It has a table twice."))
    for group, number in line.tables:
        table = state.tables[Where(line.stage, line.round, group, number)]
        require(table.outcomes is None, _("It gives a deadline to a table that has finished."))
        was = table.arrangement.due_at if table.arrangement else None
        if line.cause:
            require(was is not None and was < line.due_at, _("Lost time only puts a deadline off."))
    if line.cause is None:
        whole = timedelta(days=state.settings["days_between_rounds"]) - CLOCK_CHANGE
        opens = state.starts.get((line.stage, line.round)) or at - whole / 2
        require(
            line.due_at >= max(opens + whole, at + whole / 2), _("It leaves too little time for the round.")
        )


def _settlement(
    line: lines.TableSettled, at: datetime, arrangement: Arrangement, expected: list[EntryId], state: State
) -> None:
    require(state.status == "running", _("It settles a table during a pause."))
    require(line.rule == state.settings["deadline_rule"], _("It does not follow the rule that was chosen."))
    due = arrangement.due_at
    require(due is not None and due <= at, _("It settles a table before its deadline."))
    if due and arrangement.time_set:
        in_person = state.settings["over_the_board"] and state.settings.get("self_report")
        waited = at >= due + arranging.notice(state.settings["days_between_rounds"])
        unreported = in_person and waited and not state.tables[line.where].open_report
        require(bool(unreported) and line.rule == "walkover", _("It settles a table that had a time."))
    if due and line.rule == "walkover":
        days, stage = state.settings["days_between_rounds"], state.stages[line.stage - 1]
        spared = arranging.spared(
            expected, line.house, arrangement.offers.values(), due, days, stage["format"]
        )
        require(line.spared == spared, _("It does not spare those whom the rule spares."))
