"""Who gets which account."""

import json
from io import BytesIO
from urllib.parse import parse_qs, urlsplit

import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from django.core.exceptions import ImproperlyConfigured

from tests.accounts.single_log_in.conftest import LINKING, PASSWORD
from tongist.accounts.models import Identity, User
from tongist.accounts.services import identities, make_login_link, newcomers
from tongist.accounts.services.export import write_export
from tongist.accounts.services.provider import Person
from tongist.core import environment

WHOLE = {"ISSUER": "https://id.example.org/club/", "CLIENT_ID": "tongist", "CLIENT_SECRET": "hush-hush"}


def test_a_new_person_gets_an_account_and_the_same_one_after_their_details_change(provider, new_browser):
    provider.knows(
        "s1", preferred_username="ana", name="Ana Cruz", email="ana@example.org", email_verified=True
    )
    first = new_browser(headers={"Accept-Language": "es"})
    assert first.log_in_as("s1", "/sso/start/?next=/rules/%3Fa%3D1")["Location"] == "/rules/?a=1"
    ana = first.account
    assert (ana.username, ana.name, ana.confirmed_email) == ("ana", "Ana Cruz", "ana@example.org")
    assert (ana.has_password, ana.is_staff, ana.mail_language) == (False, False, "es")
    provider.knows("s1", preferred_username="other", email="other@example.org", email_verified=True)
    (second := new_browser()).log_in_as("s1")
    assert second.account == User.objects.get() == ana


def test_the_code_is_tied_to_the_browser_by_pkce(provider, visitor):
    address = visitor.get("/sso/start/")["Location"]
    visitor.get(provider.answer(address, sub="s1"))
    asked = parse_qs(urlsplit(address).query)
    assert asked["code_challenge_method"] == ["S256"]
    assert asked["code_challenge"] == [create_s256_code_challenge(provider.forms[-1]["code_verifier"])]


def test_a_matching_address_and_username_open_nobodys_account(provider, zoe, visitor):
    provider.knows("s2", preferred_username="ZOE", email="Zoe@example.org", email_verified=True)
    visitor.log_in_as("s2")
    assert (visitor.account.username, visitor.account.email) == ("ZOE2", "")
    assert not zoe.identities.exists()


def test_the_same_subject_at_another_issuer_is_another_person(zoe, visitor):
    zoe.identities.create(issuer="https://former.example.org", subject="s3", label="zoe")
    visitor.log_in_as("s3")
    assert visitor.account not in (None, zoe)


@pytest.mark.parametrize(
    ("claims", "username", "name", "email"),
    [
        ({}, "player", "", ""),
        ({"email": "a@example.org"}, "player", "", ""),
        ({"email": "a@example.org", "email_verified": "false"}, "player", "", ""),
        ({"email": "a@example.org", "email_verified": "true"}, "player", "", "a@example.org"),
        ({"email": "no address", "email_verified": True}, "player", "", ""),
        ({"preferred_username": "a@example.org", "name": "José  Rizal"}, "José-Rizal", "José Rizal", ""),
        ({"name": "Al <a@example.org>"}, "player", "", ""),
        ({"preferred_username": "erased#1", "name": "<b>李</b>"}, "erased1", "<b>李</b>", ""),
        ({"preferred_username": ["x"], "nickname": "!!", "name": "a\0b", "email": 5}, "player", "", ""),
        ({"name": "n" * 999}, "n" * 30, "n" * 150, ""),
    ],
)
def test_an_account_is_drawn_from_whatever_is_claimed(db, claims, username, name, email):
    user = newcomers.draft_for(Person("s", claims))
    assert (user.username, user.display_name, user.email) == (username, name, email)


def test_the_second_of_two_tabs_that_both_found_no_account_gets_the_firsts(provider):
    person = Person("s4", {"name": "Ana"})
    assert identities.sign_up(person, "en") == identities.sign_up(person, "en") == User.objects.get()


@pytest.mark.parametrize("page", ["https://elsewhere.example/", "//elsewhere.example/", "/" + "é" * 999])
def test_it_returns_only_to_a_page_of_this_site(visitor, page):
    assert visitor.log_in_as("s1", f"/sso/start/?next={page}")["Location"] == "/"


@pytest.mark.parametrize("page", ["/login/", "/signup/", "/admin/login/"])
def test_the_button_hands_on_the_page_to_return_to(visitor, page):
    assert (
        'href="/sso/start/?next=%2Frules%2F">Continue with Club ID'
        in visitor.get(f"{page}?next=/rules/").text
    )


def test_closed_sign_up_lets_in_only_those_who_are_linked(settings, new_browser):
    new_browser().log_in_as("member")
    settings.SIGNUP_OPEN = False
    refused = new_browser().log_in_as("stranger")
    assert (refused.status_code, "sign-up is turned off" in refused.text) == (403, True)
    (member := new_browser()).log_in_as("member")
    assert member.account == User.objects.get()


def test_an_account_that_is_shut_out_stays_out_and_gets_no_new_one(new_browser):
    new_browser().log_in_as("s1")
    User.objects.update(is_active=False)
    refused = (again := new_browser()).log_in_as("s1")
    assert (refused.status_code, again.account, User.objects.count()) == (403, None, 1)


def test_someone_who_is_logged_in_is_neither_linked_nor_given_a_second_account(zoe, new_browser):
    assert "you are logged in as zoe" in new_browser(zoe).log_in_as("s1").text
    assert (User.objects.count(), Identity.objects.count()) == (1, 0)


def test_with_no_password_it_makes_tokens_exports_and_erases_itself(provider, visitor):
    provider.knows("s5", preferred_username="ana")
    visitor.log_in_as("s5")
    ana = visitor.account
    assert "tg_" in visitor.post("/tokens/", {"name": "bot"}).text
    write_export(ana, file := BytesIO())
    (link,) = json.loads(file.getvalue())["identities"]
    assert (link["issuer"], link["subject"], link["label"]) == (provider.url, "s5", "ana")
    visitor.post("/details/erase/", {"username": "ana"})
    assert not Identity.objects.exists()
    visitor.log_in_as("s5")
    assert visitor.account not in (None, ana)


def test_with_no_provider_nothing_shows(zoe, client):
    pages = ["/login/", "/signup/", "/admin/login/", make_login_link(zoe, "")]
    assert not any("Continue with" in client.get(page).text for page in pages)
    assert {client.get(page).status_code for page in ("/sso/start/", "/sso/callback/", LINKING)} == {404}
    client.post("/login/", {"username": "zoe", "password": PASSWORD})
    assert LINKING not in client.get("/details/").text
    assert client.post(LINKING, {"action": "link"}).status_code == 404


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"CLIENT_SECRET": ""}, "also set TONGIST_OIDC_CLIENT_SECRET"),
        ({"ISSUER": "", "CLIENT_ID": ""}, "also set TONGIST_OIDC_ISSUER and TONGIST_OIDC_CLIENT_ID"),
        ({"ISSUER": "id.example.org"}, "must look like"),
        ({"ISSUER": "https://id.example.org/.well-known/openid-configuration"}, "no /.well-known/"),
        ({"ISSUER": "http://id.example.org"}, "must start with https"),
        ({"ISSUER": "http://127.0.0.1.example.org"}, "must start with https"),
    ],
)
def test_bad_settings_are_refused_by_name(monkeypatch, change, named):
    for name, value in (WHOLE | change).items():
        monkeypatch.setenv(f"TONGIST_OIDC_{name}", value)
    with pytest.raises(ImproperlyConfigured, match=named) as refusal:
        environment.oidc_provider()
    assert "hush" not in str(refusal.value)
