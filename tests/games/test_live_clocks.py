"""Clocks in a real installation, with its own workers."""

import time
from datetime import datetime, timedelta

from tests.journeys.players import Players
from tests.support.processes import wait_until
from tongist.core.heartbeat import LONGEST_GAP


def start_game(players, **rules):
    game = players.post("ada", "games/", {"players": ["ada", "ben"], "rules": rules})["id"]
    players.post("ada", f"games/{game}/moves/", {"type": "ready"})
    return players.post("ben", f"games/{game}/moves/", {"type": "ready"})["game"]


def events_after(players, view):
    """Reading applies no timeout, so whatever shows up here is a worker's doing."""
    path = f"games/{view['id']}/events/?after={view['seq']}"
    return wait_until(lambda: players.get("ada", path)["results"], "a worker's event")


def test_workers_fire_timeouts_and_give_back_the_time_that_the_server_was_down(installation):
    players = Players(installation, ["ada", "ben"])
    installation.start()
    quick = start_game(players, turn_seconds=2, max_timeouts=1)
    timeout, *rest = events_after(players, quick)
    assert [event["type"] for event in [timeout, *rest]] == [
        "turn_timed_out",
        "seats_forfeited",
        "game_finished",
    ]
    assert datetime.fromisoformat(timeout["at"]) >= datetime.fromisoformat(quick["deadline"])

    slow = start_game(players, turn_seconds=600)
    installation.processes.pop("web").stop()
    time.sleep(LONGEST_GAP.total_seconds() + 0.5)
    installation.stop()
    installation.start()
    event = events_after(players, slow)[0]
    assert event["type"] == "time_given_back"
    given = {name: datetime.fromisoformat(text) for name, text in event["data"].items()}
    added = given["deadline"] - datetime.fromisoformat(slow["deadline"])
    assert added == given["outage_end"] - given["outage_start"] > timedelta(seconds=5)
    assert "Traceback" not in installation.log
