import pytest
from django.utils import timezone

from tests.support.processes import free_port
from tests.tournaments.admin.desk import Desk
from tests.tournaments.events import SWISS
from tongist.monitoring import status
from tongist.monitoring.models import Report
from tongist.monitoring.reporting import Reporter

WARNING = "Tell whoever runs the server"


@pytest.fixture
def web(clock):
    """An embedded server that has run for a minute, and has never swept."""
    reporter = Reporter(Report.Role.WEB)
    clock.advance(60)
    reporter.report()
    return reporter


@pytest.mark.parametrize(
    ("alive", "words"),
    [
        (["scheduler"], "no worker is running."),
        (["worker"], "the scheduler (Celery beat) is not running."),
        ([], "no worker is running, and no scheduler"),
        (["worker", "scheduler"], "stuck or far behind"),
    ],
)
def test_the_warning_names_what_is_missing(web, organiser, settings, redis_server, alive, words):
    settings.EMBEDDED, settings.REDIS_URL = False, redis_server.url
    for role in alive:
        Reporter(role).report()
    assert words in Desk(organiser).open("index").text
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    assert "Redis does not answer" in Desk(organiser).open("index").text


def test_the_room_warns_until_a_sweep_is_done(web, organiser, event):
    desk, cup = Desk(organiser), event(SWISS)
    assert "Players can still move" in desk.room(cup).text
    assert "Tongist needs to be restarted" in desk.room(cup, "entries").text
    web.swept_at = timezone.now()
    web.report()
    assert WARNING not in desk.room(cup).text


def test_workers_get_time_to_start(clock):
    web = Reporter(Report.Role.WEB)
    for seconds, expected in [(0, "starting"), (29, "starting"), (2, "stalled")]:
        clock.advance(seconds)
        web.report()
        assert status.read().background == expected
    Reporter(Report.Role.WEB).report()
    assert status.read().background == "stalled", "Another web process is no new start."


def test_workers_get_time_to_find_the_database_again(web, clock):
    clock.go_down(60)
    clock.come_back()
    web.report()
    assert status.cause_of_stall() is None
    clock.advance(31)
    web.report()
    assert status.cause_of_stall() == "embedded"
