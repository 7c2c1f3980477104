"""Linking an account that exists, taking up an invitation, and taking an account back."""

import re
from datetime import timedelta
from urllib.parse import quote

import pytest

from tests.accounts.single_log_in.conftest import LINKING, PASSWORD
from tests.tournaments.events import SWISS, Event
from tongist.accounts.models import Identity, Mail, User
from tongist.accounts.services import create_account, first_organiser_link, issue_token, make_login_link
from tongist.accounts.services.links import add_link
from tournaments.models import League

NEW = {"new_password1": "spades were cut", "new_password2": "spades were cut"}


@pytest.fixture
def ten_minutes_pass(monkeypatch):
    return lambda: monkeypatch.setattr("tongist.accounts.web.login_guard.JUST_NOW", timedelta())


def is_ticked(page, field):
    return bool(re.search(f'<input[^>]*name="{field}"[^>]*checked', page.text))


def test_an_owner_links_is_told_logs_in_with_it_and_unlinks(smtp, zoe, new_browser):
    own = new_browser(zoe)
    assert own.link("z@id")["Location"] == LINKING
    assert "through Club ID, by z@id" in Mail.objects.get().body
    (other := new_browser()).log_in_as("z@id")
    assert other.account == zoe
    for _ in range(2):
        assert own.post(LINKING, {"action": "unlink"}).status_code == 302
    assert not Identity.objects.exists()


def test_an_open_browser_links_and_unlinks_only_with_the_password(zoe, new_browser, ten_minutes_pass):
    own = new_browser(zoe)
    ten_minutes_pass()
    for form in ({}, {"password": "wrong"}):
        assert "Refresh" not in own.post(LINKING, {"action": "link", **form})
    own.link("z", password=PASSWORD)
    own.post(LINKING, {"action": "unlink"})
    assert Identity.objects.get().user == zoe


def test_linking_takes_a_log_in_and_a_csrf_token(zoe, new_browser):
    assert new_browser().post(LINKING, {"action": "link"})["Location"].startswith("/login/")
    for action in ("link", "unlink"):
        assert new_browser(zoe, enforce_csrf_checks=True).post(LINKING, {"action": action}).status_code == 403


@pytest.mark.parametrize("meanwhile", ["log out", "another logs in", "reset"])
def test_a_link_is_made_only_for_the_log_in_that_asked(zoe, new_browser, meanwhile):
    own = new_browser(zoe)
    back = own.way_back("z", own.onward(LINKING, action="link"))
    if meanwhile == "log out":
        own.post("/logout/")
    elif meanwhile == "reset":
        new_browser().post(make_login_link(zoe, ""), NEW)
    else:
        own.force_login(create_account("eli"))
    assert "nothing was linked" in own.get(back).text
    assert not Identity.objects.exists()


def test_a_person_has_one_account_and_an_account_one_person(zoe, new_browser):
    new_browser().log_in_as("taken")
    own = new_browser(zoe)
    assert "linked to another account" in own.link("taken").text
    tabs = [own.way_back(subject, own.onward(LINKING, action="link")) for subject in ("z", "z", "second")]
    assert [own.get(tab).status_code for tab in tabs] == [302, 302, 409]
    assert zoe.identities.get().subject == "z"


def test_a_bot_is_not_linked(new_browser):
    bot = create_account("robo", bot=True)
    assert "cannot be linked" in new_browser(bot).post(LINKING, {"action": "link"}, follow=True).text
    assert "Continue with" not in new_browser().get(make_login_link(bot, "")).text


def test_the_last_way_in_stays_until_a_fresh_log_in_sets_a_password(visitor, ten_minutes_pass, monkeypatch):
    visitor.log_in_as("s1")
    assert "only way to log in" in visitor.post(LINKING, {"action": "unlink"}).text
    ten_minutes_pass()
    assert "First log in again" in visitor.post("/details/password/", NEW).text
    assert not User.objects.get().has_password
    monkeypatch.setattr("tongist.accounts.web.login_guard.JUST_NOW", timedelta(minutes=10))
    assert "can still log in" in visitor.post("/details/password/", NEW, follow=True).text
    assert visitor.account.check_password(NEW["new_password1"])
    assert Identity.objects.exists()


