import pytest
from django.db import OperationalError

from games.services import clocks
from tests.games.playing import started_game
from tests.support.tasks import run_commit_callbacks
from tests.tournaments.events import SWISS, resign_in_turn
from tongist.monitoring import reporting
from tongist.monitoring.models import Report
from tongist.monitoring.reporting import Reporter
from tournaments.models import Table, TableGame

REFUSED = "move_seconds_count refused"


@pytest.fixture
def refuse_a_move(api, ada, ben):
    game = started_game(ada, ben)
    return lambda: api(ada).post(f"/api/v1/games/{game.id}/moves/", {"type": "nonsense"})


def test_moves_are_timed_by_outcome(api, ada, ben, scrape, refuse_a_move):
    reporter, game = Reporter(Report.Role.WEB), started_game(ada, ben)
    api(ada).post(f"/api/v1/games/{game.id}/moves/", {"type": "resign"})
    api(ada).get(f"/api/v1/games/{game.id}/")
    refuse_a_move(), refuse_a_move()
    reporter.report()
    found = scrape()
    assert [found[f"move_seconds_count {it}"] for it in ("accepted", "refused", "failed")] == [1, 2, 0]
    assert found["move_seconds_sum accepted"] > 0


def test_totals_outlast_restarts_and_the_merging_of_old_reports(clock, scrape, refuse_a_move):
    for total in range(1, 6):
        reporter = Reporter(Report.Role.WEB)
        refuse_a_move()
        reporter.report(), reporter.report()
        assert scrape()[REFUSED] == total
        clock.advance(2 * reporting.KEPT_APART.total_seconds())
    Reporter(Report.Role.WEB).report()
    assert Report.objects.count() == 2

    # The last one was only frozen, and comes back to find its row merged.
    refuse_a_move()
    reporter.report()
    assert scrape()[REFUSED] == 6


def test_a_failed_report_is_made_up_for(transactional_db, scrape, refuse_a_move, monkeypatch, caplog):
    def fail():
        raise OperationalError("the disk is full")

    reporter = Reporter(Report.Role.WEB)
    refuse_a_move()
    with monkeypatch.context() as patch:
        patch.setattr(reporting, "write_transaction", fail)
        reporter.report(), reporter.report()
    assert caplog.text.count("the disk is full") == 1
    reporter.report()
    assert scrape()[REFUSED] == 1


def test_only_living_processes_and_their_streams_count(clock, scrape, settings):
    settings.EMBEDDED = False
    Reporter(Report.Role.WEB, lambda: 100).report()
    clock.advance(16)
    for streams in (2, 3):
        Reporter(Report.Role.WEB, lambda streams=streams: streams).report()
    for role in (Report.Role.WORKER, Report.Role.SLOT, Report.Role.SLOT):
        Reporter(role).report()
    found = scrape()
    assert [found[f"processes {role}"] for role in ("web", "worker", "scheduler")] == [2, 1, 0]
    assert found["open_streams"] == 5


def test_a_deadline_is_overdue_until_its_timeout_and_then_counts_as_late(clock, ada, ben, scrape):
    reporter, game = Reporter(Report.Role.SLOT), started_game(ada, ben, turn_seconds=30)
    clock.advance(31)
    assert scrape()["overdue_work games"] == 0
    clock.advance(9)
    assert (scrape()["overdue_work games"], scrape()["overdue_work_age_seconds games"]) == (1, 10)
    reporter.report()
    clocks.run_clock(game.id)
    run_commit_callbacks()
    reporter.report_if_due()
    found = scrape()
    assert found["overdue_work games"] == found["overdue_work_age_seconds games"] == 0
    assert found["timer_lateness_seconds_sum"] == pytest.approx(10)
    assert (found["timer_lateness_seconds_bucket 5.0"], found["timer_lateness_seconds_bucket 15.0"]) == (0, 1)


def test_a_tournament_is_overdue_until_a_worker_takes_its_results(clock, event, scrape, run_tasks):
    event(SWISS).start()
    Table.objects.update(starts_at=clock.after(-3600))
    for link in TableGame.objects.all():
        resign_in_turn(link.game, len)
        clock.advance(5)
    found = scrape()
    assert (found["overdue_work tournaments"], found["overdue_work_age_seconds tournaments"]) == (1, 10)
    run_tasks()
    assert scrape()["overdue_work tournaments"] == 0


def test_outages_are_counted(clock, scrape):
    for seconds in (8, 60):
        clock.go_down(seconds)
        clock.come_back()
    assert (scrape()["outages_total"], scrape()["outage_seconds_total"]) == (2, 68)
