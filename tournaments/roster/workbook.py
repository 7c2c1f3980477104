"""The rows of an xlsx, xls or ods file, read in a process of their own.

calamine lays a sheet out in full, so a tiny file can ask for gigabytes, and it aborts the process that has
none to give. That must not be the server.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from games.translation import Phrase, joined, phrase
from tournaments.roster import archive
from tournaments.roster.text import SAVE_AS
from tournaments.roster.values import Line, TooLarge, Unreadable

SIGNATURES = (archive.SIGNATURE, b"\xd0\xcf\x11\xe0")
MAX_SECONDS = 30
DAMAGED = joined([phrase("This file is damaged, has a password, or is not a workbook."), SAVE_AS], " ")
TOO_SPREAD_OUT = phrase(
    "This workbook is too large to read, or damaged. A stray cell far from the rest can cause this. "
    "Copy just the roster into a new one, or save it as CSV."
)


def workbook_lines(data: bytes, notes: list[str]) -> Iterator[Line]:
    """Those of the first visible sheet with a header or, failing that, the first that is not empty."""
    try:
        done = subprocess.run(
            [sys.executable, "-m", "tournaments.roster.sheets"],
            cwd=Path(__file__).parents[2],
            input=data,
            capture_output=True,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(TOO_SPREAD_OUT) from None
    # A signal ends it at a limit. Any other failure is the installation's, and not the file's.
    if done.returncode < 0 or b"memory allocation" in done.stderr or b"MemoryError" in done.stderr:
        raise TooLarge(TOO_SPREAD_OUT)
    if done.returncode:
        raise RuntimeError(f"The workbook reader failed: {done.stderr.decode(errors='replace')}")
    answer = json.loads(done.stdout)
    if "too_large" in answer:
        raise TooLarge(Phrase.from_stored(answer["too_large"]))
    if "unreadable" in answer:
        raise Unreadable(Phrase.from_stored(answer["unreadable"]))
    notes.extend(str(Phrase.from_stored(note)) for note in answer["notes"])
    return map(Line._make, answer["lines"])
