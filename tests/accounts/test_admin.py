import re

import pytest
from django.contrib.admin.models import LogEntry

from tongist.accounts.models import LoginLink, Token, User
from tongist.accounts.services import create_account, issue_token

USERS = "/admin/accounts/user/"
TOKENS = "/admin/accounts/token/"
AUTOCOMPLETE = "/admin/autocomplete/?app_label=accounts&model_name=token&field_name=user&term="


@pytest.fixture
def superuser(client, organiser):
    client.force_login(organiser)
    return client


@pytest.fixture
def plain_organiser(client, organiser):
    client.force_login(create_account("omar", organiser=True))
    return client


def make_links(client, *users):
    return client.post(USERS, {"action": "make_login_links", "_selected_action": [user.pk for user in users]})


def test_the_index_has_accounts_and_no_groups(superuser):
    html = superuser.get("/admin/").text
    assert USERS in html
    assert "Groups" not in html


def test_a_player_cannot_enter(client, ada):
    client.force_login(ada)
    assert client.get("/admin/").url.startswith("/admin/login/")
    assert client.get(AUTOCOMPLETE).status_code == 302


def test_an_organiser_has_no_way_into_an_account(plain_organiser, ada):
    token, _ = issue_token(ada)
    pages = [USERS, f"{USERS}add/", f"{USERS}{ada.pk}/change/", f"{USERS}{ada.pk}/history/", TOKENS]
    for page in [*pages, f"{TOKENS}{token.pk}/delete/"]:
        assert plain_organiser.get(page).status_code == plain_organiser.post(page).status_code == 403, page
    assert make_links(plain_organiser, ada).status_code == 403
    assert not LoginLink.objects.exists()
    assert USERS not in plain_organiser.get("/admin/").text


def test_an_organiser_cannot_list_accounts_through_an_autocomplete(plain_organiser, ada):
    assert plain_organiser.get(AUTOCOMPLETE + "ad").status_code == 403


def test_a_superuser_makes_links_and_it_is_recorded(superuser, ada, ben):
    User.objects.filter(pk=ben.pk).update(is_active=False)
    html = make_links(superuser, ada, ben).text
    assert "ben is not active" in html
    [link] = re.findall(r"http://testserver/welcome/[^<]+", html)
    assert superuser.get(link).context["holder"] == ada
    assert LogEntry.objects.get().change_message == "Made a login link."


def test_adding_an_account_follows_the_rules_for_names(superuser, ada):
    assert "is taken" in superuser.post(f"{USERS}add/", {"username": "ADA"}).text
    assert "no spaces" in superuser.post(f"{USERS}add/", {"username": "a b"}).text
    for typed in ("Zoe\u0308", "O\u2019Neil"):
        superuser.post(f"{USERS}add/", {"username": typed, "is_active": "on"})
    assert not User.objects.get(username="Zoë").has_usable_password()
    assert User.objects.filter(username="O'Neil").exists()


def test_a_superuser_cannot_shut_themselves_out(superuser, organiser):
    superuser.post(f"{USERS}{organiser.pk}/change/", {"username": "olga"})
    olga = User.objects.named("OLGA").get()
    assert (olga.is_active, olga.is_superuser) == (True, True)


def test_no_page_shows_a_secret_and_a_token_can_be_revoked(superuser):
    user = create_account("zoe", password="hearts were led", display_name="<i>Zoe</i>")
    token, text = issue_token(user)
    for page in (USERS, f"{USERS}{user.pk}/change/", TOKENS, f"{TOKENS}{token.pk}/change/"):
        html = superuser.get(page).text
        assert "zoe" in html
        assert not any(secret in html for secret in (text, token.digest, user.password, "<i>Zoe"))
    superuser.post(f"{TOKENS}{token.pk}/delete/", {"post": "yes"})
    assert not Token.objects.exists()
