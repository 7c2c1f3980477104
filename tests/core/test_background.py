import signal
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from tests.support.processes import wait_until
from tongist.celery import app
from tongist.core import background
from tongist.core.background import nudge
from tongist.core.db.transactions import write_transaction


@app.task(name="tests.count_down")
def count_down(number):
    if int(number):
        nudge("tests.count_down", str(int(number) - 1))


def test_a_nudge_waits_for_the_commit(transactional_db, nudges):
    at = timezone.now() + timedelta(minutes=1)
    with write_transaction():
        nudge("tests.count_down", "1", at=at)
        assert nudges == []
    assert nudges == [("tests.count_down", ("1",), at)]


def test_a_rollback_sends_nothing(transactional_db, nudges):
    with write_transaction():
        nudge("tests.count_down", "1")
        transaction.set_rollback(True)
    nudge("tests.count_down", "2")
    assert nudges == [("tests.count_down", ("2",), None)]


def test_run_tasks_follows_nudges_and_leaves_those_not_yet_due(run_tasks, nudges):
    nudge("tests.count_down", "9", at=timezone.now() + timedelta(minutes=1))
    nudge("tests.count_down", "2")
    assert run_tasks() == ["tests.count_down"] * 3
    assert [waiting.args for waiting in nudges] == [("9",)]


@pytest.fixture
def broker(transactional_db, redis_server, monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_WRITE_URL", redis_server.url)
    monkeypatch.setattr(background, "_resting_until", 0.0)
    background.impatient_broker.cache_clear()
    yield redis_server
    background.impatient_broker.cache_clear()


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["down", "hung"])
def test_a_failing_redis_is_tried_once_and_used_again_when_it_is_back(broker, fault, caplog):
    def is_delivered():
        nudge("tests.count_down", "0")
        with broker.client() as client:
            return client.llen("celery")

    wait_until(is_delivered, "a nudge to arrive")
    caplog.clear()
    broker.process.send(fault)
    for _ in range(50):
        nudge("tests.count_down", "0")
    assert caplog.text.count("Could not send tests.count_down") == 1

    broker.stop()
    broker.start()
    wait_until(is_delivered, "a nudge to arrive")
