"""Lets the second press of a form's button wait for the first on the event loop, where it holds no thread."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, cast

from a2wsgi.asgi_typing import HTTPScope, Send, SendEvent

from tongist.core.http.once import STILL_AT_WORK

# The first has committed, and has only its answer to write. After these, its process is taken for dead.
PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.5, 2, 2, 2, 2, 2, 2, 2)


async def answer_patiently(scope: HTTPScope, send: Send, answer: Callable[[Send], Awaitable[None]]) -> None:
    """Asks again for as long as the answer is only that another process is still at work on the form."""
    notes = cast(dict[str, Any], scope)

    async def send_if_final(message: SendEvent) -> None:
        if STILL_AT_WORK not in notes:
            await send(message)

    for pause in PAUSES:
        await answer(send_if_final)
        if not notes.pop(STILL_AT_WORK, False):
            return
        await asyncio.sleep(pause)
    await answer(send)
