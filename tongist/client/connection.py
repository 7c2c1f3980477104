"""Requests and streams that outlast a lost connection, a rate limit and a restart."""

import json
import logging
import random
import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import httpx

from tongist.client.errors import TongistError, Unreachable, error_in, not_tongist

logger = logging.getLogger("tongist.client")

API = "/api/v1"
# A stream is pinged more often than this, so one that stays silent for so long is dead.
TIMEOUT = httpx.Timeout(30, connect=5)
# A clock may have only 4 s left after an outage, and a move must still be chosen in them.
FIRST_WAIT, LONGEST_WAIT = 0.1, 2.0
# After these the server has certainly done nothing. After a proxy's 502 or 504 it may have, and after a 503
# too: the database may have failed just as it committed.
NOT_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
THROTTLED, UNAVAILABLE, LOST_BY_A_PROXY = 429, 503, (502, 504)


class Frame(NamedTuple):
    name: str
    data: Any
    id: str | None = None


PING = Frame("ping", None)


class Backoff:
    """Waits ever longer between the attempts at one thing, until patience runs out."""

    def __init__(self, patience: float) -> None:
        self.give_up_at = time.monotonic() + patience
        self.seconds = FIRST_WAIT

    def wait_or_raise(self, error: TongistError, retry_after: str = "") -> None:
        # The spread keeps a restarted server's clients from all returning at once.
        wait = max(int(retry_after) if retry_after.isdecimal() else 0, self.seconds * random.uniform(0.5, 1))
        if time.monotonic() + wait > self.give_up_at:
            raise error
        logger.log(logging.INFO if self.seconds == FIRST_WAIT else logging.DEBUG, "%s Trying again.", error)
        time.sleep(wait)
        self.seconds = min(2 * self.seconds, LONGEST_WAIT)


class Connection:
    def __init__(self, url: str, token: str | None, patience: float) -> None:
        self.url, self.patience = _server_address(url), patience
        self.http = httpx.Client(base_url=self.url + API, headers=_credentials(token), timeout=TIMEOUT)

    def call(self, method: str, route: str, body: object = None, key: str | None = None) -> Any:
        """Sends a request again only where that cannot do a thing twice: it is a GET, or it has a key."""
        headers = {} if key is None else {"Idempotency-Key": key}
        request = self.http.build_request(method, route, json=body, headers=headers)
        answer = self._send(request, repeatable=request.method == "GET" or key is not None)
        try:
            return None if answer.status_code == 204 else answer.json()
        except ValueError:
            raise not_tongist(answer) from None

    def frames(self, route: str, last_id: str | None = None) -> Iterator[Frame]:
        """A stream up to its `end`, resumed whenever it breaks. Each connection starts with a PING."""
        while True:
            headers = {} if last_id is None else {"Last-Event-ID": last_id}
            request = self.http.build_request("GET", route, headers=headers)
            answer = self._send(request, repeatable=True, stream=True)
            try:
                if not answer.headers.get("Content-Type", "").startswith("text/event-stream"):
                    raise not_tongist(answer)
                yield PING
                for frame in _read_frames(answer.iter_lines()):
                    if frame.name == "end":
                        return
                    last_id = frame.id or last_id
                    yield frame
            except httpx.TransportError as error:
                logger.debug("The stream broke: %r", error)
            finally:
                answer.close()
            time.sleep(random.uniform(FIRST_WAIT, 5 * FIRST_WAIT))

    def _send(self, request: httpx.Request, *, repeatable: bool, stream: bool = False) -> httpx.Response:
        backoff = Backoff(self.patience)
        while True:
            try:
                answer = self.http.send(request, stream=stream)
                if answer.is_success:
                    return answer
                answer.read()
            except httpx.TransportError as fault:
                silence = f"No answer from {self.url}: {str(fault).rstrip('.') or type(fault).__name__}."
                if not (repeatable or isinstance(fault, NOT_SENT)):
                    raise Unreachable(f"{silence} The request may have been carried out.") from fault
                backoff.wait_or_raise(Unreachable(silence))
                continue
            status, error = answer.status_code, error_in(answer)
            if status in LOST_BY_A_PROXY:
                error = Unreachable(f"No answer from {self.url}: its proxy says {status}.")
            if status not in (THROTTLED, UNAVAILABLE, *LOST_BY_A_PROXY):
                raise error
            if status != THROTTLED and not repeatable:
                raise Unreachable(f"{error} The request may have been carried out.") from error
            backoff.wait_or_raise(error, answer.headers.get("Retry-After", ""))


def _read_frames(lines: Iterable[str]) -> Iterator[Frame]:
    """Tongist writes each field on one line. A frame that was cut short is dropped, and comes again."""
    fields: dict[str, str] = {}
    for line in lines:
        if line.startswith(":"):
            yield PING
        elif line:
            name, _, value = line.partition(":")
            fields[name] = value.removeprefix(" ")
        else:
            if "data" in fields:
                yield Frame(fields.get("event", "message"), json.loads(fields["data"]), fields.get("id"))
            fields = {}


def _server_address(typed: str) -> str:
    address = typed.strip()
    address = (address if "://" in address else f"http://{address}").rstrip("/").removesuffix(API)
    try:
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and url.host and " " not in address and (url.port or 0) < 2**16:
            return address
    except httpx.InvalidURL:
        pass
    raise TongistError(f"{typed!r} is not a server's address, such as http://127.0.0.1:8000.")


def _credentials(token: str | None) -> dict[str, str]:
    if token is None:
        return {}
    # People paste `Bearer TOKEN`, and the whole line that `adduser` prints.
    words = token.split()
    if not words or not (words[-1].isascii() and words[-1].isprintable()):
        raise TongistError("That is not a token. One starts with tg_, and has only letters, digits, - and _.")
    return {"Authorization": f"Bearer {words[-1]}"}
