from collections.abc import Mapping
from typing import Any

import msgspec
from django.utils.functional import Promise
from rest_framework.renderers import BaseRenderer


def _as_plain(value: object) -> object:
    """msgspec takes neither Django's lazy text nor subclasses of `str`, which DRF is fond of."""
    if isinstance(value, str | Promise):
        return str.__str__(str(value))
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} cannot be written as JSON")


class JSONRenderer(BaseRenderer):
    """Writes msgspec structs, dataclasses, enums, UUIDs and times as well as plain data."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=_as_plain)
