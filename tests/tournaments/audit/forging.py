"""What a dishonest server can do to a proof: write any log, then chain and sign it with its real key."""

import hashlib
import json
from contextlib import suppress

from tests.games.audit.forging import canonical
from tongist.core.keys import signing
from tournaments.audit.proof.shape import standings_of
from tournaments.log import chain
from tournaments.log.fold import fold


def rewritten(proof):
    """With the chain, the head and the standings that its lines now give."""
    previous, texts = "", []
    for seq, line in enumerate(proof["log"], start=1):
        line.pop("hash", None)
        line["seq"] = seq
        text = canonical(line)
        previous = line["hash"] = hashlib.sha256((previous + text).encode()).hexdigest()
        texts.append((text, previous))
    proof["head"] = head_at(proof, len(texts))
    with suppress(LookupError, ValueError):
        competition = fold(chain.read_line(*pair) for pair in texts).competition()
        proof["standings"] = json.loads(json.dumps(standings_of(competition)))
    return signed(proof)


def head_at(proof, seq):
    id_, hash_ = proof["tournament"]["id"], proof["log"][seq - 1]["hash"]
    signature = signing.sign(f"tongist-head/1:{id_}:{seq}:{hash_}")
    return {"tournament": id_, "seq": seq, "hash": hash_, "signature": signature}


def signed(proof):
    del proof["signature"]
    digest = hashlib.sha256(canonical(proof).encode()).hexdigest()
    return proof | {"signature": signing.sign(f"tongist-bundle/2:{proof['tournament']['id']}:{digest}")}


def lines_of(proof, type_):
    return [line for line in proof["log"] if line["type"] == type_]


def data_of(proof, type_, index=0):
    return lines_of(proof, type_)[index]["data"]


def insert(proof, after, type_, **data):
    proof["log"].insert(proof["log"].index(after) + 1, {"type": type_, "at": after["at"], "data": data})


def record_at(proof, table):
    """Of the last game that a `table_finished` lists."""
    return next(record for record in proof["records"] if record["game"] == table["games"][-1]["id"])


def relist(table, record):
    table["games"][-1].update(seq=len(record["events"]), hash=record["events"][-1]["hash"])
