"""Runs Django's WSGI handler, which is quicker than its ASGI one, on a few threads behind uvicorn."""

import random
import re
from collections.abc import Hashable
from functools import cache, partial

from a2wsgi.asgi_typing import HTTPScope, Receive, Send
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.http import parse_header_parameters
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tongist.core import languages
from tongist.core.api.errors import OUTAGE_RETRY_SECONDS, refuse
from tongist.core.api.throttling import network_of
from tongist.core.arrivals import Arrival
from tongist.core.http.any_origin import AnyOrigin
from tongist.core.http.content_policy import EMBEDS, content_security_policy
from tongist.core.limits.concurrency import ConcurrencyLimit
from tongist.core.problems import Problem, TooSoon
from tongist.core.serving.exchange import Exchange, Handler
from tongist.core.serving.lanes import Crowded, Lanes
from tongist.core.serving.second_press import answer_patiently
from tongist.core.serving.shared_answers import SharedAnswers

PASSWORDS_WAITING_PER_ADDRESS = 200
MAX_ADDRESS_BYTES = 8 * 1024
MAX_HEADER_BYTES = 32 * 1024
# Some clients label every body as Latin-1.
CHARSETS = ("utf-8", "utf8", "us-ascii", "iso-8859-1")
ENCODED_PARAMETER = re.compile(r"\*\s*=")
BUSY = Problem(
    503,
    "busy",
    gettext_lazy("Too many people are reading just now. Games go on. Try again in a few seconds."),
)

Headers = list[tuple[bytes, bytes]]


class WSGIBridge:
    """Waits for the body before it takes a thread, so that stalled uploads cannot occupy them all."""

    def __init__(self, handler: Handler, token_handler: Handler | None = None) -> None:
        """`token_handler` answers the requests of play that come with a token."""
        self.handler, self.token_handler = handler, token_handler or handler
        self.lanes = Lanes()
        self.shared = SharedAnswers(handler, self.lanes.readers.run)
        # A second press waits here for the first, and not on a thread for the first's locks.
        self.form_limit = ConcurrencyLimit(1)

    async def __call__(self, scope: HTTPScope, receive: Receive, send: Send) -> None:
        if problem := _oversized(scope) or _unreadable_type(scope):
            await _refuse(scope, send, problem)
            return
        body = await _read_body(receive)
        if body is None:
            return
        method, path, headers, lanes = scope["method"], scope["path"], dict(scope["headers"]), self.lanes
        token, cookies = headers.get(b"authorization", b""), headers.get(b"cookie", b"")
        has_session = settings.SESSION_COOKIE_NAME.encode() in cookies
        # Unchecked, but nobody can send another's credentials, and so nobody can take another's slots.
        caller: Hashable = token or cookies or _address(scope)
        lane = lanes.choose(method, path, caller, has_credentials=bool(token) or has_session)
        if lane is lanes.passwords:
            caller = _address(scope)
            if lane.callers.pending(caller) >= PASSWORDS_WAITING_PER_ADDRESS:
                await _refuse(scope, send, TooSoon(_("Too many people are logging in from here."), 5))
                return
        is_api = path.startswith("/api/")
        is_form = method == "POST" and not is_api
        is_play = is_api and lane in (lanes.moves, lanes.tables)
        handler = self.token_handler if is_play and token.startswith(b"Bearer ") else self.handler

        async def answer(send: Send) -> None:
            exchange = Exchange(handler, scope, body, send)
            if is_form and lane is not lanes.passwords:  # Those take turns already.
                async with self.form_limit.slot((caller, path)):
                    await lane.run(exchange, caller)
            else:
                await lane.run(exchange, caller)
            arrival.answered()
            await exchange.finish()  # With no slot, which a slow reader would keep.

        is_visit = lane is lanes.readers and method == "GET" and not (token or has_session)
        in_a_crowd = is_visit and lanes.readers.is_busy()
        with Arrival(method, path) as arrival:
            try:
                if in_a_crowd and await self.shared.answer(scope, _address(scope), send):
                    return
                await (answer_patiently(scope, send, answer) if is_form else answer(send))
            except Crowded:
                await _shed(scope, send)


def _address(scope: HTTPScope) -> str:
    client = scope.get("client")
    return network_of(client[0]) if client else ""


def _oversized(scope: HTTPScope) -> Problem | None:
    if len(scope["path"]) + len(scope["query_string"]) > MAX_ADDRESS_BYTES:
        return Problem(
            414,
            "address_too_long",
            _("The address is over {max_address_bytes} KiB long.").format(
                max_address_bytes=MAX_ADDRESS_BYTES // 1024
            ),
        )
    if sum(len(name) + len(value) for name, value in scope["headers"]) > MAX_HEADER_BYTES:
        detail = _(
            "The headers are over {max_header_bytes} KiB. In a browser, clear this site's cookies."
        ).format(max_header_bytes=MAX_HEADER_BYTES // 1024)
        return Problem(431, "headers_too_large", detail)
    return None


def _unreadable_type(scope: HTTPScope) -> Problem | None:
    """Django fails on these as it builds the request, where no error handler applies."""
    for header in (b"content-type", b"accept"):
        text = b",".join(value for name, value in scope["headers"] if name == header).decode("latin-1")
        if ENCODED_PARAMETER.search(text):
            return Problem(
                400,
                "bad_request",
                _("{title} takes no parameter like name*=.").format(title=header.decode().title()),
            )
        # Even the query is read in the codec that is named here.
        if header == b"content-type" and ";" in text:
            charset = parse_header_parameters(text)[1].get("charset", "utf-8")
            if charset.lower() not in CHARSETS:
                return Problem(415, "unsupported_media_type", _("Send UTF-8, and name no other charset."))
    return None


async def _refuse(scope: HTTPScope, send: Send, problem: Problem) -> None:
    """Takes no thread."""
    await _send(send, problem.status, *_refusal(scope["path"], problem, _language(scope)))


async def _shed(scope: HTTPScope, send: Send) -> None:
    area = next((area for area in ("/api/v1/", "/api/", EMBEDS) if scope["path"].startswith(area)), "/")
    headers, body = _busy(area, _language(scope))
    if not area.startswith("/api/"):
        # A browser ignores Retry-After. The spread keeps a crowd from returning at once.
        seconds = random.randint(OUTAGE_RETRY_SECONDS, 3 * OUTAGE_RETRY_SECONDS)
        headers = [*headers, (b"refresh", b"%d" % seconds)]
    await _send(send, BUSY.status, headers, body)


@cache
def _busy(area: str, language: str) -> tuple[Headers, bytes]:
    """Drawn once, since it is sent when there is no time to spare."""
    return _refusal(area, BUSY, language)


def _language(scope: HTTPScope) -> str:
    """There is no time to look the account up."""
    name = languages.HEADER.lower().encode() if scope["path"].startswith("/api/") else b"accept-language"
    return languages.of_browser(dict(scope["headers"]).get(name, b"").decode("latin-1"))


def _refusal(path: str, problem: Problem, language: str) -> tuple[Headers, bytes]:
    request = HttpRequest()
    request.method, request.path_info = "GET", path
    with languages.override(language):
        response = AnyOrigin(content_security_policy(partial(refuse, problem=problem)))(request)
    assert isinstance(response, HttpResponse)
    return [(name.lower().encode(), value.encode()) for name, value in response.items()], response.content


async def _send(send: Send, status: int, headers: Headers, body: bytes) -> None:
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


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
