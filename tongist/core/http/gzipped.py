"""Sends a JSON file that is already compressed."""

import gzip
from collections.abc import Iterator
from io import BytesIO

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import re_accepts_gzip

CHUNK = 2**20


def gzipped_json(request: HttpRequest, data: bytes, filename: str) -> HttpResponseBase:
    """A client that takes no gzip gets it unpacked, in pieces if it is large."""
    headers = {
        "Content-Type": "application/json",
        "Content-Disposition": f'attachment; filename="{filename}"',
        "Cache-Control": "no-store",
        "Vary": "Accept-Encoding",
    }
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        return HttpResponse(data, headers=headers | {"Content-Encoding": "gzip"})
    if len(data) <= CHUNK:
        return HttpResponse(gzip.decompress(data), headers=headers)
    return StreamingHttpResponse(_unpacked(data), headers=headers)


def _unpacked(data: bytes) -> Iterator[bytes]:
    with gzip.open(BytesIO(data)) as file:
        while piece := file.read(CHUNK):
            yield piece
