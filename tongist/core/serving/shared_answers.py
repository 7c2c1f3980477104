"""Lets a crowd of visitors, who all see the same, share one drawing of each address.

Each request is followed by a reading of the address's stamp, which decides whether a drawing is still true.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from a2wsgi.asgi_typing import HTTPScope, Send, SendEvent
from cachetools import TTLCache
from django.conf import settings
from django.db import connection
from django.http import parse_cookie
from django.urls import Resolver404, get_resolver

from tongist.core import languages, priority
from tongist.core.api.throttling import limiter_for
from tongist.core.db.faults import is_outage
from tongist.core.http.request_ids import request_id
from tongist.core.serving.exchange import Exchange, Handler
from tongist.core.serving.lanes import Crowded
from tongist.core.streams.feeds import Stamps, Subject, stamps_of

logger = logging.getLogger(__name__)

# No stamp holds the time of day, so an answer is drawn again. While there is no time for that, it lasts.
FRESH_SECONDS, KEPT_SECONDS = 10.0, 180.0
MOST_BYTES = 32 * 2**20
# Visitors gather between two readings of the stamps, which so take a fortieth of the process.
REST_FOR_WORK, LONGEST_REST_SECONDS = 40, 0.5
STAMP_PATIENCE_SECONDS = 3.0
KEPT_ADDRESSES = 1024
VARYING = (b"host", b"accept", languages.HEADER.lower().encode())
# A shared view sees no other header, so its answer can depend on none.
PASSED_ON = (*VARYING, b"accept-language", b"cookie", b"x-request-id")

View = TypeVar("View", bound=Callable[..., Any])
Headers = list[tuple[bytes, bytes]]


def shared_by_visitors(stamps: Stamps, view: View) -> View:
    """For a view `with_etag`, at an address with an `id`.

    `stamps` gives a `Stamp` for each id that is public, and leaves out the others.
    """
    vars(view)["visitors_stamps"] = stamps
    return view


class Stamp(NamedTuple):
    rights: object  # changes whenever something may have to be taken out of sight
    news: object  # changes with all else that is shown


class Answer(NamedTuple):
    status: int
    headers: Headers
    body: bytes

    @property
    def etag(self) -> bytes | None:
        """None unless anyone may have this answer. A page with a form sets a cookie."""
        headers = dict(self.headers)
        return headers.get(b"etag") if self.status == 200 and b"set-cookie" not in headers else None


class _Drawn(NamedTuple):
    stamp: Stamp
    at: float
    answer: Answer


class _Drawing:
    def __init__(self, stamp: Stamp) -> None:
        self.stamp, self.begun = stamp, False
        self.done = asyncio.Event()
        self.answer: Answer | None = None


class SharedAnswers:
    """Used on the event loop only."""

    def __init__(self, handler: Handler, run: Callable[[Exchange, Hashable], Awaitable[None]]) -> None:
        self._handler, self._run, self._stamps = handler, run, _StampReader()
        self._under_way: dict[Hashable, _Drawing] = {}
        self._drawn: TTLCache[Hashable, _Drawn] = TTLCache(
            MOST_BYTES, KEPT_SECONDS, getsizeof=lambda drawn: 16_384 + len(drawn.answer.body)
        )

    async def answer(self, scope: HTTPScope, address: str, send: Send) -> bool:
        """For a GET with no token or session. False if it must be answered like any other."""
        subject, key = _subject_of(scope["path"]), _key_of(scope)
        if subject is None or key is None or (stamp := await self._stamps.read(subject)) is None:
            return False
        drawn, drawing = self._drawn.get(key), self._under_way.get(key)
        answer, is_fresh = _reuse(drawn, stamp, scope["path"]) if drawn else (None, False)
        # One that still waits for a thread will show all that has happened by now.
        if drawing and not (drawing.begun and drawing.stamp != stamp):
            drawing.stamp = stamp
            if answer is None:
                await drawing.done.wait()
                answer = drawing.answer
        elif not is_fresh:
            try:
                await _send(scope, send, await self._draw(key, stamp, scope, address))
                return True
            except Crowded:
                if answer is None:
                    raise
        if answer is None or _is_over_its_rate(scope["path"], address):
            return False
        own_id = request_id(_header(scope, b"x-request-id").decode("latin-1")).encode()
        headers = [(name, own_id if name == b"x-request-id" else value) for name, value in answer.headers]
        await _send(scope, send, answer._replace(headers=headers))
        return True

    async def _draw(self, key: Hashable, stamp: Stamp, scope: HTTPScope, address: str) -> Answer:
        drawing = self._under_way[key] = _Drawing(stamp)
        messages: list[Any] = []

        def handler(*arguments: Any) -> Any:
            drawing.begun = True
            return self._handler(*arguments)

        async def keep(message: SendEvent) -> None:
            messages.append(message)

        whole = scope.copy()
        whole["headers"] = [header for header in scope["headers"] if header[0] in PASSED_ON]
        try:
            exchange = Exchange(handler, whole, b"", keep)
            await self._run(exchange, address)
            await exchange.finish()
            start, *pieces = messages
            answer = Answer(start["status"], start["headers"], b"".join(piece["body"] for piece in pieces))
            if answer.etag:
                drawing.answer = answer
                with suppress(ValueError):  # It may be too large to hold.
                    self._drawn[key] = _Drawn(drawing.stamp, time.monotonic(), answer)
            return answer
        finally:
            drawing.done.set()
            if self._under_way.get(key) is drawing:
                del self._under_way[key]


class _StampReader:
    """On a thread of its own, since the readers' may all be resting."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "stamps")
        self._asked: dict[Subject, asyncio.Future[Any]] = {}
        self._reading: asyncio.Task[None] | None = None

    async def read(self, subject: Subject) -> Stamp | None:
        """From a reading that begins after this call. None if there is none to be had."""
        if subject not in self._asked:
            self._asked[subject] = asyncio.get_running_loop().create_future()
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._keep_reading())
        stamp = self._asked[subject]
        await asyncio.wait([stamp], timeout=STAMP_PATIENCE_SECONDS)
        return stamp.result() if stamp.done() else None

    async def _keep_reading(self) -> None:
        while self._asked:
            asked, self._asked = self._asked, {}
            stamps, work = await asyncio.get_running_loop().run_in_executor(self._thread, _read, list(asked))
            for subject, stamp in asked.items():
                stamp.set_result(stamps.get(subject))
            await asyncio.sleep(min(REST_FOR_WORK * work, LONGEST_REST_SECONDS))


