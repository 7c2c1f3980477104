"""Holds the table against the URL resolver."""

from collections import defaultdict
from functools import cache
from urllib.parse import urlsplit
from uuid import UUID

from django.urls import Resolver404, URLResolver, get_resolver, resolve
from django.views.generic import RedirectView

from tests.access.table import TABLE

METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE"}
ANY_IDS = defaultdict(lambda: str(UUID(int=1)))
# Routes that answer for whatever no other does, and so would hide that a row's own route has gone.
CATCH_ALLS = ("(?P<url>.*)$", "<path:object_id>/", r"[^/]\Z")
LOOKALIKE = "admin/r/<path:content_type_id>/<path:object_id>/"


def views(patterns=None, prefix=""):
    """Each route, written as `resolve` writes it, with its view."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from views(pattern.url_patterns, route)
        else:
            yield route, pattern.callback


def route_of(address):
    try:
        return resolve(urlsplit(address.format_map(ANY_IDS)).path).route
    except Resolver404:
        return None


def declared_methods(view):
    """A function declares none. The walk finds its forms, and tries every method that has no row."""
    view_class = getattr(view, "view_class", None)
    if view_class is None or view_class is RedirectView:
        return set()
    methods = {name.upper() for name in view_class.http_method_names if hasattr(view_class, name)}
    # Django's form views take a PUT as a POST.
    return methods & METHODS - ({"PUT"} if hasattr(view_class, "form_valid") else set())


def by_route(table):
    rows = defaultdict(list)
    for row in table:
        rows[route_of(row.address)].append(row)
    return rows


@cache
def _listed():
    return by_route(TABLE)


def rows_at(address, method):
    return [row for row in _listed().get(route_of(address), []) if row.method == method]


def disagreements(table):
    found, listed = [], by_route(table)
    for route, rows in listed.items():
        fell_through = route is None or (route.endswith(CATCH_ALLS) and route != LOOKALIKE)
        found += [f"No route for the row {row}" for row in rows if fell_through and not row.catch_all]
    for route, view in views():
        declared, methods = declared_methods(view), {row.method for row in listed[route]}
        if not methods:
            found.append(f"No row for the route {route}")
        elif declared:
            found += [f"No row for {method} at {route}" for method in sorted(declared - methods)]
            found += [f"No {method} at {route}, which has a row" for method in sorted(methods - declared)]
    return found
