"""Serves Tongist with a scheduled task that sends a timed one. Each says when it ran."""

import sys
from datetime import datetime, timedelta

import django
from django.utils import timezone

from tongist.celery import app


@app.task(name="probe.alarm")
def alarm(due):
    print("fired", (timezone.now() - datetime.fromisoformat(due)).total_seconds(), "s late", flush=True)


@app.task(name="probe.tick")
def tick():
    from tongist.core.background import enqueue

    due = timezone.now() + timedelta(seconds=0.3)
    enqueue("probe.alarm", due.isoformat(), at=due)
    print("ticked", flush=True)


if __name__ == "__main__":
    django.setup()
    from tongist.core.serving import serve

    app.conf.beat_schedule["probe"] = {"task": "probe.tick", "schedule": 0.1}
    serve("127.0.0.1", int(sys.argv[-1]))
