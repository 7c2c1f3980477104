"""Guessing, signing up and asking for resets are throttled at every entry point, and shut no player out."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from tests.core.api.helpers import problem
from tests.games.playing import started_game
from tongist.accounts.models import Mail, User
from tongist.accounts.services import attempts, create_account
from tongist.core.models import RateCounter

PASSWORD = "seven of hearts"
API_LOGIN = "/api/v1/login/"
LOGINS = [API_LOGIN, "/login/", "/admin/login/"]
ELSEWHERE = "192.0.2.7"


@pytest.fixture
def zoe(db):
    return create_account("zoe", password=PASSWORD, email="zoe@example.org", organiser=True)


def send(address, fields, client=None, **meta):
    as_json = {"content_type": "application/json"} if address.startswith("/api/") else {}
    return (client or Client()).post(address, fields, **as_json, **meta)


def log_in(login, password=PASSWORD, username="zoe", **options):
    return send(login, {"username": username, "password": password}, **options)


def gets_in(login, **options):
    return log_in(login, **options).status_code == (201 if login == API_LOGIN else 302)


def use_up_guesses(login=API_LOGIN, **options):
    statuses = {log_in(login, "wrong", **options).status_code for _ in range(10)}
    assert statuses == {401 if login == API_LOGIN else 200}


def assert_throttled(response, within):
    assert response.status_code == 429
    assert 1 <= int(response["Retry-After"]) <= within
    assert "Too many attempts" in response.text


@pytest.mark.parametrize("first", LOGINS)
def test_ten_wrong_passwords_at_one_login_close_every_login_for_five_minutes(zoe, first):
    use_up_guesses(first)
    for login in LOGINS:
        assert_throttled(log_in(login, username="ZOE"), within=300)
    problem(log_in(API_LOGIN), 429, "throttled")
    RateCounter.objects.update(expires_at=F("expires_at") - timedelta(minutes=5))
    assert gets_in(first)


def test_an_unknown_name_is_throttled_like_a_known_one(db):
    use_up_guesses()
    assert_throttled(log_in(API_LOGIN), within=300)


def test_right_passwords_are_not_counted(zoe):
    assert all(gets_in(login) for login in LOGINS * 4)
    assert not RateCounter.objects.exists()


def test_an_address_cannot_go_through_the_names(zoe):
    assert [log_in(API_LOGIN, username=name).status_code for name in ("one", "two")] == [401, 401]
    assert RateCounter.objects.filter(used=2).update(used=299) == 1
    assert log_in(API_LOGIN, username="last").status_code == 401
    assert_throttled(log_in(API_LOGIN), within=300)
    assert gets_in(API_LOGIN, REMOTE_ADDR=ELSEWHERE)


def test_a_stranger_even_in_the_same_hall_cannot_lock_a_player_out_of_a_game(api, zoe, ben, settings):
    settings.RATE_LIMIT = "15/min"
    game = started_game(ben, zoe)
    moves, bot, phone, laptop = f"/api/v1/games/{game.id}/moves/", api(zoe), Client(), Client()
    assert gets_in("/login/", client=phone)
    assert gets_in("/login/", client=laptop)
    laptop.post("/logout/")

    use_up_guesses()
    RateCounter.objects.update(used=10_000)  # The address's own limit too.
    for address in ("/api/v1/keys/", "/"):
        assert [Client().get(address).status_code for _ in range(16)][-1] == 429
    assert_throttled(log_in("/login/"), within=300)

    assert bot.post(moves, {"type": "double_down"}).status_code == 201
    assert phone.get(f"/games/{game.id}/").status_code == 200
    assert gets_in("/login/", client=laptop)
    assert gets_in(API_LOGIN, REMOTE_ADDR=ELSEWHERE)
    assert send(moves, {"type": "resign"}, laptop).status_code == 201


def test_a_known_browser_is_throttled_too_and_is_known_for_its_own_account_only(zoe):
    create_account("max", password=PASSWORD)
    browser = Client()
    assert gets_in("/login/", username="max", client=browser)
    use_up_guesses()
    assert_throttled(log_in("/login/", client=browser), within=300)
    use_up_guesses("/login/", username="max", client=browser)
    assert_throttled(log_in("/login/", username="max", client=browser), within=300)


def test_sign_ups_are_counted_by_address_on_the_api_and_the_page_together(db):
    def sign_up(address, name, **meta):
        return send(address, {"username": name, "password": PASSWORD}, **meta)

    assert sign_up("/api/v1/signup/", "first").status_code == 201
    RateCounter.objects.update(used=1199)
    assert sign_up("/signup/", "last").status_code == 302
    for address in ("/api/v1/signup/", "/signup/"):
        assert_throttled(sign_up(address, "late"), within=600)
    assert not User.objects.named("late").exists()
    assert sign_up("/api/v1/signup/", "late", REMOTE_ADDR=ELSEWHERE).status_code == 201


def test_accounts_that_borrow_an_address_neither_flood_it_nor_use_up_its_owners_resets(zoe, smtp):
    for number in range(12):
        create_account(f"borrower{number}", email=zoe.email)
        send("/api/v1/password-reset/", {"account": f"borrower{number}"})
    assert Mail.objects.count() == 10
    assert send("/api/v1/password-reset/", {"account": zoe.email}).status_code == 202
    assert (Mail.objects.count(), zoe.mail.count()) == (11, 1)


def test_off_lifts_them_all(zoe, smtp, settings):
    settings.RATE_LIMIT = "OFF"
    use_up_guesses()
    assert gets_in(API_LOGIN)
    assert send("/api/v1/signup/", {"username": "new", "password": PASSWORD}).status_code == 201
    assert send("/api/v1/password-reset/", {"account": "nobody"}).status_code == 202
    assert not RateCounter.objects.exists()


def test_counts_that_ran_out_are_forgotten(db):
    attempts.count_reset(ELSEWHERE)
    RateCounter.objects.update(expires_at=F("expires_at") - timedelta(minutes=1))
    attempts.count_reset("192.0.2.8")
    assert RateCounter.objects.count() == 1
