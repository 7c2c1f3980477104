"""A provider that fails or lies, and a way back that is used wrongly."""

import base64
import json
import logging
import threading
import time
from datetime import timedelta

import flask
import pytest
from joserfc import jwt
from joserfc.jwk import RSAKey

from tests.accounts.single_log_in.conftest import PASSWORD
from tests.support.processes import free_port
from tongist.accounts.apps import hide_link_keys
from tongist.accounts.models import User
from tongist.accounts.web import visits

DISCOVERY, TOKEN = "/.well-known/openid-configuration", "/oauth2/token"


@pytest.fixture(scope="module")
def key():
    return RSAKey.generate_key(2048, auto_kid=True)


def changed(**fields):
    return lambda answer: flask.jsonify(answer.json | fields)


def signed_anew(provider, key, claims, publish=True):
    """The provider's ID token, with these claims in place of its own. None takes one out."""

    def sign(answer):
        own = json.loads(base64.urlsafe_b64decode(answer.json["id_token"].split(".")[1] + "=="))
        kept = {name: value for name, value in (own | claims).items() if value is not None}
        return changed(id_token=jwt.encode({"alg": "RS256", "kid": key.kid}, kept, key))(answer)

    provider.faults[TOKEN] = sign
    if publish:
        provider.faults["/jwks"] = changed(keys=[key.as_dict(private=False)])


def assert_refused(page, words, status=503):
    assert (page.status_code, words in page.text, "Log in with a password" in page.text) == (
        status,
        True,
        True,
    )
    assert not User.objects.exists()


def test_a_new_key_works_at_once_and_details_are_asked_for_if_the_token_has_none(provider, visitor, key):
    provider.knows("s6", preferred_username="ana", email="ana@example.org", email_verified=True)
    signed_anew(provider, key, {"preferred_username": None, "email": None, "email_verified": None})
    visitor.log_in_as("s6")
    assert (visitor.account.username, visitor.account.email) == ("ana", "ana@example.org")


@pytest.mark.parametrize(
    "claims",
    [
        {"iss": "https://other.example"},
        {"aud": "other"},
        {"exp": 1},
        {"nonce": "x"},
        {"nonce": None},
        {"sub": ""},
    ],
    ids=str,
)
def test_a_token_with_a_wrong_claim_is_refused(provider, visitor, key, claims):
    signed_anew(provider, key, claims)
    assert_refused(visitor.log_in_as("s1"), "could not be accepted")


def test_a_token_that_is_signed_with_another_key_is_refused(provider, visitor, key):
    signed_anew(provider, key, {}, publish=False)
    assert_refused(visitor.log_in_as("s1"), "could not be accepted")


def unsigned(answer):
    header = base64.urlsafe_b64encode(b'{"alg":"none"}').decode().rstrip("=")
    return changed(id_token=f"{header}.{answer.json['id_token'].split('.')[1]}.")(answer)


@pytest.mark.parametrize(
    ("path", "fault", "words"),
    [
        (TOKEN, unsigned, "could not be accepted"),
        (TOKEN, lambda answer: flask.jsonify(access_token="a", token_type="Bearer"), "could not be accepted"),
        (TOKEN, lambda answer: flask.Response("Busy", 503), "is not answering"),
        ("/jwks", lambda answer: flask.Response("<html>"), "could not be accepted"),
        (DISCOVERY, changed(issuer="https://other.example"), "could not be accepted"),
        (DISCOVERY, changed(authorization_endpoint="javascript:0"), "could not be accepted"),
        (DISCOVERY, lambda answer: flask.jsonify([]), "could not be accepted"),
    ],
)
def test_a_broken_answer_gives_a_clear_page(provider, visitor, path, fault, words):
    back = visitor.way_back("s1")
    provider.faults[path] = fault
    assert_refused(visitor.get(back), words)


