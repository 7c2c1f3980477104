"""Every way into an account, and what ends it."""

import re

import pytest
from django.db.models import F
from django.test import Client

from tests.core.api.helpers import problem
from tests.tournaments.events import SWISS, Event
from tongist.accounts.models import Mail, User
from tongist.accounts.services import (
    attempts,
    create_account,
    credentials,
    delivery,
    find_token,
    issue_token,
    logins,
    make_login_link,
)
from tongist.core.models import RateCounter
from tongist.core.problems import Problem

OLD, NEW = "hearts were led", "spades were cut"
HOME, AWAY = "zoe@example.org", "other@example.org"
ME, LOGIN, RESET = "/api/v1/me/", "/api/v1/login/", "/api/v1/password-reset/"
CONFIRM = "/api/v1/address/confirm/"
TWICE = {"new_password1": NEW, "new_password2": NEW}

pytestmark = pytest.mark.django_db


@pytest.fixture
def zoe():
    return create_account("zoe", password=OLD, email=HOME)


@pytest.fixture
def arrived(smtp):
    """The text of what each mailbox has got since the last call."""

    def take():
        delivery.send_due()
        texts = {}
        for message in smtp.take():
            texts[message["To"]] = texts.get(message["To"], "") + message.get_content()
        return texts

    return take


@pytest.fixture
def ask_for_reset(api, arrived):
    def ask(account="zoe"):
        arrived()
        assert api().post(RESET, {"account": account}).status_code == 202
        return arrived()

    return ask


def key_in(text):
    return re.search(r"key=(\S+)", text)[1]


def browser_of(user):
    browser = Client()
    browser.force_login(user)
    return browser


def addresses_of(name="zoe"):
    return User.objects.values_list("email", "confirmed_email").get(username=name)


def log_in(api, username, password=OLD):
    return api().post(LOGIN, {"username": username, "password": password})


@pytest.mark.parametrize("keeps", [False, True])
@pytest.mark.parametrize("way", ["reset page", "reset route", "login link", "page", "route", "admin"])
def test_a_new_password_ends_every_other_way_in(api, zoe, arrived, ask_for_reset, way, keeps):
    User.objects.update(is_organiser=True)
    intruder, intruders_browser, own = api(zoe), browser_of(zoe), browser_of(zoe)
    bot, bots_text = issue_token(zoe, "my bot")
    stream = logins.session_login(zoe, intruders_browser.session.session_key)
    handed_over = key_in(make_login_link(zoe, "http://localhost"))
    mailed = key_in(ask_for_reset()[HOME])
    assert intruder.patch(ME, {"email": AWAY}).status_code == 200
    pending = key_in(arrived()[AWAY])

    page = TWICE | {"old_password": OLD, "keep_tokens": [bot.id] * keeps}
    body = {"password": NEW} | ({"keep_tokens": ["my bot"]} if keeps else {})
    if way == "reset route":
        assert find_token(api().post(RESET + "confirm/", {"key": mailed, **body}).json()["token"])
    elif way == "route":
        assert (
            own.post(ME + "password/", {"old_password": OLD, **body}, "application/json").status_code == 201
        )
        assert own.get(ME).status_code == 200
    else:
        address = {
            "reset page": f"/welcome/?key={mailed}",
            "login link": f"/welcome/?key={handed_over}",
            "page": "/details/password/",
            "admin": "/admin/password_change/",
        }[way]
        assert "revokes every API token" in own.get(address).text
        assert "Other browsers are logged out" in own.post(address, page, follow=True).text
        assert own.get(ME).status_code == 200

    assert not logins._good_sessions([stream.key])
    assert intruder.get(ME).status_code == intruders_browser.get(ME).status_code == 401
    assert bool(find_token(bots_text)) == keeps
    for key in (mailed, handed_over):
        problem(api().post(RESET + "confirm/", {"key": key, "password": OLD}), 410, "link_spent")
    problem(api().post(CONFIRM, {"key": pending, "password": NEW}), 410, "link_spent")
    assert addresses_of() == (HOME, HOME)
    assert (log_in(api, "zoe").status_code, log_in(api, "zoe", NEW).status_code) == (401, 201)
    assert f"Tokens kept: {int(keeps)}" in arrived()[HOME]


