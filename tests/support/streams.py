"""Reads server-sent events, from a real server or straight from a feed."""

import json
import time
from typing import NamedTuple

import pytest

from tests.support.processes import PATIENCE_SECONDS
from tests.support.tasks import run_commit_callbacks
from tongist.core.streams import wakeups
from tongist.core.streams.feeds import Shared, stamps_of


class Frame(NamedTuple):
    event: str | None
    data: dict
    id: int | None = None


def frames_in(lines):
    fields, give_up_at = {}, time.monotonic() + PATIENCE_SECONDS
    for line in lines:
        assert time.monotonic() < give_up_at, "only pings came"
        name, _, value = line.partition(": ")
        if name:
            fields[name] = value
        elif not line and fields:
            yield Frame(fields.get("event"), json.loads(fields["data"]), int(fields.get("id", 0)) or None)
            fields, give_up_at = {}, time.monotonic() + PATIENCE_SECONDS


class Listener:
    """An open stream of a real server."""

    def __init__(self, client, route, **headers):
        headers["Accept"] = "text/event-stream"
        request = client.build_request("GET", f"/api/v1/{route}", headers=headers)
        self.response = client.send(request, stream=True)
        assert self.response.status_code == 200, self.response.read()
        self.frames = frames_in(self.response.iter_lines())

    def take(self, count=1):
        return [next(self.frames) for _ in range(count)]

    def rest(self):
        """Waits until the server closes the stream."""
        return list(self.frames)


class Reader:
    """Reads a feed as the hub does, and checks that whatever it tells was both woken and stamped."""

    def __init__(self, feed, woken):
        self.feed, self.woken, self.stamps = feed, woken, None

    def read(self):
        run_commit_callbacks()
        stamps, batch = stamps_of(self.feed.subjects), self.feed.read(Shared())
        if self.stamps and (batch.frames or batch.last):
            assert stamps != self.stamps
            assert {subject.topic for subject in stamps} & set(self.woken[self.heard :])
        self.stamps, self.heard, self.closed = stamps, len(self.woken), batch.last
        return list(frames_in(batch.frames.decode().splitlines()))


@pytest.fixture
def follow(db, monkeypatch):
    """`follow(feed)` is a `Reader`."""
    woken = []
    monkeypatch.setattr(wakeups, "listeners", [woken.extend])
    return lambda feed: Reader(feed, woken)
