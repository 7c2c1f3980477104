"""The one place that talks to a receiver. It touches no database.

It uses httpx's transport and no client, so nothing follows a redirect, takes a proxy from the environment,
keeps a cookie, unpacks an answer or logs the address.
"""

import asyncio
import logging
import ssl
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

import httpx
from django.conf import settings

from tongist.core import priority
from tournaments.models import Webhook
from tournaments.services.webhooks import answers, guard, signatures
from tournaments.services.webhooks.answers import Answer, Error

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 10.0  # for all of one attempt: the look-up, the connection and the answer
CONNECT_SECONDS = 3.0  # for an address that has others after it
BODY_SECONDS = 1.0
MOST_READ = 16_000
PAUSE_FOR_MOVES_SECONDS = 0.005


async def post_in_order(
    webhook: Webhook, messages: Iterable[tuple[str, bytes]], until: float
) -> list[Answer]:
    """Each is an id and a body. It stops when one fails or asks for a wait, and begins none after `until`."""
    answered: list[Answer] = []
    async with httpx.AsyncHTTPTransport(verify=tls_context()) as transport:
        receiver = _Receiver(webhook, transport)
        for message_id, body in messages:
            if time.monotonic() > until:
                break
            answered.append(answer := await receiver.attempt(message_id, body))
            if answer.error or answer.wait:
                break
            if priority.moves.under_way:
                await asyncio.sleep(PAUSE_FOR_MOVES_SECONDS)
    return answered


@cache
def tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class _Receiver:
    def __init__(self, webhook: Webhook, transport: httpx.AsyncHTTPTransport) -> None:
        self.webhook, self.transport = webhook, transport
        self.url = httpx.URL(webhook.url)
        self.host = guard.host_of(self.url)
        self.agent = "Tongist"
        if webhook.style == Webhook.Style.DISCORD:
            self.agent = f"DiscordBot ({settings.PUBLIC_URL}, 1) Tongist"
            if f".{self.host}".endswith((".discord.com", ".discordapp.com")):
                # Otherwise Discord answers before it has stored the message.
                self.url = self.url.copy_set_param("wait", "true")
        self.addresses: list[str] = []

    async def attempt(self, message_id: str, body: bytes) -> Answer:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                response = await self._send(message_id, body)
        except Exception as error:
            return Answer(self._error_of(error))
        return answers.read(response.status_code, response.headers, await _beginning_of(response))

    async def _send(self, message_id: str, body: bytes) -> httpx.Response:
        self.addresses = self.addresses or await guard.addresses_of(self.host)
        headers = {
            "host": self.url.netloc.decode("ascii"),
            "content-type": "application/json",
            "user-agent": self.agent,
            **signatures.headers(self.webhook.secret, message_id, body),
        }
        while True:
            has_others = len(self.addresses) > 1
            request = httpx.Request(
                "POST",
                self.url.copy_with(host=self.addresses[0]),
                headers=headers,
                content=body,
                # The certificate must be the name's, though the connection is made to an address.
                extensions={
                    "sni_hostname": self.host,
                    "timeout": {"connect": CONNECT_SECONDS if has_others else None},
                },
            )
            try:
                return await self.transport.handle_async_request(request)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if not has_others:
                    raise
                del self.addresses[0]

    def _error_of(self, error: BaseException) -> Error:
        match error:
            case guard.NotPublic():
                return Error.NOT_PUBLIC
            case guard.Unresolved():
                return Error.UNRESOLVED
            case TimeoutError() | httpx.TimeoutException():
                return Error.TIMEOUT
            case httpx.ConnectError():
                return Error.TLS if _comes_from_tls(error) else Error.UNREACHABLE
            case httpx.TransportError() | OSError():
                return Error.BAD_ANSWER
        # Its words might quote the address.
        logger.error("Could not post to webhook %s: %s", self.webhook.id, type(error).__name__)
        return Error.INTERNAL


async def _beginning_of(response: httpx.Response) -> bytes:
    """The status has settled the matter. A short body may name a wait, and reading it saves a connection."""
    body = b""
    with suppress(httpx.TransportError, OSError):
        try:
            async with asyncio.timeout(BODY_SECONDS):
                async for piece in response.aiter_raw():
                    body += piece
                    if len(body) > MOST_READ:
                        break
        finally:
            await response.aclose()
    return body[:MOST_READ]


def _comes_from_tls(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    return error is not None
