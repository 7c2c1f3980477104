"""How a view answers with a stream."""

import threading
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from tongist.core import languages
from tongist.core.api.parsers import Negotiation
from tongist.core.api.throttling import client_address
from tongist.core.problems import TooSoon
from tongist.core.streams.feeds import Feed, Shared, Subject

EVENT_STREAM = "text/event-stream"
PING = b": ping\n\n"
# The key of the ASGI scope under which a view leaves its `Handover`.
HANDOVER = "tongist.stream"
# `no-transform` keeps proxies from compressing, and so from holding frames back. nginx has its own header.
HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
# One frame, which is how OpenAPI tools read the schema of an event stream.
FRAME = {"type": "object", "properties": {name: {"type": "string"} for name in ("id", "event", "data")}}

STREAMS_PER_ACCOUNT = 64
# A hall of a thousand shares one address, and may follow the standings without logging in.
STREAMS_PER_ADDRESS = 2000
RETRY_SECONDS = 5


class Places:
    """How many streams each caller has open in this process."""

    def __init__(self) -> None:
        self._taken: Counter[Hashable] = Counter()
        self._lock = threading.Lock()

    def take(self, caller: Hashable, most: int) -> None:
        with self._lock:
            if self._taken[caller] >= most:
                reason = _("You have {most} streams open, which is the limit. Close one.").format(most=most)
                raise TooSoon(reason, RETRY_SECONDS, "too_many_streams")
            self._taken[caller] += 1

    def free(self, caller: Hashable) -> None:
        with self._lock:
            self._taken[caller] -= 1
            if not self._taken[caller]:
                del self._taken[caller]


places = Places()


class Handover(NamedTuple):
    feed: Feed
    login: Subject | None
    caller: Hashable
    language: str = languages.ENGLISH


class StreamNegotiation(Negotiation):
    """A stream has one form whatever `Accept` says, and its refusals are JSON."""

    def select_renderer(
        self, request: Request, renderers: Any, format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return renderers[0], renderers[0].media_type


def described(frames: str) -> dict[Any, Any]:
    """A stream's `responses`, for the OpenAPI document."""
    return {(200, EVENT_STREAM): OpenApiResponse(FRAME, frames)}


def stream_response(request: Request, feed: Feed, login: Subject | None) -> StreamingHttpResponse:
    """Django sends the headers, and then `StreamingApplication` keeps the response open and feeds it."""
    scope = request.META.get("asgi.scope")
    if scope is None:
        return StreamingHttpResponse(_frames_so_far(feed, languages.current()), EVENT_STREAM, headers=HEADERS)
    if request.method == "GET":
        caller = request.user.pk or client_address(request)
        places.take(caller, STREAMS_PER_ACCOUNT if request.user.pk else STREAMS_PER_ADDRESS)
        scope[HANDOVER] = Handover(feed, login, caller, languages.current())
    return StreamingHttpResponse([PING], EVENT_STREAM, headers=HEADERS)


def _frames_so_far(feed: Feed, language: str) -> Iterator[bytes]:
    """A WSGI server, such as `runserver`, has no thread to spare. Its clients come back for more."""
    while True:
        with languages.override(language):
            batch = feed.read(Shared())
        yield batch.frames
        if not batch.more:
            return