def test_a_token_cannot_be_kept_by_a_name_that_another_has_too(api, zoe):
    (own, text), _ = issue_token(zoe, "bot"), issue_token(zoe, "bot")
    _, mimic = issue_token(zoe, str(own.id))
    body = {"key": key_in(make_login_link(zoe, "")), "password": NEW}
    for name in ("bot", "unknown"):
        assert api().post(RESET + "confirm/", body | {"keep_tokens": [name]}).json()["field"] == "keep_tokens"
    assert api().post(RESET + "confirm/", body | {"keep_tokens": [str(own.id)]}).status_code == 201
    assert (find_token(text), find_token(mimic)) == (own, None)


def test_a_request_that_was_let_in_before_the_reset_gets_no_token_after_it(api, zoe):
    api().post(RESET + "confirm/", {"key": key_in(make_login_link(zoe, "")), "password": NEW})
    with pytest.raises(Problem, match="Log in again"):
        issue_token(zoe)


@pytest.mark.parametrize("mailed", [False, True])
def test_a_first_password_keeps_the_tokens_unless_it_is_a_reset(api, ask_for_reset, client, mailed):
    kit = create_account("kit", email=HOME)
    _, text = issue_token(kit, "adduser")
    key = key_in(ask_for_reset("kit")[HOME] if mailed else make_login_link(kit, ""))
    assert (" checked" in client.get(f"/welcome/?key={key}").text) != mailed
    api().post(RESET + "confirm/", {"key": key, "password": NEW})
    assert bool(find_token(text)) != mailed


def test_a_new_address_gets_resets_only_after_its_link_and_the_password(api, zoe, arrived, ask_for_reset):
    earlier = key_in(ask_for_reset()[HOME])
    changed = api(zoe).patch(ME, {"email": AWAY}).json()
    assert (changed["email"], changed["confirmed_email"]) == (AWAY, HOME)
    mail = arrived()
    assert AWAY in mail[HOME]
    assert "key=" not in mail[HOME]
    assert Client().get(f"/welcome/?key={earlier}").status_code == 200
    assert (list(ask_for_reset()), ask_for_reset(AWAY)) == ([HOME], {})

    key = key_in(mail[AWAY])
    problem(api().post(CONFIRM, {"key": key, "password": "a guess"}), 400, "invalid")
    problem(api().post(CONFIRM, {"key": key + "x", "password": OLD}), 410, "link_spent")
    assert addresses_of() == (AWAY, HOME)
    assert [api().post(CONFIRM, {"key": key, "password": OLD}).status_code for _ in range(2)] == [204, 204]
    assert arrived()[HOME].count("no longer the address") == 1
    assert Client().get(f"/welcome/?key={earlier}").status_code == 410
    assert (list(ask_for_reset()), ask_for_reset(HOME)) == ([AWAY], {})


def test_a_link_confirms_only_the_address_that_it_was_sent_to(api, zoe, arrived):
    api(zoe).patch(ME, {"email": "first@example.org"})
    api(zoe).patch(ME, {"email": AWAY})
    problem(
        api().post(CONFIRM, {"key": key_in(arrived()["first@example.org"]), "password": OLD}),
        410,
        "link_spent",
    )


def test_a_reset_that_waits_in_the_outbox_does_not_follow_a_change_of_address(api, zoe, arrived):
    api().post(RESET, {"account": "zoe"})
    api(zoe).patch(ME, {"email": AWAY})
    assert [to for to, text in arrived().items() if "/welcome/" in text] == [HOME]


def test_removing_the_address_needs_the_password_too(api, zoe, arrived, ask_for_reset):
    api(zoe).patch(ME, {"email": ""})
    assert "remove its address" in arrived()[HOME]
    problem(api(zoe).post(ME + "address/remove/", {"password": "a guess"}), 400, "invalid")
    assert list(ask_for_reset()) == [HOME]
    assert browser_of(zoe).post("/details/address/remove/", {"password": OLD}).url == "/"
    assert (addresses_of(), ask_for_reset()) == (("", ""), {})


def test_a_token_alone_never_leads_to_a_password(api, ada, arrived, ask_for_reset):
    api(ada).patch(ME, {"email": AWAY})
    problem(api(ada).post(ME + "address/send-link/"), 409, "no_password")
    problem(api(ada).post(ME + "password/", {"old_password": "any", "password": NEW}), 409, "no_password")
    ada.tokens.all().delete()
    assert arrived() == ask_for_reset("ada") == {}


