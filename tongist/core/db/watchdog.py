"""Frees a web process's threads from a PostgreSQL that has stopped answering.

A frozen server keeps its connections open, and a query would wait on one for ever. A limit on each query
would also cut honest waits for a lock, so only the heartbeat is timed, and its silence cuts every connection.
"""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakSet

import psycopg
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 10.0

_hung = threading.Event()
_connections: WeakSet[psycopg.Connection[Any]] = WeakSet()
_connections_lock = threading.Lock()


@contextmanager
def expecting_an_answer() -> Iterator[None]:
    """For a quick use of the database. If it takes too long, it fails, and so does every other."""
    connection.ensure_connection()  # This has a time limit of its own.
    _hung.clear()
    alarm = threading.Timer(PATIENCE_SECONDS, _cut_connections)
    alarm.daemon = True
    if connection.vendor == "postgresql":
        alarm.start()
    try:
        yield
    finally:
        alarm.cancel()


def database_is_hung() -> bool:
    """From when the connections were cut until a new one is answered."""
    return _hung.is_set()


@receiver(connection_created)
def _remember(connection: BaseDatabaseWrapper, **kwargs: object) -> None:
    if connection.vendor == "postgresql":
        with _connections_lock:
            _connections.add(connection.connection)


def _cut_connections() -> None:
    logger.error("The database has not answered for %g s, so its connections are dropped", PATIENCE_SECONDS)
    _hung.set()
    with _connections_lock:
        connections = list(_connections)
    for each in connections:
        # Closing is for the thread that owns it. Shutting the socket down wakes that thread with an error.
        with (
            suppress(OSError, psycopg.Error),
            socket.fromfd(each.fileno(), socket.AF_INET, socket.SOCK_STREAM) as line,
        ):
            line.shutdown(socket.SHUT_RDWR)
