"""The embedded queue: kombu's in-memory transport, with a worker that is woken instead of polling."""

import threading
from typing import Any

from kombu.transport import memory

_arrived = threading.Event()


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        super()._put(queue, message, **kwargs)
        _arrived.set()


class Transport(memory.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None, **kwargs: Any) -> None:
        while True:
            _arrived.clear()  # Before looking, so that a message that comes in between is not slept through.
            try:
                super().drain_events(connection, timeout=0)
            except TimeoutError:
                if not _arrived.wait(timeout):
                    raise
            else:
                return
