"""What a chat shows of a link. A view puts one in its context as `link_preview`."""

from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest


class LinkPreview(NamedTuple):
    """Only for a page that anyone may see."""

    summary: str
    image: str = ""  # a path on this server


def absolute(request: HttpRequest | None, path: str) -> str:
    """With no address configured, the one that the reader came by is the best guess."""
    if request is None or settings.CONFIGURED_URL:
        return settings.PUBLIC_URL + path
    return request.build_absolute_uri(path)
