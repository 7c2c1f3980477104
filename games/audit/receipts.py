"""What a player's receipt shows about a record."""

from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto

from msgspec import Struct

from games.audit import reader
from games.engine import chain
from tongist.core.keys.signatures import is_signed_by


class Receipt(Struct, frozen=True):
    game: str
    seq: int
    hash: str
    signature: str


class Finding(Enum):
    IN_RECORD = auto()
    REWRITTEN = auto()  # the server signed another event here
    CUT = auto()  # it signed an event that the record never reaches
    NOT_SIGNED = auto()
    OTHER_GAME = auto()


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
