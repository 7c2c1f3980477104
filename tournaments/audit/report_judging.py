"""Judges the players' reports, and the results that come from them."""

from games.translation import gettext as _
from tournaments.audit.requiring import require, require_status
from tournaments.formats import reported
from tournaments.log import lines, reports
from tournaments.log.chain import Logged
from tournaments.log.state import State, TableState


def judge(logged: Logged, state: State) -> None:
    line = logged.line
    if isinstance(line, lines.TableFinished):
        require(line.report is not None or not line.unconfirmed, _("It is unconfirmed, and has no report."))
        if line.report is not None:
            _result(logged, line, state)
    if not isinstance(line, lines.REPORTING):
        return
    table = state.tables[line.where]
    require_status(state.status, ("running", "paused"))
    require(table.outcomes is None, _("Its table has a result already."))
    side = state.entries[line.entry]
    seated = line.entry in table.entries and side.status != "disqualified" and line.by in side.accounts
    require(seated, _("Its author does not play at this table."))
    if isinstance(line, lines.TableReported):
        require(line.due_at > logged.at, _("It leaves no time for an answer."))
        _report(line, table, state)
        return
    report = table.open_report
    require(report is not None and report.id == line.report, _("It answers a report that does not stand."))
    assert report
    if isinstance(line, lines.ReportConfirmed):
        allowed = reports.may_confirm(line.entry, report.entry, report.objectors)
    else:
        allowed = (line.entry == report.entry) == isinstance(line, lines.ReportWithdrawn)
    require(allowed, _("This side may not give that answer to the report."))


def _report(line: lines.TableReported, table: TableState, state: State) -> None:
    allowed = state.settings["over_the_board"] and state.settings.get("self_report")
    require(bool(allowed), _("The players of this tournament do not report results."))
    counts = (1, state.stages[line.stage - 1]["games_per_table"])
    whole = len(line.games) in counts and all(len(game) == len(table.entries) for game in line.games)
    require(whole, _("It does not give each of the table's entries a score in each game."))
    if earlier := table.open_report:
        replaces = reports.may_replace(line.entry, earlier.entry, earlier.status)
        require(replaces, _("It replaces another side's report, which nobody contested."))


def _result(logged: Logged, line: lines.TableFinished, state: State) -> None:
    table = state.tables[line.where]
    report = table.report
    stands = report is not None and report.id == line.report and report.entries == table.entries
    require(stands and table.outcomes is None and not line.typed, _("Its report does not stand."))
    assert report
    if line.unconfirmed:
        unanswered = report.status == "waiting" and not report.objectors and logged.at >= report.due_at
        allowed = unanswered and bool(state.settings.get("unconfirmed_stands"))
        require(allowed, _("Its report may not stand without being confirmed."))
    else:
        require(report.status == "confirmed", _("Nobody confirmed its report."))
    outcomes = reported.outcomes(table.entries, report.games)
    due = tuple(lines.Finish(one.place, one.score, one.tricks, one.absent) for one in outcomes)
    same = (line.outcomes, line.source, line.games) == (due, reported.source(report.games), ())
    require(same, _("It is not the result that was reported."))
