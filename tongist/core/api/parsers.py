"""Reads a request's JSON, and refuses whatever would fail further in."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.core.exceptions import RequestDataTooBig
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from tongist.core.problems import Invalid
from tongist.core.wording import Text

MAX_BODY_BYTES = 1024 * 1024
MAX_DEPTH = 32
MAX_INTEGER = 2**63 - 1
MAX_INTEGER_TEXT = len(str(-MAX_INTEGER))
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
TOO_DEEP = format_lazy(gettext_lazy("Nest objects and lists at most {depth} deep."), depth=MAX_DEPTH)

# What curl -d, fetch() and Python's clients send when nobody names a type.
UNLABELLED = {"", "application/x-www-form-urlencoded", "text/plain"}
READ_AS_JSON = {"application/json", *UNLABELLED}


class JSONParser(BaseParser):
    media_type = "application/json"
    max_bytes = MAX_BODY_BYTES

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        body = stream.read(self.max_bytes + 1)
        if len(body) > self.max_bytes:
            raise RequestDataTooBig
        document = _decode(body)
        if not isinstance(document, dict):
            raise Invalid("body", _('Send a JSON object, such as {"name": "value"}.'))
        _check(document, ())
        return document


class Negotiation(DefaultContentNegotiation):
    """Reads a body as JSON when its sender never chose a content type."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser | None:
        if request.content_type.partition(";")[0].strip().lower() in READ_AS_JSON:
            return next((parser for parser in parsers if isinstance(parser, JSONParser)), None)
        return super().select_parser(request, parsers)

    def select_renderer(
        self, request: Request, renderers: Any, format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        """Nearly every request takes the first, which needs no parsing to tell."""
        first = renderers[0]
        if not format_suffix and request.META.get("HTTP_ACCEPT", "*/*") in ("*/*", first.media_type):
            return first, first.media_type
        return super().select_renderer(request, renderers, format_suffix)


def _decode(body: bytes) -> object:
    try:
        return _DECODER.decode(body.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise Invalid(
            "body", _("Send UTF-8. Byte {start} is not valid in it.").format(start=error.start + 1)
        ) from None
    except json.JSONDecodeError as error:
        where = _("line {lineno}, column {colno}").format(lineno=error.lineno, colno=error.colno)
        raise Invalid(
            "body", _("This is not JSON. {msg}: {where}.").format(msg=error.msg, where=where)
        ) from None
    except RecursionError:
        raise Invalid("body", TOO_DEEP) from None


def _integer(digits: str) -> float:
    """A number too long to be in range is not worth converting, and is refused later by its field's name."""
    return int(digits) if len(digits) <= MAX_INTEGER_TEXT else math.inf


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(repeated, __)] = Counter(name for name, __ in pairs).most_common(1)
        raise _refusal((repeated,), _("This field is given twice. Send it once."))
    return members


_DECODER = json.JSONDecoder(parse_int=_integer, object_pairs_hook=_object)


def _check(value: object, path: tuple[str | int, ...]) -> None:
    if isinstance(value, str):
        if UNSTORABLE.search(value):
            raise _refusal(path, _("Text may not hold a NUL or half of a surrogate pair."))
    elif isinstance(value, int | float):
        if not abs(value) <= MAX_INTEGER:  # Written this way round to catch NaN too.
            raise _refusal(path, _("Send a finite number that fits in 64 bits."))
    elif isinstance(value, dict | list):
        if len(path) >= MAX_DEPTH:
            raise _refusal(path[:1], TOO_DEEP)
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            inner_path = (*path, key)
            _check(key, inner_path)
            _check(inner, inner_path)


def _refusal(path: tuple[str | int, ...], reason: Text) -> Invalid:
    return Invalid(UNSTORABLE.sub("\ufffd", ".".join(map(str, path))), reason)
