"""Tells one sent form from another, and seals an answer so that only the same form opens it."""

import hashlib
import os
from functools import partial

import msgspec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import constant_time_compare, salted_hmac

NONCE_BYTES = 12


class Answer(msgspec.Struct):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    body: bytes
    # The browser's cookies if it threw this answer away, and if it took them in but stayed on the form.
    browsers: tuple[str, str]


class SentForm:
    """Each showing of a form has a random CSRF token of its own, which the server never stores.

    The key and the seal both come from it. So what is stored gives away neither the answer nor a way to test
    a guess at a password, even to someone who has the server's secret key.
    """

    def __init__(self, request: HttpRequest) -> None:
        self._cookies = request.COOKIES
        sent = msgspec.msgpack.encode([request.get_full_path(), list(request.POST.lists()), _files(request)])
        self.key = _digest("key", sent).hex()
        self.browser = _digest("browser", self._cookies[settings.CSRF_COOKIE_NAME].encode()).hex()
        self._cipher = AESGCM(_digest("seal", sent))

    def seal(self, response: HttpResponse) -> bytes:
        after = self._cookies | {name: cookie.value for name, cookie in response.cookies.items()}
        answer = Answer(
            response.status_code,
            dict(response.items()),
            [cookie.OutputString() for cookie in response.cookies.values()],
            response.content,
            (_credentials(self._cookies), _credentials(after)),
        )
        nonce = os.urandom(NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, msgspec.msgpack.encode(answer), None)

    def unseal(self, sealed: bytes) -> HttpResponse | None:
        """None for another browser, or for one that has logged in or out since."""
        opened = self._cipher.decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], None)
        answer = msgspec.msgpack.decode(opened, type=Answer)
        if not any(constant_time_compare(_credentials(self._cookies), one) for one in answer.browsers):
            return None
        location = answer.headers.get("Location")
        kind = partial(HttpResponseRedirect, location) if location else HttpResponse
        response = kind(content=answer.body, status=answer.status, headers=answer.headers)
        for cookie in answer.cookies:
            response.cookies.load(cookie)
        return response


def is_a_sent_form(request: HttpRequest) -> bool:
    return (
        request.method == "POST"
        and not request.path_info.startswith("/api/")
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and bool(request.POST.get("csrfmiddlewaretoken"))
    )


def _files(request: HttpRequest) -> list[tuple[str, str | None, bytes]]:
    """The body's own bytes will not do, since a browser parts it with a new boundary each time."""
    found = []
    for field, files in request.FILES.lists():
        for file in files:
            found.append((field, file.name, hashlib.sha256(file.read()).digest()))
            file.seek(0)
    return found


def _credentials(cookies: dict[str, str]) -> str:
    return f"{cookies[settings.CSRF_COOKIE_NAME]};{cookies.get(settings.SESSION_COOKIE_NAME, '')}"


def _digest(purpose: str, value: bytes) -> bytes:
    return salted_hmac(f"sent form {purpose}", value, algorithm="sha256").digest()
