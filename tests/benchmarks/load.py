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


def move_request(game, token, body):
    text = msgspec.json.encode(body)
    return (
        f"POST /api/v1/games/{game}/moves/ HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"
        f"Idempotency-Key: {uuid4().hex}\r\nContent-Type: application/json\r\nContent-Length: {len(text)}\r\n\r\n"
    ).encode() + text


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