@pytest.mark.parametrize("route", ["/signup/", "/api/v1/signup/"])
def test_a_new_accounts_address_is_confirmed_too(api, client, arrived, ask_for_reset, route):
    (api() if "api" in route else client).post(route, {"username": "zoe", "password": OLD, "email": HOME})
    page = f"/address/confirm/?key={key_in(arrived()[HOME])}"
    assert client.get(page)["Referrer-Policy"] == "strict-origin"
    assert ask_for_reset() == {}
    assert "is confirmed" in Client().post(page, {"password": OLD}, follow=True).text
    assert list(ask_for_reset()) == [HOME]


def test_nobody_floods_a_mailbox_with_links_or_warnings(api, zoe, smtp):
    for number in range(8):
        assert api(zoe).patch(ME, {"email": f"{number}@example.org"}).status_code == 200
    assert (Mail.objects.filter(address=HOME).count(), Mail.objects.exclude(address=HOME).count()) == (5, 5)
    problem(api(zoe).post(ME + "address/send-link/"), 429, "throttled")
    for number in range(12):
        api().post("/api/v1/signup/", {"username": f"n{number}", "password": OLD, "email": AWAY})
    assert Mail.objects.filter(address=AWAY).count() == 10


@pytest.mark.parametrize("lapsed", [False, True])
def test_a_mailed_invitation_confirms_the_address(
    api, organiser, arrived, ask_for_reset, time_machine, lapsed
):
    Event(api, None, organiser, [SWISS], 0).do("roster/", text=f"name,email\nZoe,{HOME}")
    key = key_in(arrived()[HOME])
    assert addresses_of() == (HOME, "")
    if lapsed:
        time_machine.move_to(User.objects.get(username="zoe").login_links.get().expires_at)
        key = key_in(ask_for_reset(HOME)[HOME])
    assert api().post(RESET + "confirm/", {"key": key, "password": NEW}).status_code == 201
    assert (addresses_of(), arrived()) == ((HOME, HOME), {})


def test_with_no_mail_an_address_stays_pending_and_says_why(api, zoe):
    assert api(zoe).patch(ME, {"email": AWAY}).status_code == 200
    problem(api(zoe).post(ME + "address/send-link/"), 409, "mail_not_set_up")
    page = browser_of(zoe).get("/details/address/").text
    assert "sends no mail" in page
    assert "Did you not ask for this change?" in page
    assert (addresses_of(), log_in(api, AWAY).status_code) == ((AWAY, HOME), 201)


def test_a_superuser_vouches_for_an_address_that_they_type_and_for_no_other(api, organiser, zoe, arrived):
    admin, page = browser_of(organiser), f"/admin/accounts/user/{zoe.id}/change/"
    stale = {"username": "zoe", "is_active": "on", "initial-email": AWAY, "email": AWAY}
    assert admin.post(page, stale | {"display_name": "Zoe"}).status_code == 302
    assert (addresses_of(), User.objects.get(id=zoe.id).display_name) == ((HOME, HOME), "Zoe")
    make_login_link(zoe, "")
    admin.post(page, stale | {"email": "new@example.org"})
    assert addresses_of() == ("new@example.org",) * 2
    assert (list(arrived()), zoe.login_links.count()) == ([HOME], 0)


def test_both_addresses_are_exported_and_erased(api, zoe, smtp):
    api(zoe).patch(ME, {"email": AWAY})
    export = api(zoe).get(ME + "export/").getvalue().decode()
    assert (export.count(HOME), export.count(AWAY)) == (2, 2)  # In the account, and on a mail to each.
    assert api(zoe).post(ME + "erase/", {"password": OLD}).status_code == 204
    assert list(User.objects.values_list("email", "confirmed_email")) == [("", "")]
    assert not Mail.objects.exists()


def test_a_family_logs_in_by_its_address(api, zoe, client):
    create_account("max", password=NEW, email=HOME)
    assert log_in(api, " ZOE@example.org").json()["account"]["username"] == "zoe"
    for password, name in [(NEW, "max"), (OLD, "zoe")]:
        assert client.post("/login/", {"username": HOME, "password": password}).status_code == 302
        assert client.get(ME).json()["username"] == name
    create_account("twin", password=OLD, email=HOME)
    problem(log_in(api, HOME), 409, "several_accounts")
    assert "with your username" in Client().post("/login/", {"username": HOME, "password": OLD}).text


