"""Reads a move as a player posts it. A malformed move is a different error from an illegal one."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, get_args

import msgspec

from games.engine import commands
from games.engine.cards import Card, read_card
from games.translation import gettext as _

MOVE_TYPES: dict[str, type[commands.Move]] = {
    str(kind.__struct_config__.tag): kind for kind in get_args(commands.AnyMove)
}
_FIELDS = {
    name: {field.encode_name: field for field in msgspec.structs.fields(kind) if field.name != "seat"}
    for name, kind in MOVE_TYPES.items()
}


class Malformed(ValueError):
    def __init__(self, field: str, reason: str) -> None:
        super().__init__(f"{field}: {reason}")
        self.field = field
        self.reason = reason


class PostedMove(NamedTuple):
    """A move whose seat is not known yet, and the view that it was chosen from."""

    type: str
    values: dict[str, Any]
    seq: int | None

    def by(self, seat: int) -> commands.Move:
        return MOVE_TYPES[self.type](seat, **self.values)


def read_move(body: Mapping[str, Any]) -> PostedMove:
    given = body.get("type")
    name = given.strip().lower() if isinstance(given, str) else None
    if name not in _FIELDS:
        raise Malformed("type", _("Give one of {kinds}.").format(kinds=", ".join(MOVE_TYPES)))
    fields = _FIELDS[name]
    for key in body:
        if key not in fields and key not in ("type", "seq"):
            takes = ", ".join(["type", *fields, "seq"])
            raise Malformed(
                key[:60],
                _("A {name} move has no such field. It takes {takes}.").format(name=name, takes=takes),
            )
    values = {}
    for key, field in fields.items():
        if body.get(key) is not None:
            values[field.name] = _READERS[key](key, body[key])
        elif field.required:
            raise Malformed(key, _("A {name} move needs this field.").format(name=name))
    return PostedMove(name, values, None if body.get("seq") is None else _count("seq", body["seq"]))


def _card(key: str, value: object) -> Card:
    card = read_card(value) if isinstance(value, str) else None
    if card is None:
        raise Malformed(
            key, _('That is not a card. Write its rank and then its suit, such as "7H", "10D" or "QS".')
        )
    return card


def _count(key: str, value: object) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not 0 <= value < 2**31:
        raise Malformed(key, _("Give a whole number from 0, without quotes."))
    return value


def _entropy(key: str, value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(commands.ENTROPY_PATTERN, value):
        raise Malformed(key, _("Give up to 64 ASCII letters and digits."))
    return value


_READERS: dict[str, Callable[[str, object], Any]] = {
    "card": _card,
    "claim": _card,
    "as": _card,
    "target": _count,
    "entropy": _entropy,
}
