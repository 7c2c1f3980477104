"""A whole signed record."""

from collections.abc import Collection, Iterator
from typing import Any

from msgspec import Struct

from games.audit import reader
from games.audit.checking import Checked, check_events
from games.audit.faults import Fault, Unreadable
from games.engine import chain
from games.translation import gettext as _
from tongist.core.keys.signatures import is_signed_by


class Record(Struct, frozen=True):
    format: str
    game: str
    secret: str
    public_key: str
    signature: str
    events: list[Any]


def read_record(document: reader.Json) -> Record:
    if document.get("format") != chain.RECORD_FORMAT:
        raise Unreadable(_('Its "format" is not {record_format}.').format(record_format=chain.RECORD_FORMAT))
    return reader.shaped(document, Record)


def check_record(record: Record, pinned: Collection[str] = ()) -> Checked:
    """Raises a `Fault`. With no `pinned` keys, the record's own is believed."""
    try:
        secret = bytes.fromhex(record.secret)
    except ValueError:
        raise Fault(1, _("Its hash cannot be checked, because the secret is not in hex.")) from None
    checked = check_events(links_in(record.events), secret, record.game)
    last = checked.state.seq
    if not checked.state.is_over:
        raise Fault(last + 1, _("It is missing: the record stops before the game's end."))
    message = chain.record_message(record.game, last, checked.hashes[-1])
    if not is_signed_by(record.public_key, message, record.signature):
        raise Fault(
            last, _("The signature is not for a record that ends here: events were cut, added or rewritten.")
        )
    if pinned and record.public_key.lower() not in pinned:
        raise Fault(
            last,
            _("The signature is by the key {public_key}, which you did not pin.").format(
                public_key=record.public_key
            ),
        )
    return checked


def links_in(events: list[Any]) -> Iterator[tuple[str, str]]:
    for seq, event in enumerate(events, start=1):
        if not isinstance(event, dict) or not isinstance(event.get("hash"), str):
            raise Fault(seq, _("It is not an event with a hash."))
        try:
            text = reader.canonical({key: value for key, value in event.items() if key != "hash"})
        except Unreadable as unreadable:
            raise Fault(seq, str(unreadable)) from None
        yield text, event["hash"]
