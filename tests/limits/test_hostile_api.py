"""Every body field, parameter and path part in the OpenAPI document is sent values that break parsers."""

import json
import re
from functools import cache
from itertools import product
from urllib.parse import quote

import pytest
from django.test import Client
from drf_spectacular.generators import SchemaGenerator

from tests.limits.league import undone

# As JSON text, since no encoder writes them.
UNREADABLE = [r'"a\u0000b"', r'"a\ud800"', "1e999", "NaN", "9" * 5000, "[" * 5000 + "]" * 5000]
# These pass the parser, so each field has to stand up to them itself.
AWKWARD = [
    str(2**63 - 1),
    str(-(2**31) - 1),
    "1e18",
    "1e-320",
    json.dumps("9" * 11_000),
    '""',
    "null",
    "[[]]",
    "{}",
]
AWKWARD_TIMES = ['"9999-12-31T23:59:59-23:59"', '"0001-01-01T00:00:00+23:59"', '"9999-12-31T23:59"']
IN_AN_ADDRESS = ["a%00b", "%ED%A0%80", "%FF", "1e999", "NaN", "9" * 5000, "%5B" * 1000]
# A WSGI server hands a header's bytes over as Latin-1.
IN_A_HEADER = ["\xff\xfe", "\xed\xa0\x80", "a\x00b", "9" * 5000]
SLOT = "SLOT"
TEXTS = {
    "player": "rex",
    "partner": None,
    "account": "p03",
    "referee": "rex",
    "joining": "rex",
    "players": "p01",
    "card": "7H",
    "password": "seven of hearts",
    "starts_at": "2099-01-01T12:00",
}


@cache
def document():
    return SchemaGenerator().get_schema(public=True)


def operations():
    return [
        (method, path, spec) for path, item in document()["paths"].items() for method, spec in item.items()
    ]


def forms_of(schema):
    if "$ref" in schema:
        return forms_of(document()["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    if choices := schema.get("oneOf") or schema.get("allOf"):
        return [form for choice in choices for form in forms_of(choice)]
    return [schema]


def plain(schema, ids, name=""):
    """The least value that should be accepted, so that the hostile one is the only fault in its request."""
    schema = forms_of(schema)[0]
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "object":
            return {key: plain(schema["properties"][key], ids, key) for key in schema.get("required", [])}
        case "array":
            return [plain(schema["items"], ids, name)]
        case "integer" | "number":
            return schema.get("minimum", 1)
        case "boolean":
            return True
    return ids[name] if schema.get("format") == "uuid" else TEXTS.get(name, "words")


def with_a_slot(schema, ids, name=""):
    """Each field's name, at any depth, with a value that has SLOT in that field's place."""
    yield name, SLOT
    for form in forms_of(schema):
        for key, inner in form.get("properties", {}).items():
            for field, value in with_a_slot(inner, ids, key):
                yield field, plain(form, ids) | {key: value}
        if "items" in form:
            yield from ((field, [value]) for field, value in with_a_slot(form["items"], ids, name))


class Sender:
    def __init__(self, league):
        self.league, self.client = league, Client(raise_request_exception=False)
        self.faults, self.sent = [], 0

    def parts(self, path, spec):
        known = self.league.ids_for(path) | {"username": "p01"}
        parameters = [each for each in spec.get("parameters", []) if each["in"] == "path"]
        return {each["name"]: known.get(each["name"]) or plain(each["schema"], known) for each in parameters}

    def send(self, method, path, spec, *, parts=None, query="", body=None, headers=None, must_refuse=True):
        address = path.format(**self.parts(path, spec) | (parts or {})) + query
        if body is None and (schema := body_schema(spec)):
            body = json.dumps(plain(schema, self.league.ids_for(path)))
        headers = self.league.headers_for(path) | (headers or {})
        with undone():
            response = self.client.generic(
                method.upper(), address, body or "", "application/json", headers=headers
            )
        self.sent += 1
        coded = response.get("Content-Type") == "application/problem+json" and response.json()["code"]
        if not (400 <= response.status_code < 500 and coded) and (must_refuse or response.status_code >= 400):
            shown = re.sub(r"(.)\1{20,}", r"\1…", f"{method} {address} {body} {list(headers.items())[1:]}")
            self.faults.append(
                f"{response.status_code} {shown[:300]} {response.exc_info and response.exc_info[1]!r}"
            )

    def check(self, at_least):
        assert not self.faults, "\n".join(self.faults)
        assert self.sent >= at_least


def body_schema(spec):
    return spec.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")


@pytest.fixture
def sender(league):
    return Sender(league)


@pytest.mark.slow
def test_every_body_field(sender, league):
    for method, path, spec in operations():
        if schema := body_schema(spec):
            for at, (field, body) in enumerate(with_a_slot(schema, league.ids_for(path))):
                # The parser refuses these wherever they are, so each field takes its turn with one.
                unreadable = UNREADABLE if at < 2 else [UNREADABLE[at % len(UNREADABLE)]]
                for value in unreadable + AWKWARD + (AWKWARD_TIMES if field.endswith("_at") else []):
                    text = json.dumps(body).replace(f'"{SLOT}"', value)
                    too_long = len(value) > 10_000 and "roster" not in path
                    sender.send(method, path, spec, body=text, must_refuse=value in UNREADABLE or too_long)
    sender.check(at_least=3000)


@pytest.mark.slow
def test_every_query_parameter_and_path_part(sender):
    for method, path, spec in operations():
        for parameter in spec.get("parameters", []):
            for value in IN_AN_ADDRESS:
                if parameter["in"] == "query":
                    is_a_name = parameter["name"] in ("find", "q") and value in ("1e999", "NaN")
                    query = f"?{quote(parameter['name'])}={value}"
                    sender.send(method, path, spec, query=query, must_refuse=not is_a_name)
                elif parameter["in"] == "path":
                    sender.send(method, path, spec, parts={parameter["name"]: value})
    sender.check(at_least=1000)


def test_every_header_and_token(sender):
    for method, path, spec in operations():
        named = [each["name"] for each in spec.get("parameters", []) if each["in"] == "header"]
        reads_a_token = any("bearer" in way for way in spec.get("security", []))
        for value in IN_A_HEADER:
            sender.send(
                method, path, spec, headers={"Authorization": f"Bearer {value}"}, must_refuse=reads_a_token
            )
            for name in named:
                sender.send(method, path, spec, headers={name: value})
    sender.check(at_least=400)


@pytest.mark.slow
def test_the_headers_that_django_reads(sender):
    names = ["Accept", "Cookie", "Host", "Origin", "Referer", "X-CSRFToken", "Content-Type", "Content-Length"]
    values = [*IN_A_HEADER, "-1", "application/json; charset=\xff", "a/b;q=x"]
    for method, path, spec in operations():
        if path in ("/api/v1/me/", "/api/v1/tokens/", "/api/v1/login/"):
            for name, value in product(names, values):
                sender.send(method, path, spec, query="?limit=1", headers={name: value}, must_refuse=False)
    sender.check(at_least=250)
