"""A real server and its workers, embedded and apart."""

import signal
import time

import pytest
from standardwebhooks import Webhook as Verifier

from tests.tournaments.events import SWISS
from tests.tournaments.webhooks.receiver import KEY, Receiver, hang
from tournaments.services.webhooks.posting import PATIENCE_SECONDS

DEAD_RECEIVERS = 20


@pytest.fixture
def dead():
    with Receiver(usual=hang) as receiver:
        yield receiver


def test_nothing_is_lost_to_a_crash_or_held_up_by_dead_receivers(dead, receiver, installation, request):
    installation.environment["TONGIST_WEBHOOK_PRIVATE_HOSTS"] = "127.0.0.1"
    installation.start()
    token = installation.command("adduser", "olga", "--organiser").split()[1]

    def post(route, **body):
        with installation.client(token) as client:
            return client.post(f"/api/v1/{route}", json=body).raise_for_status().json()

    def is_failing():
        with installation.client(token) as client:
            return client.get(f"/api/v1/leagues/{league}/webhooks/{made['id']}/").json()["failing_since"]

    def wait_until(condition, what):
        installation.processes["web"].wait_until(condition, what)

    league = post("leagues/", name="Club")["id"]
    made = post(f"leagues/{league}/webhooks/", url=receiver.url)
    secret = made["secret"]
    for _ in range(DEAD_RECEIVERS):
        post(f"leagues/{league}/webhooks/", url=dead.url)
    began = time.monotonic()
    cup = post("tournaments/", name="Cup", league=league, stages=[SWISS])["id"]
    wait_until(lambda: len(dead.got) >= DEAD_RECEIVERS, "every dead receiver to be tried")
    post(f"tournaments/{cup}/bots/", count=2)
    wait_until(lambda: receiver.seqs(cup) == [1, 2], "the first lines")
    assert time.monotonic() - began < PATIENCE_SECONDS  # So before any dead one was given up.

    receiver.usual = 503
    post(f"tournaments/{cup}/bots/", count=1)
    post(f"tournaments/{cup}/cancel/", reason="Rain")
    wait_until(is_failing, "the receiver to fail")
    installation.stop(signal.SIGKILL)

    if "REDIS_URL" in installation.environment:
        request.getfixturevalue("redis_server").client().flushall()
    receiver.usual = 200
    installation.start()
    wait_until(lambda: receiver.seqs(cup)[-2:] == [3, 4], "the rest")
    assert receiver.seqs(cup) == sorted(receiver.seqs(cup))
    assert len({one.id for one in receiver.got if Verifier(secret).verify(one.body, one.headers)}) == 4
    assert not [word for word in (KEY, secret, "Traceback") if word in installation.log]
