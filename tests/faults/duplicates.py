"""Delivers every task twice, by watching Redis and queueing each message again."""

import json
import threading
import uuid
from contextlib import suppress

import redis

QUEUE = "tongist:celery"
QUEUED = f"LPUSH {QUEUE} "


class Duplicator(threading.Thread):
    def __init__(self, server):
        super().__init__(daemon=True)
        self.server, self.repeated, self.stopped = server, set(), threading.Event()

    def run(self):
        while not self.stopped.wait(0.1):
            with suppress(redis.RedisError), self.server.client() as client, client.monitor() as monitor:
                for line in monitor.listen():
                    if line["command"].startswith(QUEUED):
                        self._repeat(client, json.loads(line["command"].removeprefix(QUEUED)))

    def _repeat(self, client, message):
        task = message["headers"]["id"]
        if task not in self.repeated:
            self.repeated.add(task)
            message["properties"]["delivery_tag"] = str(uuid.uuid4())
            client.lpush(QUEUE, json.dumps(message))
