"""The `verify` command. It starts without Django, so it runs on any machine, whatever is set up there."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from games.audit import Unreadable
from tournaments.audit import verdict
from tournaments.audit.verdict import Verdict

HELP = (
    "Checks a game's record or a tournament's bundle, with no database, server or network. "
    "Exits 0 if it holds, 1 if it or a receipt does not, and 2 if the file is neither."
)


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
    found = _verdict(file, given_receipts, pinned)
    _say(found)
    return found.status


def _verdict(file: str, given_receipts: Sequence[str], pinned: Sequence[str]) -> Verdict:
    try:
        receipts = [_receipts(given) for given in given_receipts]
    except Unreadable as unreadable:
        return verdict.unreadable_receipt(unreadable)
    try:
        data = _load(file)
    except Unreadable as unreadable:
        return verdict.unreadable_file(file, unreadable)
    return verdict.verdict_on(data, receipts, pinned, name=file)


def _load(file: str) -> bytes:
    try:
        with Path(file).open("rb") as opened:
            if Path(file).stat().st_size > verdict.LARGEST_FILE:
                raise Unreadable(verdict.TOO_LARGE)
            return opened.read(verdict.LARGEST_FILE + 1)  # A pipe has no size.
    except OSError as error:
        raise Unreadable(f"{file} cannot be opened: {error.strerror}.") from None


def _receipts(given: str) -> bytes:
    return os.fsencode(given) if given.lstrip().startswith(("{", "[")) else _load(given)


def _key(given: str) -> str:
    key = given.strip().strip('"').lower()
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise argparse.ArgumentTypeError("Give the key as 64 hex digits.")
    return key


def _say(found: Verdict) -> None:
    stream = sys.stderr if found.status == verdict.NO_RECORD else sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    for line in found.lines:
        # The file's own text must not move the cursor, or start a line that looks like a verdict.
        plain = "".join(character if character.isprintable() else "?" for character in line)
        print(plain.encode(encoding, "replace").decode(encoding), file=stream)
