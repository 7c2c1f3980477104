"""An event's canonical text, the keyed hash chain over those texts, and the messages that get signed."""

import hashlib
import hmac
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import reduce
from operator import or_
from types import GenericAlias

import msgspec

from games.engine.events import EVENT_TYPES, Event, GameCreated
from games.engine.keyed import keyed_hash

RECORD_FORMAT = "tongist-record/1"
RECEIPT_FORMAT = "tongist-receipt/1"


class _Envelope(msgspec.Struct, forbid_unknown_fields=True):
    seq: int
    type: str
    at: datetime
    data: msgspec.Raw


# Keys are ASCII and there are no floats, so sorted compact JSON is exactly RFC 8785.
_encode = msgspec.json.Encoder(order="sorted").encode
_decode_envelope = msgspec.json.Decoder(_Envelope).decode
_DATA_DECODERS = {name: msgspec.json.Decoder(kind).decode for name, kind in EVENT_TYPES.items()}
_TYPED_ENVELOPES = [
    msgspec.defstruct(kind.__name__, [("at", datetime), ("data", kind)], tag=name, gc=False)
    for name, kind in EVENT_TYPES.items()
]
_decode_all = msgspec.json.Decoder(GenericAlias(list, reduce(or_, _TYPED_ENVELOPES))).decode


def canonical_text(seq: int, event: Event, at: datetime) -> str:
    data = event.written() if type(event) is GameCreated else event
    return _encode({"seq": seq, "type": event.type, "at": at, "data": data}).decode()


def read_event(text: str) -> tuple[Event, datetime]:
    envelope = _decode_envelope(text)
    return _DATA_DECODERS[envelope.type](envelope.data), envelope.at


def read_events(texts: Sequence[str]) -> list[tuple[Event, datetime]]:
    """`read_event` of each, in one pass. For texts whose hashes have been checked."""
    return [(stored.data, stored.at) for stored in _decode_all(f"[{','.join(texts)}]")]


def hasher(secret: bytes) -> Callable[[str, str], str]:
    """`next_hash` under one secret, for a whole chain."""
    digest = keyed_hash(secret)
    return lambda previous_hash, text: digest((previous_hash + text).encode()).hex()


def next_hash(secret: bytes, previous_hash: str, text: str) -> str:
    """Keyed, because a plain hash of a hidden card gives it away in 52 guesses."""
    return hmac.digest(secret, (previous_hash + text).encode(), "sha256").hex()


def reason_digest(salt: str, text: str) -> str:
    """What a ruling's event holds of its reason. The salt is erased with the words."""
    return hashlib.sha256(f"{salt}:{text}".encode()).hexdigest()


def receipt_message(game: object, seq: int, hash_: str) -> str:
    return f"{RECEIPT_FORMAT}:{game}:{seq}:{hash_}"


def record_message(game: object, seq: int, hash_: str) -> str:
    return f"{RECORD_FORMAT}:{game}:{seq}:{hash_}"
