"""The wall clock is set back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Game
from games.services import clocks, house_bots
from tests.games.playing import clock, move, new_game, play_round, started_game, state_of  # noqa: F401
from tests.journeys.players import Players
from tests.support.processes import wait_until
from tests.surroundings.playing import play_out, start_against_a_bot
from tongist.accounts.models import Mail
from tongist.core import heartbeat
from tongist.core.limits.rate_limits import RateLimit
from tongist.core.models import Heartbeat, Outage
from tongist.monitoring import status
from tongist.monitoring.models import Report
from tongist.monitoring.reporting import Reporter
from tournaments.models import AuditRun

WEEK = 7 * 24 * 3600
HEARTBEAT = "from tongist.core.models import Heartbeat; print(Heartbeat.objects.get().at.timestamp())"


def test_sweeps_bots_and_the_heartbeat_go_on(installation, travel):
    installation.environment["TONGIST_BOT_PACE"] = "0.01"
    players = Players(installation, ["ada"])
    installation.start()
    old = start_against_a_bot(players)
    wait_until(lambda: players.http.get("/readyz").json().get("background") == "working", "a sweep")

    travel.jump(weeks=-1)
    # Only a sweep sets the timer of a clock this long.
    rules = {"turn_seconds": 5}
    new = players.post("ada", "games/", {"players": ["ada", "olga"], "rules": rules})["id"]
    for name in ("ada", "olga"):
        seq = players.post(name, f"games/{new}/moves/", {"type": "ready"})["game"]["seq"]
    wait_until(lambda: players.get("ada", f"games/{new}/")["seq"] > seq, "a timeout")
    play_out(players, old)

    def last_beat():
        return float(installation.command("shell", "--no-imports", "--command", HEARTBEAT))

    wait_until(lambda: last_beat() <= travel.now().timestamp(), "the heartbeat to follow")
    wait_until(lambda: players.http.get("/readyz").json()["background"] == "working", "a report")
    assert "The clock has been set back" in installation.log
    assert "Traceback" not in installation.log


@pytest.fixture
def step_back(clock):  # noqa: F811
    """Returns a function that lets seconds pass from there, with no heartbeat."""

    def step():
        last = heartbeat.beat()
        clock.go_down(-WEEK)
        heartbeat.set_back(last)
        return clock.go_down

    return step


def test_an_outage_after_the_step_is_recorded(step_back):
    wait = step_back()
    wait(60)
    heartbeat.beat()
    assert heartbeat.outages_since(timezone.now() - timedelta(seconds=1))


def test_a_heartbeat_that_another_host_has_moved_on_is_left_alone(clock):  # noqa: F811
    seen = timezone.now() + timedelta(seconds=10)
    Heartbeat.objects.update_or_create(pk=heartbeat.THE_ROW, defaults={"at": seen + timedelta(seconds=1)})
    heartbeat.set_back(seen)
    assert Heartbeat.objects.get().at > seen


def test_reports_from_before_the_step_hide_no_stall(step_back, settings):
    settings.EMBEDDED = False
    web, dead = Reporter(Report.Role.WEB), Reporter(Report.Role.WORKER)
    web.swept_at = dead.swept_at = timezone.now()
    web.report()
    dead.report()
    Outage.objects.create(started_at=timezone.now() - timedelta(seconds=9), ended_at=timezone.now())
    wait = step_back()
    web.report()
    wait(31)
    web.report()
    assert status.read()[:3] == ("stalled", 1, 0)
    outage = Outage.objects.get()
    assert outage.ended_at - outage.started_at == timedelta(seconds=9)


def test_retries_and_lockouts_keep_their_length(step_back, ada, ben):
    soon = timezone.now() + timedelta(seconds=30)
    new_game(ada, ben)
    Game.objects.update(retry_at=soon, house_due_at=soon)
    Mail.objects.create(user=ada, due_at=soon)
    AuditRun.objects.create(asked_by=ada, heard_at=soon)
    limit = RateLimit("guesses", 1, timedelta(seconds=30))
    limit.take("ada")
    step_back()
    times = {*Game.objects.values_list("retry_at", "house_due_at").get()}
    times |= {Mail.objects.get().due_at, AuditRun.objects.get().heard_at}
    assert times == {timezone.now() + timedelta(seconds=30)}
    assert limit.wait("ada") == 30


def test_a_house_bot_keeps_its_pace_in_a_game_from_before(step_back, ada, run_tasks):
    game = new_game(ada, *house_bots.house_bots(1))
    run_tasks()
    wait = step_back()
    seq = move(game, ada, type="ready").state.seq
    wait(1)
    run_tasks()
    assert state_of(game).seq > seq


def test_a_deal_from_before_is_scored_though_its_task_is_lost(step_back, ada, ben, enqueued, run_tasks):
    game = started_game(ada, ben)
    play_round(game)
    enqueued.clear()
    step_back()
    clocks.sweep()
    assert "games.score_round" in run_tasks()
