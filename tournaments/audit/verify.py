"""The `verify` command. It starts without Django, so it runs on any machine, whatever is set up there."""

import argparse
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from games.audit import Fault, Unreadable, reader
from games.audit.receipts import Finding, Receipt, read_receipt, weigh
from games.audit.records import check_record, read_record
from games.audit.statement import section
from games.audit.statement import statement as record_statement
from games.engine.chain import RECORD_FORMAT
from tournaments.audit.bundle import BUNDLE_FORMAT
from tournaments.audit.checking import check_bundle
from tournaments.audit.statement import statement as bundle_statement
from tournaments.audit.tables import BundleFault

HELP = (
    "Checks a game's record or a tournament's bundle, with no database, server or network. "
    "Exits 0 if it holds, 1 if it or a receipt does not, and 2 if the file is neither."
)
HOLDS, AT_FAULT, NO_RECORD = 0, 1, 2
MEGABYTE = 2**20
LARGEST_FILE = 256 * MEGABYTE
LONGEST_RECORD = 16 * MEGABYTE  # in characters


class Shown(NamedTuple):
    lines: list[str]
    key: str
    chains: dict[str, list[str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="A record or a bundle.")
    parser.add_argument(
        "--receipt",
        action="append",
        default=[],
        help="A receipt or a move's whole answer, as a file or as the JSON itself. May be repeated.",
    )
    parser.add_argument(
        "--public-key",
        action="append",
        default=[],
        type=_key,
        metavar="HEX",
        help="A key of the server, as /api/v1/keys/ lists them. May be repeated.",
    )


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="tongist verify", description=HELP)
    add_arguments(parser)
    options = parser.parse_args(arguments)
    return run(options.file, options.receipt, options.public_key)


def run(file: str, given_receipts: Sequence[str], pinned: Sequence[str]) -> int:
    """Prints the verdict, and returns the exit status."""
    try:
        receipts = [_receipt(given) for given in given_receipts]
    except Unreadable as unreadable:
        return _say([f"A --receipt could not be read. {unreadable}"], NO_RECORD)
    try:
        shown = _check(_load(file), pinned)
    except Unreadable as unreadable:
        return _say([f"{file} is not a record or a bundle. {unreadable}"], NO_RECORD)
    except Fault as fault:
        return _say(
            [f"The record does not hold. The first fault is at event {fault.seq}.", fault.reason], AT_FAULT
        )
    except BundleFault as fault:
        return _say(["The bundle does not hold.", str(fault)], AT_FAULT)
    findings = [weigh(receipt, shown.chains, pinned or [shown.key]) for receipt in receipts]
    told = [
        f"The receipt for event {receipt.seq} of game {receipt.game} {finding.value}"
        for receipt, finding in zip(receipts, findings, strict=True)
    ]
    if any(finding is not Finding.IN_RECORD for finding in findings):
        return _say(
            ["The file agrees with itself, but not with every receipt.", *section("Receipts", told)], AT_FAULT
        )
    return _say([*shown.lines, *(section("Receipts", told) if told else [])], HOLDS)


def _check(document: reader.Json, pinned: Sequence[str]) -> Shown:
    if document.get("format") == BUNDLE_FORMAT:
        whole = check_bundle(document, pinned)
        chains = {game: checked.hashes for game, checked in whole.games.items()}
        return Shown(bundle_statement(whole, pinned=bool(pinned)), whole.bundle.public_key, chains)
    if document.get("format") != RECORD_FORMAT:
        raise Unreadable(f'Its "format" is neither {RECORD_FORMAT} nor {BUNDLE_FORMAT}.')
    record = read_record(document)
    checked = check_record(record, pinned)
    lines = record_statement(checked, record.public_key, pinned=bool(pinned))
    return Shown(lines, record.public_key, {record.game: checked.hashes})


def _load(file: str) -> reader.Json:
    try:
        with Path(file).open("rb") as opened:
            # A pipe has no size, so the read is bounded too.
            data = (
                b"" if (large := Path(file).stat().st_size > LARGEST_FILE) else opened.read(LARGEST_FILE + 1)
            )
    except OSError as error:
        raise Unreadable(f"{file} cannot be opened: {error.strerror}.") from None
    if large or len(data) > LARGEST_FILE:
        raise Unreadable(f"It is too large: over {LARGEST_FILE // MEGABYTE} MB.")
    text = reader.decode(data)
    if len(text) > LONGEST_RECORD and BUNDLE_FORMAT.partition("/")[0] not in text:
        raise Unreadable(f"It is too large: only a bundle may be over {LONGEST_RECORD // MEGABYTE} MB.")
    return reader.parse(text)


def _receipt(given: str) -> Receipt:
    return read_receipt(reader.parse(given) if given.lstrip().startswith("{") else _load(given))


def _key(given: str) -> str:
    key = given.strip().strip('"').lower()
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise argparse.ArgumentTypeError("Give the key as 64 hex digits.")
    return key


def _say(lines: Iterable[str], status: int) -> int:
    stream = sys.stderr if status == NO_RECORD else sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    for line in lines:
        # The file's own text must not move the cursor, or start a line that looks like a verdict.
        plain = "".join(character if character.isprintable() else "?" for character in line)
        print(plain.encode(encoding, "replace").decode(encoding), file=stream)
    return status
