"""Writes a proof as canonical text, gzipped.

Nearly all of a big one is the same for every entry. That part is written and compressed once, and each
entry's proof only adds its records to it.
"""

import hashlib
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

import msgspec
from msgspec import Struct

from games.audit.reader import Json, canonical
from tournaments.audit.proof import shape
from tournaments.audit.proof.listings import listings_in
from tournaments.formats.values import EntryId
from tournaments.log import chain, fold
from tournaments.log.state import State

GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
RAW = -zlib.MAX_WBITS  # a deflate stream with no header, so that another can follow it


class Shared(Struct, frozen=True):
    tournament: str
    public_key: str
    seq: int
    opening: bytes  # the fields that sort before `records`, deflated
    closing: bytes  # those that sort after `records_of`
    games: dict[EntryId, list[str]]  # those whose records each entry's proof holds

    def games_of(self, entry: EntryId | None) -> list[str]:
        return sorted(set().union(*self.games.values()) if entry is None else self.games.get(entry, ()))


def shared_part(
    heading: shape.Heading,
    log: Sequence[Json],
    head: shape.Head,
    names_in: Callable[[State, set[str]], shape.Names],
    public_key: str,
    exported_at: datetime,
) -> Shared:
    """`names_in` is given the last state, and the accounts that the log says have acted."""
    state, games, actors = State(), defaultdict[EntryId, set[str]](set), set[str]()
    for line in log:
        logged = chain.read_line(canonical({key: line[key] for key in line if key != "hash"}), line["hash"])
        for listing in listings_in(logged.line, state):
            for entry in listing.entries:
                games[entry].update(game.id for game in listing.games)
        actors.update(filter(None, [logged.line.by]))
        fold.apply(state, logged)
    own = {"exported_at": exported_at, "head": head, "names": names_in(state, actors)}
    opening = {"format": shape.PROOF_FORMAT, "log": log, "public_key": public_key, **msgspec.to_builtins(own)}
    closing = {
        "standings": shape.standings_of(state.competition()),
        "tournament": msgspec.to_builtins(heading),
    }
    # Short matches in random hex cost more than they save, and this strategy passes them over.
    packer = zlib.compressobj(wbits=RAW, strategy=zlib.Z_FILTERED)
    packed = packer.compress(b"{" + _members(opening)) + packer.flush(zlib.Z_FULL_FLUSH)
    listed = {entry: sorted(ids) for entry, ids in games.items()}
    return Shared(heading.id, public_key, head.seq, packed, _members(closing), listed)


def whole_proof(
    shared: Shared, entry: EntryId | None, records: Iterable[Json], sign: Callable[[str], str]
) -> bytes:
    opening = zlib.decompressobj(RAW).decompress(shared.opening)
    listed = b",".join(canonical(record).encode() for record in records)
    rest = b',"records":[%b],%b,%b' % (listed, _members({"records_of": entry}), shared.closing)
    digest = hashlib.sha256(opening)
    digest.update(rest + b"}")
    rest += b",%b}" % _members(
        {"signature": sign(shape.signed_message(shared.tournament, digest.hexdigest()))}
    )
    trailer = struct.pack("<II", zlib.crc32(rest, zlib.crc32(opening)), len(opening) + len(rest))
    return GZIP_HEADER + shared.opening + zlib.compress(rest, wbits=RAW) + trailer


def _members(fields: Mapping[str, object]) -> bytes:
    return canonical(fields)[1:-1].encode()
