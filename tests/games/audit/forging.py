"""What a dishonest server can do: write any events, then chain and sign them with its real keys."""

import hmac
import json

from games.engine import chain
from tongist.core.keys import signing


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def record_of(table):
    events = [json.loads(chain.canonical_text(0, *entry)) for entry in table.history]
    secret = table.secret.hex()
    return signed_anew({"format": "tongist-record/1", "game": "g", "secret": secret, "events": events})


def signed_anew(record, renumber=True):
    previous = ""
    for seq, event in enumerate(record["events"], start=1):
        event.pop("hash", None)
        event["seq"] = seq if renumber else event["seq"]
        text = previous + canonical(event)
        previous = event["hash"] = hmac.digest(bytes.fromhex(record["secret"]), text.encode(), "sha256").hex()
    record["public_key"] = signing.public_key()
    record["signature"] = signing.sign(f"tongist-record/1:{record['game']}:{seq}:{previous}")
    return record


def receipt_for(record, seq, sign=signing.sign):
    game, hash_ = record["game"], record["events"][seq - 1]["hash"]
    signature = sign(f"tongist-receipt/1:{game}:{seq}:{hash_}")
    return {"game": game, "seq": seq, "hash": hash_, "signature": signature}
