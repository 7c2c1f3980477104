"""The ways to erase an account, what refuses, and what becomes of play that is under way."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from tests.games.playing import new_game, play_round, started_game, state_of
from tests.tournaments.events import KNOCKOUT, SWISS, Event, account, ok, refusal
from tests.tournaments.services.refereeing import dispute, findings, refused
from tongist.accounts.mentions import Mentions
from tongist.accounts.models import User
from tongist.accounts.services import create_account, make_login_link
from tongist.accounts.services.attempts import GUESSES_AT_A_NAME
from tongist.accounts.services.erasure import erase

ERASE = "/api/v1/me/erase/"
PASSWORD = "hearts were led"


@pytest.fixture
def eve(db):
    return create_account("eve", password=PASSWORD)


def is_erased(user):
    return User.objects.get(id=user.id).erased_at is not None


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def test_it_takes_the_password_and_shuts_every_way_in(api, eve):
    elsewhere, link = browser_of(eve), make_login_link(eve, "http://testserver")
    for body in ({}, {"password": "wrong"}, {"username": "eve"}):
        assert refusal(api(eve).post(ERASE, body)) == "password"
    assert not is_erased(eve)

    assert api(eve).post(ERASE, {"password": PASSWORD}).status_code == 204
    assert api(eve).get("/api/v1/me/").status_code == 401
    assert elsewhere.get("/details/").status_code == 302
    assert Client().get(link).status_code == 410
    login = {"username": "eve", "password": PASSWORD}
    assert refusal(api().post("/api/v1/login/", login)) == "bad_credentials"
    assert ok(api().post("/api/v1/signup/", login))["account"]["id"] != str(eve.id)


def test_a_stolen_token_cannot_guess_the_password_for_long(api, eve, settings):
    settings.RATE_LIMIT = "3000/min"
    codes = [refusal(api(eve).post(ERASE, {"password": "wrong"})) for _ in range(GUESSES_AT_A_NAME.most + 1)]
    assert codes[-2:] == ["password", "throttled"]


def test_an_account_with_no_password_confirms_with_its_name(api, ada):
    assert refusal(api(ada).post(ERASE, {"username": "ben"})) == "username"
    assert api(ada).post(ERASE, {"username": "ADA"}).status_code == 204


def test_the_page_erases_and_logs_out(eve):
    browser = browser_of(eve)
    assert 'href="/details/erase/"' in browser.get("/").text
    assert "That is not your password" in browser.post("/details/erase/", {"password": "wrong"}).text
    home = browser.post("/details/erase/", {"password": PASSWORD}, follow=True)
    assert "Your account is erased" in home.text
    assert is_erased(eve)
    assert not home.context["user"].is_authenticated


def test_a_superuser_erases_another_account_in_the_admin_and_cannot_bring_it_back(organiser, eve):
    browser, page = browser_of(organiser), f"/admin/accounts/user/{eve.id}/"
    assert f'href="{page}erase/"' in browser.get(page + "change/").text
    assert "To confirm" in browser.post(page + "erase/", {"username": "ada"}).text
    assert "The account is erased" in browser.post(page + "erase/", {"username": "eve"}, follow=True).text
    assert browser.post(page + "change/", {"username": "eve", "is_active": "on"}).status_code == 403
    assert "cannot be used again" in browser.get(page + "erase/").text
    assert browser.get(f"/admin/accounts/user/{organiser.id}/erase/").url == "/details/erase/"


@pytest.mark.django_db(transaction=True)
def test_the_command_asks_for_a_yes(organiser, eve):
    for arguments, message in [
        (["eve"], "add --yes"),
        (["zed", "--yes"], "No account is named 'zed'"),
        (["organiser", "--yes"], "only superuser"),
    ]:
        with pytest.raises(CommandError, match=message):
            call_command("erase_account", *arguments)
    assert not is_erased(eve)
    call_command("erase_account", "eve", "--yes", stdout=(output := StringIO()))
    assert output.getvalue() == f"Erased. Its results stay as erased#{eve.id.hex[:8]}.\n"


def test_friendly_games_are_given_up(ada, ben, cy):
    of_two, of_three, undealt = started_game(ada, ben), started_game(ada, ben, cy), new_game(ada, ben)
    play_round(between_rounds := started_game(ada, ben))
    erase(ada, ada)
    assert state_of(between_rounds).is_over
    assert state_of(of_two).is_over
    assert of_two.seats.get(place=1).player == ben
    assert not state_of(of_three).is_over
    assert [bool(player.forfeit) for player in state_of(of_three).players] == [True, False, False]
    assert state_of(undealt).is_over
    assert findings() == []


@pytest.mark.slow
@pytest.mark.parametrize("stage", [KNOCKOUT, SWISS])
def test_a_running_tournament_goes_on_to_its_end_without_them(api, run_tasks, organiser, stage):
    cup = Event(api, run_tasks, organiser, [stage], 4).start()
    game = cup.deal("p01")
    assert api(account("p01")).post(ERASE, {"username": "p01"}).status_code == 204
    run_tasks()
    assert game.seats.get(place=2).player.erased_at
    assert [entry["status"] for entry in cup.rows("entries/")] == ["withdrawn", *["entered"] * 3]
    cup.play_to_the_end()
    assert next(iter(cup.points())) == "p02"
    assert findings() == []


@pytest.mark.slow
def test_a_superuser_with_no_role_in_the_league_erases_a_player_of_a_paused_game(api, run_tasks, organiser):
    cup = Event(api, run_tasks, create_account("olga", organiser=True), [KNOCKOUT], 0)
    for name in ("p01", "p02"):
        cup.enter(name, by="olga")
    cup.do("start/", by="olga")
    game = cup.deal("p01")
    cup.do("pause/", by="olga", reason="Tea")
    erase(organiser, account("p01"))
    cup.do("resume/", by="olga")
    run_tasks()
    assert (game.seats.get(place=1).player.username, cup.status) == ("p02", "finished")
    assert findings() == []


@pytest.mark.slow
def test_a_player_who_was_substituted_in_mid_game_gives_that_game_up(api, run_tasks, organiser, ada):
    cup = Event(api, run_tasks, organiser, [SWISS], 4).start()
    game = cup.deal("p01")
    cup.do(cup.entry("p01") + "substitute/", joining="ada", reason="p01 is ill")
    erase(organiser, account("p01"))
    run_tasks()
    assert game.seats.get(place=2).player.erased_at
    assert ok(cup.get(cup.entry("ada")))["status"] == "entered"
    assert "p01" not in cup.get("journal/").text
    assert findings() == []


def test_a_dispute_that_they_were_named_for_goes_back_to_the_league(api, run_tasks, organiser, ada):
    Event(api, run_tasks, organiser, [KNOCKOUT], 2).start().deal("p01")
    path = f"/api/v1/disputes/{dispute('p01').id}/"
    assert ok(api(organiser).post(path + "name-referee/", {"referee": "ada"}))["referee"] == "ada"
    erase(ada, ada)
    assert ok(api(organiser).get(path))["referee"] is None


def test_their_place_goes_to_the_waiting_list_and_nobody_can_enter_them_again(api, run_tasks, organiser):
    cup = Event(api, run_tasks, organiser, [SWISS], 2, capacity=2)
    assert ok(cup.post("entries/", by="p03", player="p03"))["status"] == "waiting"
    name = erase(organiser, account("p01")).username
    assert [entry["status"] for entry in cup.rows("entries/")] == ["withdrawn", "entered", "entered"]
    assert refusal(cup.post(cup.entry(name) + "admit/")) == "account_erased"
    with refused("account_erased"):
        make_login_link(account(name), "http://testserver")


def test_a_team_must_be_left_first_and_a_refusal_changes_nothing(api, run_tasks, organiser, ben):
    cup = Event(api, run_tasks, organiser, [SWISS | {"table_size": 4}], 2, rules={"teams": True})
    partner = account("q01")
    friendly = started_game(partner, ben)
    assert refusal(api(partner).post(ERASE, {"username": "q01"})) == "in_a_team"
    assert not state_of(friendly).is_over

    cup.do(cup.entry("p01") + "withdraw/")
    erased = erase(partner, partner)
    assert cup.rows("entries/")[0]["name"] == f"p01 & {erased}"


def test_a_leagues_last_owner_must_hand_it_over_first(api, organiser, ada):
    olga = create_account("olga", organiser=True)
    staff = f"/api/v1/leagues/{ok(api(olga).post('/api/v1/leagues/', {'name': 'Club'}))['id']}/staff/"
    assert refusal(api(olga).post(ERASE, {"username": "olga"})) == "last_owner"
    page = browser_of(olga).get("/details/erase/").text
    assert "only owner of Club" in page
    assert "Erase my account for good" not in page

    ok(api(olga).post(staff, {"account": "ada", "role": "owner"}))
    assert api(olga).post(ERASE, {"username": "olga"}).status_code == 204
    assert [row["account"] for row in ok(api(ada).get(staff))["results"]] == ["ada"]


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("Ann", "ANN's Annual, by ann.", "X's Annual, by X."),
        ("Zoë Ray", "Zoe\N{COMBINING DIAERESIS}\nRay left", "X left"),
        ("王伟", "请王伟出牌", "请X出牌"),
        ("games", "games at http://localhost/games/1/", "X at http://localhost/games/1/"),
        ("", "Nobody", "Nobody"),
    ],
)
def test_a_name_is_found_whole_however_it_is_written(name, text, left):
    assert Mentions([name]).replaced(text, "X") == left