def test_a_reset_ends_an_intruders_link(smtp, zoe, new_browser):
    intruder, owner = new_browser(zoe), new_browser()
    intruder.link("intruder@id")
    link = make_login_link(zoe, "")
    page = owner.get(link)
    assert ("intruder@id" in page.text, is_ticked(page, "keep_identity")) == (True, False)
    owner.post(link, NEW)
    assert "intruder@id can no longer log in" in Mail.objects.latest("id").body
    (again := new_browser()).log_in_as("intruder@id")
    assert again.account != zoe


def test_a_tick_keeps_only_the_link_that_the_page_showed(zoe, new_browser):
    own = new_browser(zoe)
    own.link("z")
    shown = Identity.objects.get().id
    own.post(LINKING, {"action": "unlink"})
    own.link("intruder")
    change = NEW | {"old_password": PASSWORD}
    assert "changed meanwhile" in own.post("/details/password/", change | {"keep_identity": shown}).text
    own.post("/details/password/", change | {"keep_identity": Identity.objects.get().id})
    assert own.account.check_password(NEW["new_password1"])
    assert Identity.objects.exists()


@pytest.mark.parametrize(
    ("made_it", "said", "stays"),
    [
        (False, {}, False),
        (True, {}, True),
        (False, {"keep_single_log_in": True}, True),
        (True, {"keep_single_log_in": False}, False),
    ],
)
def test_over_rest_a_link_stays_if_it_made_the_account_or_is_kept(provider, api, zoe, made_it, said, stays):
    zoe.identities.create(issuer=provider.url, subject="z", label="z", made_account=made_it)
    body = {"key": make_login_link(zoe, "").partition("key=")[2], "password": "spades were cut", **said}
    assert api().post("/api/v1/password-reset/confirm/", body).status_code == 201
    assert Identity.objects.exists() == stays


def test_an_invitation_is_taken_up_once_though_sign_up_is_closed(settings, new_browser):
    settings.SIGNUP_OPEN = False
    guest = create_account("guest")
    User.objects.update(email="guest@example.org")
    link = add_link(guest, "", address="guest@example.org")
    own, late = new_browser(), new_browser()
    tabs = [own.way_back("g", own.onward(link, provider="yes")) for _ in range(2)]
    too_late = late.way_back("other", late.onward(link, provider="yes"))
    assert [own.get(tab).status_code for tab in tabs] == [302, 302]
    assert (own.account, own.account.confirmed_email) == (guest, "guest@example.org")
    assert (late.get(too_late).status_code, late.get(link).status_code, late.account) == (410, 410, None)


def test_an_invitation_outlasts_a_log_in_that_belongs_to_another_account(new_browser):
    new_browser().log_in_as("taken")
    link, own = make_login_link(create_account("guest"), ""), new_browser()
    assert "not used up" in own.log_in_as("taken", own.onward(link, provider="yes")).text
    assert own.get(link).status_code == 200


def test_a_stolen_invitation_is_taken_back_with_the_thiefs_tokens(new_browser):
    guest, thief = create_account("guest"), new_browser()
    thief.log_in_as("thief", thief.onward(make_login_link(guest, ""), provider="yes"))
    issue_token(thief.account)
    link = make_login_link(guest, "")
    page = new_browser().get(link)
    assert (is_ticked(page, "keep_tokens"), is_ticked(page, "keep_identity")) == (False, False)
    assert "Refresh" not in new_browser().post(link, {"provider": "yes"})
    new_browser().post(link, NEW)
    assert (guest.tokens.count(), guest.identities.count(), thief.account.is_authenticated) == (0, 0, False)


def test_a_first_organiser_who_logs_in_this_way_needs_no_further_link(visitor):
    back = visitor.log_in_as("boss", visitor.onward(first_organiser_link(""), provider="yes"))
    assert back["Location"] == "/admin/"
    assert first_organiser_link("") is None
    assert "boss" in visitor.get(f"/admin/accounts/user/{visitor.account.id}/change/").text


def test_a_private_link_is_no_log_in(api, run_tasks, organiser, visitor):
    hall = Event(api, run_tasks, organiser, [SWISS], 0, over_the_board=True, self_entry=True)
    League.objects.update(is_public=True)
    door = f"/tournaments/{hall.id}/join/"
    assert f"/sso/start/?next={quote(door, safe='')}" in visitor.get(door).text
    assert "tongist_slip" in visitor.post(door, {"name": "Walk In"}).cookies
    assert visitor.post(LINKING, {"action": "link"})["Location"].startswith("/login/")
    visitor.log_in_as("walker")
    assert Identity.objects.get().user != User.objects.get(display_name="Walk In")
