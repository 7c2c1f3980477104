"""Sends a file of any size in flat memory.

It is written out first, so that a slow reader holds no snapshot and a failure is no cut file.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from os import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import IO

from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header

from tongist.core import languages

SMALL = 2**20


class Download(FileResponse):
    block_size = 2**16  # Each block is handed from a thread to the event loop.


def download(write: Callable[[IO[bytes]], object], headers: Mapping[str, str]) -> HttpResponseBase:
    return response_of(written(write), headers)


def written(write: Callable[[IO[bytes]], object]) -> IO[bytes]:
    """A temporary file, at its start, for the caller to close."""
    with ExitStack() as closing:
        file = closing.enter_context(SpooledTemporaryFile(SMALL))
        with languages.english():  # Programs read these files, and some are signed.
            write(file)
        file.seek(0)
        closing.pop_all()
        return file


def spooled(pieces: Iterable[bytes]) -> IO[bytes]:
    def write(file: IO[bytes]) -> None:
        for piece in pieces:  # `writelines` would hold them all before it moved to the disk.
            file.write(piece)

    return written(write)


def response_of(file: IO[bytes], headers: Mapping[str, str]) -> HttpResponseBase:
    """It closes the file."""
    size = file.seek(0, SEEK_END)
    file.seek(0)
    if size > SMALL:
        # It would guess a type over one that is given as a header.
        others = {name: value for name, value in headers.items() if name != "Content-Type"}
        return Download(file, content_type=headers["Content-Type"], headers=others)
    with file:
        return HttpResponse(file.read(), headers=headers)


def attachment(filename: str, content_type: str = "application/json") -> dict[str, str]:
    """The headers of a file that a browser saves."""
    return {
        "Content-Type": content_type,
        "Content-Disposition": str(content_disposition_header(True, filename)),
        "Cache-Control": "no-store",
    }
