"""What must hold of a finished tournament's log, from the routes alone."""

import hashlib
import json
from collections import Counter

PLACE = ("stage", "round", "group", "number")


def faults_of(log, heads, tables, records):
    """`heads` are the pairs of a seq and a hash that were given out on the way."""
    yield from broken_links(log)
    told, due = Counter(map(_subject, log)), _due(tables)
    yield from (f"the log lacks {subject}" for subject in due - told)
    yield from (f"the log has {subject} once too often" for subject in told - due if subject)
    for seq, _ in sorted(set(heads) - {(line["seq"], line["hash"]) for line in log}):
        yield f"the head that was kept at line {seq} is not in the log"
    for line in log:
        for game in line["data"].get("games", ()):
            if game["hash"] != records[game["id"]][-1]["hash"]:
                yield f"line {line['seq']} does not hold the last hash of game {game['id']}"


def broken_links(log):
    previous = ""
    for seq, line in enumerate(log, start=1):
        unhashed = {name: value for name, value in line.items() if name != "hash"}
        text = json.dumps(unhashed, sort_keys=True, separators=(",", ":"))
        if (line["seq"], line["hash"]) != (seq, hashlib.sha256((previous + text).encode()).hexdigest()):
            yield f"line {line['seq']} does not follow line {seq - 1}"
            return
        previous = line["hash"]


def _due(tables):
    once = [("tournament_created",), ("tournament_started",), ("tournament_finished",)]
    rounds = {("round_seated", table["stage"], table["round"]) for table in tables}
    results = [("table_finished", *(table[name] for name in PLACE)) for table in tables]
    return Counter([*once, *rounds, *results])


def _subject(line):
    if line["type"].startswith("tournament_") or line["type"] in ("round_seated", "table_finished"):
        return (line["type"], *(line["data"][name] for name in PLACE if name in line["data"]))
    return None
