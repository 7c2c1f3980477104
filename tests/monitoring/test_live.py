"""Monitoring with real processes."""

import json
import signal

import psycopg
from playwright.sync_api import expect

from tests.games.test_live_clocks import events_after, start_game
from tests.journeys.players import Players
from tests.monitoring.scraping import TOKEN, series_in
from tests.support.installation import CELERY, Installation
from tests.support.processes import PATIENCE_SECONDS, wait_until
from tests.support.servers import running_postgresql
from tests.support.streams import Listener

SETTINGS = {"TONGIST_LOG_FORMAT": "json", "TONGIST_METRICS_TOKEN": TOKEN}


def wait_for_metrics(installation, expected):
    with installation.client(TOKEN) as prometheus:
        wait_until(lambda: expected.items() <= series_in(prometheus.get("/metrics")).items(), expected)


def play_to_a_timeout(players):
    events_after(players, start_game(players, turn_seconds=2, max_timeouts=1))
    return {"move_seconds_count accepted": 2, "timer_lateness_seconds_count": 1}


def test_an_embedded_server_sees_its_own_worker_and_keeps_its_counts(tmp_path):
    with Installation(tmp_path, **SETTINGS) as installation:
        players = Players(installation, ["ada", "ben"])
        installation.start()
        counted = play_to_a_timeout(players)
        wait_for_metrics(installation, {"processes worker": 1, "processes web": 1})
        installation.stop()
        installation.start()
        wait_for_metrics(installation, counted | {"processes web": 1})


def test_separate_processes_are_counted_logged_and_missed(tmp_path, redis_server, page):
    with (
        running_postgresql() as database,
        Installation(tmp_path, DATABASE_URL=database.url(), REDIS_URL=redis_server.url, **SETTINGS) as live,
        live.client() as probe,
    ):
        players = Players(live, ["ada", "ben"])
        live.start("--workers", 2)
        stream = Listener(live.client(players.tokens["ada"]), "me/stream/")
        alive = {"processes web": 2, "processes worker": 1, "processes scheduler": 1}
        wait_for_metrics(live, play_to_a_timeout(players) | alive | {"open_streams": 1})
        stream.response.close()

        lines = [json.loads(line) for line in live.log.splitlines() if line.startswith("{")]
        assert any(line.get("route") == "/api/v1/games/" and line["request_id"] for line in lines)
        assert any(line.get("task") == "games.run_clock" and line["task_id"] for line in lines)
        assert "Traceback" not in live.log

        page.goto(live.command("login_link", "olga").split()[-1])
        for field in page.locator("input[type=password]").all():
            field.fill("a long enough password")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.goto(f"{live.url}/admin/")
        warning = page.locator("#background-warning")
        expect(warning).to_be_empty()

        live.processes.pop("worker").stop(signal.SIGKILL)
        with psycopg.connect(database.url()) as connection:  # In place of half a minute's wait.
            connection.execute(
                "UPDATE monitoring_report SET started_at = started_at - interval '1 minute', "
                "seen_at = seen_at - interval '1 minute' WHERE role <> 'scheduler'"
            )
        expect(warning).to_contain_text("no worker is running.", timeout=PATIENCE_SECONDS * 1000)
        ready = probe.get("/readyz").json()
        assert (ready["status"], ready["background"], ready["workers"]) == ("ready", "stalled", 0)
        live.spawn("worker", *CELERY, "worker", "-c", 1, "--without-mingle")
        expect(warning).to_be_empty(timeout=PATIENCE_SECONDS * 1000)
        page.goto("about:blank")  # A logged-in page holds a stream, for its banner.
        wait_for_metrics(live, {"timer_lateness_seconds_count": 1, "open_streams": 0})

        database.stop()
        unready = probe.get("/readyz")
        assert (unready.status_code, unready.json()["database"]) == (503, "unreachable")
        assert str(database.port) not in unready.text
        assert probe.get("/healthz").status_code == 200
        database.start()
        wait_until(lambda: probe.get("/readyz").status_code == 200, "readiness")
