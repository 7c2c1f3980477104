"""The form of the table: one row for a method at an address."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from tests.access.hostile import hostile
from tests.access.roles import SITE, Scope

WHY = {"reason": hostile("Reason")}
NAME = {"name": hostile("Name")}
LATER = {"starts_at": "2099-01-01T20:00"}


@dataclass(frozen=True)
class Row:
    method: str
    address: str  # Names in braces, here and in the body, are the world's ids.
    who: frozenset  # May do it, provided that the scope lets them know of it.
    body: dict = field(default_factory=dict)
    scope: Scope = SITE
    answer: int | None = None  # For those who may, where it is not the usual success.
    refusal: int | None = None  # For accounts that may not, where it is not the usual 403 or 404.
    changes: bool = True  # A write that is let through leaves something in the database,
    journalled: bool = True  # and in a league, one line by its actor.
    needs_csrf: bool = True  # False where the proof is in the request, and no cookie counts.
    open_cards: bool = False  # It tells of games that are over, or of the rules.
    catch_all: bool = False

    def __str__(self):
        return f"{self.method} {self.address}"

    @cached_property
    def is_api(self):
        return self.address.startswith("/api/")

    @cached_property
    def is_admin(self):
        return self.address.startswith("/admin/")

    def known_to(self, is_public):
        return self.scope.public if is_public else self.scope.private

    def allowed(self, is_public):
        return self.who & self.known_to(is_public)


def get(address, who, **options):
    return [Row("GET", address, who, **options)]


def post(address, who, body=None, **options):
    return [Row("POST", address, who, body or {}, **options)]


def patch(address, who, body, **options):
    return [Row("PATCH", address, who, body, **options)]


def delete(address, who, **options):
    return [Row("DELETE", address, who, **options)]


def form(address, who, body=None, **options):
    """A page, and the sending of its form."""
    return get(address, who) + post(address, who, body, **options)


def under(prefix, scope, *groups):
    return [replace(row, address=prefix + row.address, scope=scope) for rows in groups for row in rows]


def filled(value, ids):
    match value:
        case str():
            return value.format_map(ids)
        case list():
            return [filled(item, ids) for item in value]
        case dict():
            return {filled(name, ids): filled(item, ids) for name, item in value.items()}
    return value
