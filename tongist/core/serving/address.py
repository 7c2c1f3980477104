"""Where the server listens, and by which names it may be reached."""

import errno
import ipaddress
import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError

from tongist.core import data_folder

logger = logging.getLogger(__name__)

# A client that acknowledges nothing for this long is gone, such as a phone that left the network mid-stream.
VANISHED_MILLISECONDS = 60_000


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"--port must be between 0 and 65535, not {port}.")
    try:
        family, _, _, _, address = min(socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM))
        listener = socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError) as error:
        raise CommandError(f"Cannot listen on {host!r}: no such host. Check --host.") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is already in use. Choose another with --port.") from error
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, VANISHED_MILLISECONDS)
    return listener


def publish(listener: socket.socket) -> str:
    """Make links point at this listener and let its visitors in, unless the settings say otherwise."""
    if settings.CONFIGURED_URL:
        return str(settings.CONFIGURED_URL)
    host, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(host)
    name = f"[{host}]" if address.version == 6 else host
    if address.is_unspecified:
        name = next((named for named in settings.CONFIGURED_HOSTS if named[0] not in "*."), "127.0.0.1")
    if not settings.CONFIGURED_HOSTS:
        # On a club's network, people reach the server by whichever name or number works for them.
        allowed = name if address.is_loopback else "*"
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, allowed]
        os.environ["TONGIST_ALLOWED_HOSTS"] = allowed  # For web processes that are yet to start.
    url = settings.PUBLIC_URL = f"http://{name}:{port}"
    return url


@contextmanager
def remembered(url: str) -> Iterator[None]:
    """Tells other commands where this server is, unless the settings or another running server do."""
    if settings.CONFIGURED_URL:
        yield
        return
    with data_folder.claiming_address(settings.DATA_DIR, url) as claimed:
        if not claimed:
            logger.warning(
                "Another server uses the data folder %s, at %s, and commands print links to that one. "
                "Set TONGIST_URL if both are one installation, or TONGIST_DATA_DIR to keep them apart.",
                settings.DATA_DIR,
                data_folder.last_address(settings.DATA_DIR),
            )
        yield
