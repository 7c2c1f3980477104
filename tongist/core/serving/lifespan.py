"""What runs in a web process for as long as it serves."""

import asyncio
import traceback
from contextlib import ExitStack

from a2wsgi.asgi_typing import Receive, Send
from django.conf import settings

from tongist.core import heartbeat
from tongist.core.serving.embedded import embedded_scheduler, embedded_worker


async def lifespan(receive: Receive, send: Send) -> None:
    await receive()
    try:
        running = await asyncio.to_thread(_start)
    except Exception:
        await send({"type": "lifespan.startup.failed", "message": traceback.format_exc()})
        return
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await asyncio.to_thread(running.close)
    await send({"type": "lifespan.shutdown.complete"})


def _start() -> ExitStack:
    with ExitStack() as stack:
        # First, so that the time the server was away is on record before any clock is looked at.
        stack.enter_context(heartbeat.beating())
        if settings.EMBEDDED:
            stack.enter_context(embedded_worker())
            stack.enter_context(embedded_scheduler())
        return stack.pop_all()