def _reuse(drawn: _Drawn, stamp: Stamp, path: str) -> tuple[Answer | None, bool]:
    """Its answer if that may still be given, and whether to give it without trying to draw a new one."""
    age, in_a_rush = time.monotonic() - drawn.at, priority.moves_queue()
    if drawn.stamp == stamp:
        return drawn.answer, age < FRESH_SECONDS or in_a_rush
    # A page that is told its age looks again. A program might wait for a change that has come already.
    if in_a_rush and age < FRESH_SECONDS and drawn.stamp.rights == stamp.rights and not _is_api(path):
        return drawn.answer._replace(headers=[*drawn.answer.headers, (b"age", b"%d" % age)]), True
    return None, False


def _read(subjects: list[Subject]) -> tuple[dict[Subject, object], float]:
    """With its CPU time."""
    began = time.thread_time()
    try:
        stamps = stamps_of(subjects)
    except Exception as error:
        logger.warning("Visitors cannot share answers: %s", error, exc_info=not is_outage(error))
        connection.close()
        return {}, LONGEST_REST_SECONDS
    return stamps, time.thread_time() - began


@lru_cache(maxsize=KEPT_ADDRESSES)
def _subject_of(path: str) -> Subject | None:
    with suppress(Resolver404):
        match = get_resolver().resolve(path)
        if stamps := getattr(match.func, "visitors_stamps", None):
            return Subject("", stamps, match.kwargs["id"])
    return None


def _key_of(scope: HTTPScope) -> Hashable | None:
    """None with a cookie that may tell who asks. Only a page with a form reads the CSRF cookie."""
    cookies = parse_cookie(_header(scope, b"cookie", b"; ").decode("latin-1"))
    cookies.pop(settings.CSRF_COOKIE_NAME, None)
    if not cookies.keys() <= settings.IMPERSONAL_COOKIES:
        return None
    varying = (_header(scope, name) for name in VARYING)
    language = languages.of_browser(_header(scope, b"accept-language").decode("latin-1"))
    return scope.get("scheme"), scope["path"], scope["query_string"], language, *varying, *cookies.items()


def _header(scope: HTTPScope, name: bytes, joint: bytes = b",") -> bytes:
    return joint.join(value for given, value in scope["headers"] if given == name)


def _is_api(path: str) -> bool:
    return path.startswith("/api/")


def _is_over_its_rate(path: str, address: str) -> bool:
    limiter = limiter_for("requests" if _is_api(path) else "pages", settings.RATE_LIMIT)
    return bool(limiter and limiter.take(address))


async def _send(scope: HTTPScope, send: Send, answer: Answer) -> None:
    known = [tag.strip().removeprefix(b"W/") for tag in _header(scope, b"if-none-match").split(b",")]
    if answer.etag and (answer.etag in known or b"*" in known):
        about_the_body = (b"content-length", b"content-type")
        answer = Answer(304, [header for header in answer.headers if header[0] not in about_the_body], b"")
    await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
    await send({"type": "http.response.body", "body": answer.body})
