import signal
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from tests.support.processes import wait_until
from tongist.celery import app
from tongist.core import background
from tongist.core.background import enqueue
from tongist.core.db.transactions import write_transaction


@app.task(name="tests.count_down")
def count_down(number):
    if int(number):
        enqueue("tests.count_down", str(int(number) - 1))


def test_an_enqueued_task_waits_for_the_commit(transactional_db, enqueued):
    at = timezone.now() + timedelta(minutes=1)
    with write_transaction():
        enqueue("tests.count_down", "1", at=at)
        assert enqueued == []
    assert enqueued == [("tests.count_down", ("1",), at)]


def test_a_rollback_sends_nothing(transactional_db, enqueued):
    with write_transaction():
        enqueue("tests.count_down", "1")
        transaction.set_rollback(True)
    enqueue("tests.count_down", "2")
    assert enqueued == [("tests.count_down", ("2",), None)]


def test_run_tasks_runs_enqueued_tasks_and_leaves_those_not_yet_due(run_tasks, enqueued):
    enqueue("tests.count_down", "9", at=timezone.now() + timedelta(minutes=1))
    enqueue("tests.count_down", "2")
    assert run_tasks() == ["tests.count_down"] * 3
    assert [waiting.args for waiting in enqueued] == [("9",)]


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
        enqueue("tests.count_down", "0")
        with broker.client() as client:
            return client.llen("tongist:celery")

    wait_until(is_delivered, "a enqueue to arrive")
    caplog.clear()
    broker.process.send(fault)
    for _ in range(50):
        enqueue("tests.count_down", "0")
    assert caplog.text.count("Could not send tests.count_down") == 1

    broker.stop()
    broker.start()
    wait_until(is_delivered, "a enqueue to arrive")
