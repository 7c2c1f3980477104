"""A load generator that is light enough to share two cores with the server."""

import asyncio
import time
from collections import deque
from typing import NamedTuple
from uuid import uuid4

import httptools
import msgspec
import uvloop

from tests.benchmarks.comparing import percentile

# A connection stays with the web process that took it, so new ones now and then keep the processes even.
REQUESTS_A_CONNECTION = 50


class Load(NamedTuple):
    rate: float
    p99_ms: float
    early: int  # Moves refused because their round was still being scored. They are sent again.


def request(route, token, body=None):
    text = b"" if body is None else msgspec.json.encode(body)
    lines = [f"{'POST' if text else 'GET'} /api/v1/{route} HTTP/1.1", "Host: 127.0.0.1"]
    if token:
        lines.append(f"Authorization: Bearer {token}")
    if text:
        lines += [
            f"Idempotency-Key: {uuid4().hex}",
            "Content-Type: application/json",
            f"Content-Length: {len(text)}",
        ]
    return "\r\n".join([*lines, "", ""]).encode() + text


def move_request(game, token, body):
    return request(f"games/{game}/moves/", token, body)


class Connection(asyncio.Protocol):
    @classmethod
    async def to(cls, port):
        _, connection = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        return connection

    async def ask(self, request):
        """The status and the body."""
        self.body, self.answer = b"", asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return await self.answer

    def connection_made(self, transport):
        self.transport, self.parser, self.answer = transport, httptools.HttpResponseParser(self), None

    def connection_lost(self, error):
        if self.answer and not self.answer.done():
            self.answer.set_exception(ConnectionError("The server hung up."))

    def data_received(self, data):
        self.parser.feed_data(data)

    def on_body(self, chunk):
        self.body += chunk

    def on_message_complete(self):
        self.answer.set_result((self.parser.get_status_code(), self.body))


class Stream(Connection):
    """Calls `on_frame(event, data)` as each frame arrives."""

    @classmethod
    async def open(cls, port, route, token, on_frame):
        stream = await cls.to(port)
        stream.on_frame = on_frame
        assert await stream.ask(request(route, token)) == 200
        return stream

    def on_headers_complete(self):
        self.answer.set_result(self.parser.get_status_code())

    def on_body(self, chunk):
        *frames, self.body = (self.body + chunk).split(b"\n\n")
        for frame in frames:
            fields = dict(line.split(b": ", 1) for line in frame.split(b"\n"))
            if b"data" in fields:
                self.on_frame(fields.get(b"event", b"").decode(), msgspec.json.decode(fields[b"data"]))

    def on_message_complete(self):
        pass


def drive(port, games: deque[deque[bytes]], clients, moves):
    """Has `moves` moves accepted. Any client takes the game that has waited longest, so caches go stale."""
    latencies, early, unsent = [], 0, moves

    async def client():
        nonlocal early, unsent
        while unsent:
            connection = await Connection.to(port)
            for _ in range(REQUESTS_A_CONNECTION):
                if not unsent:
                    break
                unsent -= 1
                requests, start = games.popleft(), time.perf_counter()
                status, body = await connection.ask(requests[0])
                if status == 201:
                    latencies.append(time.perf_counter() - start)
                    requests.popleft()
                else:
                    assert (status, b"being scored" in body) == (409, True), body
                    early, unsent = early + 1, unsent + 1
                games.append(requests)
            connection.transport.close()

    async def run():
        await asyncio.gather(*(client() for _ in range(clients)))

    start = time.perf_counter()
    uvloop.run(run())
    return Load(len(latencies) / (time.perf_counter() - start), percentile(latencies, 99) * 1000, early)
