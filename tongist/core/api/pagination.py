"""Lists as `{"results": [...], "next": URL or null}`."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import remove_query_param, replace_query_param
from rest_framework.views import APIView

from tongist.core.finding import LONGEST_NAME, Found
from tongist.core.problems import Invalid

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000
MAX_QUERY_INTEGER = 2**31 - 1

Row = TypeVar("Row", bound=Model)


def query_integer(request: Request, name: str, default: int, minimum: int = 0) -> int:
    return whole_number(request.query_params.get(name, ""), name, default, minimum)


def query_flag(request: Request, name: str) -> bool:
    text = request.query_params.get(name, "").strip().lower()
    if text not in ("", "true", "1", "false", "0"):
        raise Invalid(name, _("Send true or false."))
    return text in ("true", "1")


def query_name(request: Request, name: str) -> str:
    """Somebody's name, or a part of it. Django puts U+FFFD for bytes that are not UTF-8."""
    text = request.query_params.get(name, "").strip()
    if len(text) > LONGEST_NAME or "\ufffd" in text:
        raise Invalid(
            name, _("Send {longest_name} characters at most, in UTF-8.").format(longest_name=LONGEST_NAME)
        )
    return text


def whole_number(text: str, name: str, default: int, minimum: int = 0) -> int:
    """A number from the query string or a header, small enough for any database column."""
    text = text.strip()
    if not text:
        return default
    readable = text.isdecimal() and len(text) <= len(str(MAX_QUERY_INTEGER))
    if not readable or not minimum <= int(text) <= MAX_QUERY_INTEGER:
        raise Invalid(
            name,
            _("Send a whole number from {minimum} to {max_query_integer}.").format(
                minimum=minimum, max_query_integer=MAX_QUERY_INTEGER
            ),
        )
    return int(text)


def page_limit(request: Request) -> int:
    """More than the cap is no error: the page is cut, and `next` leads on."""
    return min(query_integer(request, "limit", DEFAULT_LIMIT, minimum=1), MAX_LIMIT)


class Joined(Generic[Row]):
    """Two ordered querysets, paged one after the other. One query for both would have to sort every row."""

    def __init__(self, first: QuerySet[Row], second: QuerySet[Row]) -> None:
        self.first, self.second = first, second

    def __getitem__(self, page: "slice[int, int, None]") -> list[Row]:
        rows = list(self.first[page])
        if page.start + len(rows) == page.stop:
            return rows
        in_first = page.start + len(rows) if rows or not page.start else self.first.count()
        return [*rows, *self.second[max(page.start - in_first, 0) : page.stop - in_first]]


class Pagination(BasePagination):
    """Pages an ordered queryset or a list. It reads one row too many instead of counting them all."""

    next_url: str | None = None
    has_sought, offset = False, 0
    found: Found | None = None

    def open_at(self, found: Found | None) -> None:
        self.has_sought, self.found = True, found

    def paginate_queryset(
        self, queryset: QuerySet[Any, Any] | Sequence[Any], request: Request, view: APIView | None = None
    ) -> list[Any]:
        limit, offset = page_limit(request), query_integer(request, "offset", 0)
        self.offset = offset = self.found.position // limit * limit if self.found else offset
        rows = list(queryset[offset : offset + limit + 1])
        if len(rows) > limit:
            self.end_after(request, limit)
        return rows[:limit]

    def end_after(self, request: Request, count: int) -> None:
        url = reduce(
            remove_query_param, ("find", "me", "match") * self.has_sought, request.build_absolute_uri()
        )
        self.next_url = replace_query_param(url, "offset", self.offset + count)

    def get_paginated_response(self, data: Any) -> Response:
        page = {"results": data, "next": self.next_url}
        if self.has_sought:
            page["found"] = self.found and {
                "index": self.found.position - self.offset,
                "offset": self.found.position,
                "match": self.found.match,
                "matches": self.found.matches,
            }
        return Response(page)

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        next_page = {
            "type": "string",
            "format": "uri",
            "nullable": True,
            "description": "Null on the last page.",
        }
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": next_page},
        }

    def get_schema_operation_parameters(self, view: APIView) -> list[dict[str, Any]]:
        return [
            _parameter(
                "limit",
                f"Results on a page. At most {MAX_LIMIT} are sent.",
                DEFAULT_LIMIT,
                minimum=1,
            ),
            _parameter("offset", "Results to skip.", 0, minimum=0),
        ]


def _parameter(name: str, description: str, default: int, minimum: int) -> dict[str, Any]:
    schema = {"type": "integer", "default": default, "minimum": minimum, "maximum": MAX_QUERY_INTEGER}
    return {"name": name, "in": "query", "required": False, "description": description, "schema": schema}
