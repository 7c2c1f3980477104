"""Runs Django's WSGI handler, which is quicker than its ASGI one, on a few threads behind uvicorn."""

import string
from typing import Any
from urllib.parse import quote_from_bytes

from a2wsgi import WSGIMiddleware
from a2wsgi.asgi_typing import HTTPScope, Receive, ReceiveEvent, Send
from django.conf import settings

# More threads only contend for the interpreter. These are enough to overlap waits for the database.
THREADS = 4


class WSGIBridge:
    """Waits for the body before it takes a thread, so that stalled uploads cannot occupy them all."""

    def __init__(self, handler: Any) -> None:
        self.threads = WSGIMiddleware(handler, workers=THREADS)

    async def __call__(self, scope: HTTPScope, receive: Receive, send: Send) -> None:
        body = await _read_body(receive)
        if body is None:
            return

        async def receive_body() -> ReceiveEvent:
            return {"type": "http.request", "body": body, "more_body": False}

        # Django reads Content-Length bytes, which a chunked request does not state.
        headers = [(name, value) for name, value in scope["headers"] if name != b"content-length"]
        scope["headers"] = [*headers, (b"content-length", b"%d" % len(body))]
        # The adapter fails on bytes outside ASCII, which curl sends as they were typed.
        scope["query_string"] = quote_from_bytes(scope["query_string"], safe=string.punctuation).encode()
        await self.threads(scope, receive_body, send)


async def _read_body(receive: Receive) -> bytes | None:
    """None if the client left. Of a body over the limit, just enough is kept for Django to refuse it."""
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] != "http.request":
            return None
        body += message.get("body", b"")
        if not message.get("more_body") or len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return bytes(body)
