import pytest

from tests.core.api.helpers import problem
from tongist.core.api.parsers import MAX_BODY_BYTES


def send(caller, body, content_type="application/json"):
    return caller.generic("POST", "/api/v1/echo/", body, content_type)


REFUSED = {
    "unclosed": (b'{"a": 1', "body", "column 8"),
    "form": (b"a=1&b=2", "body", "not JSON"),
    "list": (b"[1]", "body", "object"),
    "null": (b"null", "body", "object"),
    "latin-1": (b'{"a": "\xe9"}', "body", "UTF-8"),
    "deep": (b'{"a":' + b"[" * 40 + b"]" * 40 + b"}", "a", "deep"),
    "very deep": (b'{"a":' * 50_000 + b"1" + b"}" * 50_000, "body", "deep"),
    "overflow": (b'{"a": {"b": 1e999}}', "a.b", "finite"),
    "nan": (b'{"a": [0, NaN]}', "a.1", "finite"),
    "infinity": (b'{"a": -Infinity}', "a", "finite"),
    "65 bits": (b'{"a": 9223372036854775808}', "a", "64 bits"),
    "huge": (b'{"a": ' + b"9" * 100_000 + b"}", "a", "64 bits"),
    "nul": (rb'{"a": "x\u0000"}', "a", "NUL"),
    "surrogate": (rb'{"a": "\ud800"}', "a", "surrogate"),
    "surrogate in a name": (rb'{"a\ud800": 1}', "a\ufffd", "surrogate"),
    "repeated": (b'{"card": "7H", "card": "8H"}', "card", "twice"),
}


@pytest.mark.parametrize(("body", "field", "cause"), REFUSED.values(), ids=REFUSED)
def test_bad_json_is_refused_with_its_place_and_cause(caller, body, field, cause):
    document = problem(send(caller, body), 400, "invalid")
    assert document["field"] == field
    assert cause in document["detail"]


def test_a_bom_pairs_of_surrogates_and_the_largest_integer_pass(caller):
    body = b'\xef\xbb\xbf{"a": "10\xe2\x99\xa5 \\ud83c\\udccf", "b": 9223372036854775807, "c": 1.5}\r\n'
    assert send(caller, body).json() == {"a": "10♥ 🃏", "b": 2**63 - 1, "c": 1.5}


def test_the_size_limit_is_exact(caller):
    assert send(caller, b"{}".ljust(MAX_BODY_BYTES)).status_code == 200
    problem(send(caller, b"{}".ljust(MAX_BODY_BYTES + 1)), 413, "too_large")


@pytest.mark.parametrize(
    "content_type",
    ["application/x-www-form-urlencoded", "text/plain;charset=UTF-8", "", "Application/JSON; charset=utf-8"],
)
def test_json_is_read_when_the_client_chose_no_type(caller, content_type):
    assert send(caller, b'{"a": "x+y&z=%41"}', content_type).json() == {"a": "x+y&z=%41"}


def test_another_type_is_told_which_header_to_send(caller):
    document = problem(send(caller, b"<a/>", "application/xml"), 415, "unsupported_media_type")
    assert "Content-Type: application/json" in document["detail"]
