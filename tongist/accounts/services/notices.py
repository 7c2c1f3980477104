"""What services tell an account. Each transport, of which mail is one, takes what it can carry."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol
from uuid import UUID

from tongist.accounts.models import User


class Notice(NamedTuple):
    user: User
    kind: str  # by which an account turns it off
    # Text is taken as it is. Lazy text or a phrase is worded in the account's language.
    subject: object
    body: object
    link: str = ""  # the page that it is about
    key: str = ""  # an account is told once for each key, so a sweep may emit a notice again and again
    until: datetime | None = None  # it is dropped if it cannot be sent before this
    secret: bool = False  # it holds a way into the account
    to: str = ""  # the one mailbox that it is for, whatever becomes of the account's address


class Told(NamedTuple):
    key: str
    user: UUID
    at: datetime


class Transport(Protocol):
    carries_secrets: bool

    def is_set_up(self) -> bool: ...

    def queue(self, notices: Sequence[Notice]) -> int:
        """Stores them in the caller's transaction, for a worker to send. Returns how many are wanted."""

    def told_since(self, kind: str, since: datetime) -> Iterable[Told]: ...


_transports: list[Transport] = []
_checks: dict[str, Callable[[str], bool]] = {}


def register(transport: Transport) -> None:
    _transports.append(transport)


def register_check(kind: str, holds: Callable[[str], bool]) -> None:
    """For a kind of notice that can be overtaken while it waits. `holds` is given its key."""
    _checks[kind] = holds


def still_holds(kind: str, key: str) -> bool:
    """A transport asks just before it sends."""
    return kind not in _checks or _checks[kind](key)


def can_notify() -> bool:
    return bool(_set_up())


def emit(notices: Iterable[Notice]) -> int:
    """Returns how many were wanted, over all transports. With none set up, `notices` is not even read."""
    transports = _set_up()
    emitted = list(notices) if transports else []
    return sum(
        transport.queue([notice for notice in emitted if transport.carries_secrets or not notice.secret])
        for transport in transports
    )


def told_since(kind: str, since: datetime) -> list[Told]:
    """Oldest first."""
    told = (one for transport in _set_up() for one in transport.told_since(kind, since))
    return sorted(told, key=lambda one: one.at)


def _set_up() -> list[Transport]:
    return [transport for transport in _transports if transport.is_set_up()]
