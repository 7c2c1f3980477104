"""What a player's receipt shows about a record."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum

from msgspec import Struct

from games.audit import reader
from games.engine import chain
from games.translation import gettext_noop
from tongist.core.keys.signatures import is_signed_by


class Receipt(Struct, frozen=True):
    game: str
    seq: int
    hash: str
    signature: str


class Finding(Enum):
    IN_RECORD = gettext_noop("is in the record.")
    REWRITTEN = gettext_noop("shows that history was rewritten: the server signed another event here.")
    CUT = gettext_noop(
        "shows that history was cut or rewritten: the server signed an event that the record never reaches."
    )
    NOT_SIGNED = gettext_noop(
        "proves nothing: its signature is not valid. If an earlier key of the server signed it, pin "
        "both keys with --public-key."
    )
    OTHER_GAME = gettext_noop("is for another game, of which this file holds no record.")


def read_receipt(document: reader.Json) -> Receipt:
    """A receipt, or the whole answer to a move."""
    return reader.shaped(document.get("receipt", document), Receipt)


def weigh(receipt: Receipt, chains: Mapping[str, Sequence[str]], keys: Collection[str]) -> Finding:
    """`chains` has the hashes of each checked game."""
    if receipt.game not in chains:
        return Finding.OTHER_GAME
    message = chain.receipt_message(receipt.game, receipt.seq, receipt.hash)
    if receipt.seq < 1 or not any(is_signed_by(key, message, receipt.signature) for key in keys):
        return Finding.NOT_SIGNED
    hashes = chains[receipt.game]
    if receipt.seq > len(hashes):
        return Finding.CUT
    return Finding.IN_RECORD if hashes[receipt.seq - 1] == receipt.hash else Finding.REWRITTEN
