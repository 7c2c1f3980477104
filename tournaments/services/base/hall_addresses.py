"""The addresses that go into QR codes, which a phone in the hall must be able to open."""

from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import reverse

from tongist.core.http.link_previews import absolute

ONLY_HERE = ("localhost", "127.0.0.1", "::1")


def reaches_phones(request: HttpRequest) -> bool:
    return urlsplit(absolute(request, "/")).hostname not in ONLY_HERE


def of_page(request: HttpRequest, page: str, *ids: object, **query: str) -> str:
    return absolute(request, reverse(f"tournaments:{page}", args=ids, query=query))
