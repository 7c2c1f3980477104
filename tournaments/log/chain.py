"""A line's canonical text, the hash chain over those texts, and the message that gets signed."""

import hashlib
from datetime import datetime
from typing import NamedTuple

import msgspec

from games.translation import gettext as _
from tournaments.log.lines import LINE_TYPES, Line

HEAD_FORMAT = "tongist-head/1"


class Logged(NamedTuple):
    """A line in its place in a log."""

    seq: int
    at: datetime
    line: Line
    hash: str


class UnreadableLine(ValueError):
    pass


class _Envelope(msgspec.Struct, forbid_unknown_fields=True):
    seq: int
    type: str
    at: datetime
    data: msgspec.Raw


# Keys are ASCII and there are no floats, so sorted compact JSON is exactly RFC 8785.
_encode = msgspec.json.Encoder(order="sorted").encode


def canonical_text(seq: int, line: Line, at: datetime) -> str:
    return _encode({"seq": seq, "type": line.type, "at": at, "data": line}).decode()


def read_line(text: str, hash_: str) -> Logged:
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
        if envelope.type not in LINE_TYPES:
            raise UnreadableLine(
                _("This program knows no line of the type {type}").format(type=repr(envelope.type[:40]))
            )
        line = msgspec.json.decode(envelope.data, type=LINE_TYPES[envelope.type])
    except msgspec.DecodeError as error:
        raise UnreadableLine(str(error)) from None
    return Logged(envelope.seq, envelope.at, line, hash_)


def next_hash(previous_hash: str, text: str) -> str:
    return hashlib.sha256((previous_hash + text).encode()).hexdigest()


def draw_from(hash_: str) -> int:
    """From the line that starts a tournament. It bears the time, so no organiser can try seeds out first."""
    return int(hash_[:8], 16) >> 1


def head_message(tournament: object, seq: int, hash_: str) -> str:
    return f"{HEAD_FORMAT}:{tournament}:{seq}:{hash_}"
