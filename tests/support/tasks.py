"""Stands in for a worker, inside the test's own process and transaction."""

from datetime import datetime
from typing import NamedTuple

import pytest
from celery.signals import before_task_publish
from django.db import connection
from django.utils import timezone

from tongist.celery import app

MOST_TASKS = 10_000


class Enqueued(NamedTuple):
    task: str
    args: tuple
    at: datetime | None


@pytest.fixture(autouse=True)
def enqueued():
    """The tasks that reached the broker in this test and have not been run. Clear it to lose them."""
    sent = []

    def record(sender, body, headers, **kwargs):
        at = headers["eta"] and datetime.fromisoformat(headers["eta"])
        sent.append(Enqueued(sender, tuple(body[0]), at))

    before_task_publish.connect(record)
    yield sent
    before_task_publish.disconnect(record)


def run_commit_callbacks():
    """An ordinary database test never commits, so do what a commit would."""
    while connection.run_on_commit:
        _, callback, _ = connection.run_on_commit.pop(0)
        callback()


@pytest.fixture
def run_tasks(db, enqueued):
    """`run_tasks()` runs every task that is due, and those that they send. It returns the names it ran."""
    app.autodiscover_tasks(force=True)

    def run():
        names = []
        while len(names) < MOST_TASKS:
            run_commit_callbacks()
            due = next((sent for sent in enqueued if not sent.at or sent.at <= timezone.now()), None)
            if due is None:
                return names
            enqueued.remove(due)
            app.tasks[due.task].apply(due.args, throw=True)
            names.append(due.task)
        pytest.fail(f"The tasks keep sending more tasks: {names[-5:]}")

    return run
