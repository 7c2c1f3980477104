"""Which addresses a webhook may reach. No refusal repeats the address, which is a credential."""

import asyncio
import socket
import threading
from concurrent.futures import Future
from ipaddress import ip_address

import httpx
from django.conf import settings
from django.utils.translation import gettext as _

from tongist.core import public_addresses
from tongist.core.problems import Invalid

LONGEST_URL = 2000


class NotPublic(Exception):
    pass


class Unresolved(Exception):
    pass


def checked_url(typed: str) -> str:
    """No name is looked up here: it could resolve otherwise by the time that anything is sent."""
    text = typed.strip()
    if len(text) > LONGEST_URL:
        raise Invalid("url", _("Use at most {most} characters.").format(most=LONGEST_URL))
    try:
        url = httpx.URL(text)
        host = host_of(url)
        is_whole = url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 2**16
    except (httpx.InvalidURL, ValueError):
        is_whole = False
    if not is_whole or url.port == 0 or not text.isprintable() or " " in text:
        raise Invalid("url", _("Give a whole address that begins with https:// or http://."))
    if url.userinfo:
        raise Invalid("url", _("Leave the user name and password out of the address."))
    if not public_addresses.is_host(host):
        raise Invalid("url", _("The host must be a name, or an IP address in its usual form."))
    if public_addresses.is_plainly_private(host) and not _is_named(host):
        raise Invalid("url", why_private())
    return str(url.copy_with(fragment=None))


def why_private() -> str:
    return _(
        "That host is not on the public internet. "
        "The server's operator can allow it with TONGIST_WEBHOOK_PRIVATE_HOSTS."
    )


def host_of(url: httpx.URL) -> str:
    return public_addresses.canonical(url.raw_host.decode("ascii"))


async def addresses_of(host: str) -> list[str]:
    """The caller connects to these, and not to the name, which might resolve otherwise a second time."""
    if public_addresses.is_plainly_private(host) and not _is_named(host):
        raise NotPublic
    if public_addresses.literal(host):
        return [host]
    found = await _resolved(host)
    if not _is_named(host) and not all(public_addresses.is_public(ip_address(one)) for one in found):
        raise NotPublic
    return found


def look_up(host: str) -> list[str]:
    if host.endswith(".invalid"):  # Reserved for names that cannot exist.
        return []
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


async def _resolved(host: str) -> list[str]:
    """A look-up cannot be cut short, so it gets its own thread: slow ones would fill a shared pool."""
    answer: Future[list[str]] = Future()
    answer.set_running_or_notify_cancel()

    def ask() -> None:
        try:
            answer.set_result(look_up(host))
        except (OSError, UnicodeError):
            answer.set_result([])

    threading.Thread(target=ask, name="webhook-lookup", daemon=True).start()
    if not (found := await asyncio.wrap_future(answer)):
        raise Unresolved
    return list(dict.fromkeys(found))


def _is_named(host: str) -> bool:
    return host in settings.WEBHOOK_PRIVATE_HOSTS
