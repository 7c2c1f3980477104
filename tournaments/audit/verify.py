"""The `verify` command. It starts without Django, so it runs on any machine, whatever is set up there."""

import argparse
import gc
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

import msgspec

from games.audit import Unreadable
from tournaments.audit import verdict
from tournaments.audit.verdict import Verdict

HELP = (
    "Checks a game's record, or a tournament's proof or bundle, with no database, server or network. "
    "Exits 0 if it holds, 1 if it or a receipt does not, and 2 if the file is neither."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="A record, a proof or a bundle.")
    parser.add_argument(
        "--receipt",
        action="append",
        default=[],
        help="A receipt, a move's whole answer, a head or a list of these, as a file or as the JSON itself. "
        "May be repeated.",
    )
    parser.add_argument(
        "--public-key",
        action="append",
        default=[],
        type=_key,
        metavar="HEX",
        help="A key of the server, as /api/v1/keys/ lists them. May be repeated.",
    )
    parser.add_argument("--json", action="store_true", help="Print the verdict and every override as JSON.")


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="tongist verify", description=HELP)
    add_arguments(parser)
    options = parser.parse_args(arguments)
    return run(options.file, options.receipt, options.public_key, as_json=options.json)


def run(file: str, given_receipts: Sequence[str], pinned: Sequence[str], *, as_json: bool = False) -> int:
    """Prints the verdict, and returns the exit status."""
    found = _verdict(file, given_receipts, pinned)
    if as_json:
        overrides = msgspec.to_builtins([override._asdict() for override in found.overrides])
        print(
            json.dumps({"holds": found.status == verdict.HOLDS, "overrides": overrides, "lines": found.lines})
        )
    else:
        _say(found)
    return found.status


def _verdict(file: str, given_receipts: Sequence[str], pinned: Sequence[str]) -> Verdict:
    try:
        receipts = [_receipts(given) for given in given_receipts]
    except Unreadable as unreadable:
        return verdict.unreadable_receipt(unreadable)
    try:
        data = load(file)
    except Unreadable as unreadable:
        return verdict.unreadable_file(file, unreadable)
    # Nearly all that is read is kept, so looking for garbage would add half to the time and free nothing.
    gc.disable()
    try:
        return verdict.verdict_on(data, receipts, pinned, name=file, progress=_with_bar)
    finally:
        gc.enable()


def load(file: str) -> bytes:
    try:
        with Path(file).open("rb") as opened:
            if Path(file).stat().st_size > verdict.LARGEST_FILE:
                raise Unreadable(str(verdict.TOO_LARGE))
            return opened.read(verdict.LARGEST_FILE + 1)  # A pipe has no size.
    except OSError as error:
        raise Unreadable(f"{file} cannot be opened: {error.strerror}.") from None


def _receipts(given: str) -> bytes:
    return os.fsencode(given) if given.lstrip().startswith(("{", "[")) else load(given)


def _key(given: str) -> str:
    key = given.strip().strip('"').lower()
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise argparse.ArgumentTypeError("Give the key as 64 hex digits.")
    return key


def _say(found: Verdict) -> None:
    stream = sys.stderr if found.status == verdict.NO_RECORD else sys.stdout
    stream.write(printable(found.lines, stream))


def printable(lines: Iterable[str], stream: TextIO) -> str:
    """A file's own text must not move the cursor, or start a line that looks like a verdict."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    plain = "".join("".join(one if one.isprintable() else "?" for one in line) + "\n" for line in lines)
    return plain.encode(encoding, "replace").decode(encoding)


def _with_bar(steps: Sequence[Any]) -> Iterable[Any]:
    # Importing it would add a fifth to the check of a single record, which needs no bar.
    from tqdm import tqdm

    return tqdm(steps, desc="Checking", unit=" steps", leave=False, disable=None, miniters=1)