def test_a_provider_that_takes_the_secret_only_in_the_body_gets_it_there(provider, visitor, settings):
    variables = provider.variables("https://testserver", "client_secret_post")
    settings.OIDC |= {
        name: variables[f"TONGIST_OIDC_{name.upper()}"] for name in ("client_id", "client_secret")
    }
    provider.faults[DISCOVERY] = changed(token_endpoint_auth_methods_supported=["client_secret_post"])
    assert visitor.log_in_as("s1").status_code == 302


def test_while_it_is_down_the_page_says_so_and_passwords_work(visitor, settings, request):
    settings.OIDC |= {"issuer": f"http://127.0.0.1:{free_port()}"}
    page = visitor.get("/sso/start/?next=/rules/")
    assert_refused(page, "Club ID is not answering")
    assert "/login/?next=%2Frules%2F" in page.text
    zoe = request.getfixturevalue("zoe")
    visitor.post("/login/", {"username": "zoe", "password": PASSWORD})
    assert visitor.account == zoe


def test_a_slow_one_is_waited_for_briefly_and_once(provider, visitor, monkeypatch):
    monkeypatch.setattr("tongist.accounts.services.provider.PATIENCE_SECONDS", 0.2)
    asked, over = [], threading.Event()
    provider.faults[DISCOVERY] = lambda answer: (asked.append(1), over.wait(20), answer)[-1]
    began = time.monotonic()
    for _ in range(3):
        assert_refused(visitor.get("/sso/start/"), "is not answering")
    over.set()
    assert len(asked) <= 1
    assert time.monotonic() - began < 10


def test_a_refusal_at_the_provider_is_told_in_our_own_words(provider, visitor):
    back = provider.answer(visitor.get("/sso/start/")["Location"], action="deny")
    assert_refused(visitor.get(back), "cancelled or refused at Club ID", 403)
    assert "Ring" not in visitor.get("/sso/callback/?error=Ring+us&error_description=Ring+us").text


def test_a_way_back_works_once_and_only_in_its_own_browser(visitor, new_browser):
    back, other = visitor.way_back("s1"), new_browser()
    assert_refused(other.get(back), "another browser", 400)
    other.cookies.load(visitor.cookies.output(attrs=[], header=""))
    assert visitor.get(back).status_code == 302
    assert "You are logged in as" in visitor.get(back).text
    assert (other.get(back).status_code, other.account) == (400, None)


@pytest.mark.parametrize("query", ["", "?code=a", "?state=é;%0A&code=a"])
def test_a_way_back_that_was_never_begun_is_stale(visitor, query):
    assert_refused(visitor.get(f"/sso/callback/{query}"), "Start it again", 400)


def test_a_visit_lapses(visitor, monkeypatch):
    back = visitor.way_back("s1")
    monkeypatch.setattr(visits, "LIFETIME", timedelta(seconds=-1))
    assert_refused(visitor.get(back), "took too long", 400)


def test_two_tabs_each_return_to_their_own_page_with_one_account(visitor):
    tabs = {page: visitor.way_back("s1", f"/sso/start/?next={page}") for page in ("/rules/", "/leagues/")}
    assert [visitor.get(back)["Location"] for back in tabs.values()] == list(tabs)
    assert visitor.account == User.objects.get()


def test_pressing_again_and_again_piles_up_no_cookies(visitor):
    for _ in range(visits.MOST_AT_ONCE + 2):
        visitor.get("/sso/start/")
    assert sum(bool(cookie.value) for cookie in visitor.cookies.values()) == visits.MOST_AT_ONCE


def test_the_log_names_the_cause_and_holds_no_code_or_secret(provider, visitor, settings, caplog):
    back, secret = visitor.way_back("s1"), settings.OIDC["client_secret"]
    code = back.partition("code=")[2].partition("&")[0]
    quoting = {"error": "invalid_client", "error_description": f"{code} {secret}"}
    provider.faults[TOKEN] = lambda answer: flask.make_response(quoting, 401)
    assert visitor.get(back)["Referrer-Policy"] == "strict-origin"
    hide_link_keys(access := logging.makeLogRecord({"msg": "%s", "args": (back,)}))
    logged = caplog.text + access.getMessage()
    assert ("invalid_client" in logged, code in logged, secret in logged) == (True, False, False)