def test_strangers_who_give_an_address_do_not_keep_its_owner_out(api):
    for name in (HOME, "a", "b", "c", "d", "e"):
        assert (
            api().post("/api/v1/signup/", {"username": name, "password": NEW, "email": HOME}).status_code
            == 201
        )
    create_account("zoe", password=OLD, email=HOME)
    assert log_in(api, HOME).json()["account"]["username"] == "zoe"
    assert log_in(api, HOME, NEW).json()["account"]["username"] == HOME


def test_a_wrong_password_is_answered_alike_and_costs_alike_for_any_address(api, zoe, monkeypatch):
    create_account("max", password=NEW, email=HOME)
    hashes, answers = [], []
    monkeypatch.setattr(credentials, "make_password", hashes.append)
    monkeypatch.setattr(User, "check_password", lambda user, password: hashes.append(password))
    for address in (HOME, AWAY):
        answers.append((log_in(api, address, "a guess").json(), len(hashes)))
        hashes.clear()
    assert answers[0] == answers[1]


def test_an_account_at_anothers_address_buys_no_guesses_at_theirs(api, zoe, client):
    create_account("max", password=NEW, email=HOME)
    client.post("/login/", {"username": "max", "password": NEW})
    assert [log_in(api, HOME, NEW).status_code for _ in range(11)] == [201] * 10 + [429]
    assert client.post("/login/", {"username": HOME, "password": OLD}).status_code == 429


def test_a_new_password_voids_the_marks_of_other_browsers(api, zoe):
    intruder, own = Client(), Client()
    for browser in (intruder, own):
        browser.post("/login/", {"username": "zoe", "password": OLD})
    own.post("/details/password/", TWICE | {"old_password": OLD})
    for _ in range(10):
        log_in(api, "zoe", "a guess")
    tries = [browser.post("/login/", {"username": "zoe", "password": NEW}) for browser in (intruder, own)]
    assert [answer.status_code for answer in tries] == [429, 302]


def test_the_forms_refuse_an_address_as_a_new_username(api, client, organiser):
    admin, fields = browser_of(organiser), {"username": HOME, "password": OLD, "is_active": "on"}
    for answer in (client.post("/signup/", fields), admin.post("/admin/accounts/user/add/", fields)):
        assert "Everyone can see a username" in answer.text
    account = api().post("/api/v1/signup/", {"username": HOME, "password": OLD}).json()["account"]
    assert admin.post(f"/admin/accounts/user/{account['id']}/change/", fields).status_code == 302


def test_wrong_passwords_inside_an_account_share_one_limit(api, zoe):
    User.objects.update(is_organiser=True)
    browser, wrong = browser_of(zoe), TWICE | {"old_password": "a guess"}
    for _ in range(10):
        assert "not your password" in browser.post("/admin/password_change/", wrong).text
    for page in ("/admin/password_change/", "/details/password/"):
        assert "Too many attempts" in browser.post(page, TWICE | {"old_password": OLD}).text
    problem(api(zoe).post(ME + "password/", {"old_password": OLD, "password": NEW}), 429, "throttled")
    assert log_in(api, "zoe").status_code == 201


def test_wrong_tokens_and_keys_are_counted_and_shut_nobody_else_out(api, zoe, client):
    def guess():
        return [
            api().get(ME, HTTP_AUTHORIZATION="Bearer tg_guess").status_code,
            api().post(RESET + "confirm/", {"key": "guess", "password": NEW}).status_code,
            api().post(CONFIRM, {"key": "guess", "password": NEW}).status_code,
            client.get("/welcome/?key=guess").status_code,
            client.get("/address/confirm/?key=guess").status_code,
        ]

    assert guess() == [401, 410, 410, 410, 410]
    RateCounter.objects.update(used=F("used") + attempts.WRONG_TOKENS.most - 5)
    assert guess() == [429] * 5
    assert (api(zoe).get(ME).status_code, log_in(api, "zoe").status_code) == (200, 201)
    assert client.get(make_login_link(zoe, "")).status_code == 200
