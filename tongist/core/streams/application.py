"""The ASGI layer that carries a stream on, once Django's view has allowed it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, cast

from a2wsgi.asgi_typing import HTTPScope, Receive, Send, SendEvent

from tongist.core.streams.hub import Hub, Stream
from tongist.core.streams.responses import HANDOVER, PING, Handover, places
from tongist.core.streams.timekeeper import Timekeeper

PING_SECONDS = 10.0
# A reader whose buffers stay full for this long is dropped. Nothing is queued for it meanwhile.
SLOW_READER_SECONDS = 10.0
GOODBYE_SECONDS = 1.0


class StreamingApplication:
    def __init__(self, django: Callable[[HTTPScope, Receive, Send], Awaitable[None]], hub: Hub) -> None:
        self.django = django
        self.hub = hub
        self._quiet = Timekeeper(PING_SECONDS, Stream.ping)
        self._sending = Timekeeper[asyncio.Timeout](SLOW_READER_SECONDS, lambda it: it.reschedule(0))

    async def __call__(self, scope: HTTPScope, receive: Receive, send: Send) -> None:
        handovers = cast(dict[str, Handover], scope)
        streaming = False

        async def send_all_but_a_streams_end(message: SendEvent) -> None:
            nonlocal streaming
            if message["type"] == "http.response.start":
                streaming = HANDOVER in handovers and message["status"] == 200
            elif streaming and not message.get("more_body"):
                return
            await send(message)

        try:
            await self.django(scope, receive, send_all_but_a_streams_end)
            if streaming:
                handover = handovers[HANDOVER]
                await self._serve(Stream(handover.feed, handover.login, handover.language), receive, send)
        finally:
            if HANDOVER in handovers:
                places.free(handovers.pop(HANDOVER).caller)

    async def _serve(self, stream: Stream, receive: Receive, send: Send) -> None:
        feeding = asyncio.create_task(self._feed(stream, send))
        endings = [feeding, asyncio.ensure_future(receive()), asyncio.create_task(self.hub.stopping.wait())]
        try:
            # The request's body has been read, so all that is left to receive is the client's leaving.
            done, _ = await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in endings:
                task.cancel()
            self._quiet.stop(stream)
        try:
            if feeding in done:
                feeding.result()
            async with asyncio.timeout(GOODBYE_SECONDS):
                await send({"type": "http.response.body", "body": b""})
        except TimeoutError:
            # ASGI has no way to hang up, and uvicorn's own closing waits for the reader to take everything.
            cast(Any, send).__self__.transport.abort()
            await receive()

    async def _feed(self, stream: Stream, send: Send) -> None:
        loop = asyncio.get_running_loop()
        ping_at = loop.time() + PING_SECONDS
        with self.hub.following(stream):
            while True:
                try:
                    async with asyncio.timeout_at(ping_at):
                        await stream.woken.wait()
                except TimeoutError:
                    frames, last = PING, False
                else:
                    stream.woken.clear()
                    frames, more, last = await self.hub.read(stream)
                    if more:
                        stream.woken.set()
                if not frames and loop.time() >= ping_at:
                    frames = PING
                if frames:
                    async with asyncio.timeout(SLOW_READER_SECONDS):
                        await send({"type": "http.response.body", "body": frames, "more_body": True})
                    ping_at = loop.time() + PING_SECONDS
                if last:
                    return
