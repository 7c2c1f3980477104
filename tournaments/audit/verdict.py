"""The verdict on a record or a bundle, as data. The `verify` command prints it, and so can a page."""

from collections.abc import Sequence
from typing import NamedTuple

from games.audit import Fault, Unreadable, reader
from games.audit.receipts import Finding, read_receipt, weigh
from games.audit.records import check_record, read_record
from games.audit.statement import StatedOverride, section
from games.audit.statement import statement as record_statement
from games.engine.chain import RECORD_FORMAT
from tournaments.audit.bundle import BUNDLE_FORMAT
from tournaments.audit.checking import check_bundle
from tournaments.audit.statement import statement as bundle_statement
from tournaments.audit.tables import BundleFault

HOLDS, AT_FAULT, NO_RECORD = 0, 1, 2
MEGABYTE = 2**20
LARGEST_FILE = 256 * MEGABYTE
LONGEST_RECORD = 16 * MEGABYTE  # in characters
TOO_LARGE = f"It is too large: over {LARGEST_FILE // MEGABYTE} MB."


class Verdict(NamedTuple):
    status: int
    lines: list[str]  # the first is the verdict. They quote the file, so they are not safe as markup.
    overrides: Sequence[StatedOverride] = ()


class _Shown(NamedTuple):
    lines: list[str]
    key: str
    chains: dict[str, list[str]]


def verdict_on(
    file: bytes, receipts: Sequence[bytes] = (), pinned: Sequence[str] = (), *, name: str = "This file"
) -> Verdict:
    """Each of `receipts` is one file of them. `pinned` are the server's keys, in lower-case hex."""
    try:
        kept = [read_receipt(reader.parse(_text(given))) for given in receipts]
    except Unreadable as unreadable:
        return unreadable_receipt(unreadable)
    try:
        shown = _check(reader.parse(_text(file)), pinned)
    except Unreadable as unreadable:
        return unreadable_file(name, unreadable)
    except Fault as fault:
        return Verdict(
            AT_FAULT, [f"The record does not hold. The first fault is at event {fault.seq}.", fault.reason]
        )
    except BundleFault as fault:
        return Verdict(AT_FAULT, ["The bundle does not hold.", str(fault)])
    findings = [weigh(receipt, shown.chains, pinned or [shown.key]) for receipt in kept]
    told = [
        f"The receipt for event {receipt.seq} of game {receipt.game} {finding.value}"
        for receipt, finding in zip(kept, findings, strict=True)
    ]
    if any(finding is not Finding.IN_RECORD for finding in findings):
        first = "The file agrees with itself, but not with every receipt."
        return Verdict(AT_FAULT, [first, *section("Receipts", told)])
    return Verdict(HOLDS, [*shown.lines, *(section("Receipts", told) if told else [])])


def unreadable_file(name: str, why: Unreadable) -> Verdict:
    return Verdict(NO_RECORD, [f"{name} is not a record or a bundle. {why}"])


def unreadable_receipt(why: Unreadable) -> Verdict:
    return Verdict(NO_RECORD, [f"A receipt could not be read. {why}"])


def _check(document: reader.Json, pinned: Sequence[str]) -> _Shown:
    if document.get("format") == BUNDLE_FORMAT:
        whole = check_bundle(document, pinned)
        chains = {game: checked.hashes for game, checked in whole.games.items()}
        return _Shown(bundle_statement(whole, pinned=bool(pinned)), whole.bundle.public_key, chains)
    if document.get("format") != RECORD_FORMAT:
        raise Unreadable(f'Its "format" is neither {RECORD_FORMAT} nor {BUNDLE_FORMAT}.')
    record = read_record(document)
    checked = check_record(record, pinned)
    lines = record_statement(checked, record.public_key, pinned=bool(pinned))
    return _Shown(lines, record.public_key, {record.game: checked.hashes})


def _text(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise Unreadable(TOO_LARGE)
    text = reader.decode(data)
    if len(text) > LONGEST_RECORD and BUNDLE_FORMAT.partition("/")[0] not in text:
        raise Unreadable(f"It is too large: only a bundle may be over {LONGEST_RECORD // MEGABYTE} MB.")
    return text
