import logging

import pytest
from django.utils import timezone

from tongist.accounts.models import LoginLink, User
from tongist.accounts.services import create_account, first_organiser_link, make_login_link, redeem_login_link

pytestmark = pytest.mark.django_db

SITE = "http://testserver"
PASSWORD = "hearts were led"


def choose(client, link, password=PASSWORD):
    return client.post(link, {"new_password1": password, "new_password2": password})


def key_of(link):
    return link.partition("key=")[2]


def test_a_link_survives_looks_and_a_weak_password_then_works_once(client, ada):
    link = make_login_link(ada, SITE)
    assert [client.get(link).status_code for _ in range(2)] == [200, 200]
    assert "too short" in choose(client, link, "x").text
    assert choose(client, link).url == "/"
    assert client.get("/").context["user"] == ada
    assert choose(client, link, "another password").status_code == 410
    assert not redeem_login_link(key_of(link), ada, "another password")
    assert User.objects.get().check_password(PASSWORD)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda user: LoginLink.objects.update(expires_at=timezone.now()),
        lambda user: make_login_link(user, SITE),
        lambda user: User.objects.update(is_active=False),
    ],
    ids=["expired", "replaced", "inactive"],
)
def test_a_dead_link_sets_nothing(client, ada, spoil):
    link = make_login_link(ada, SITE)
    spoil(ada)
    assert choose(client, link).status_code == 410
    assert not User.objects.get().has_usable_password()


@pytest.mark.parametrize("query", ["", "?key=", "?key=%01%ff"])
def test_a_mangled_link_is_explained(client, query):
    assert "does not work" in client.get(f"/welcome/{query}").text


def test_the_key_is_not_stored_cached_referred_or_logged(client, ada, caplog):
    link = make_login_link(ada, SITE)
    response = client.get(link)
    assert response["Referrer-Policy"] == "strict-origin"
    assert "no-store" in response["Cache-Control"]
    logging.getLogger("django.server").warning('"%s" %s', f"GET {link} HTTP/1.1", 200)
    assert "/welcome/" in caplog.text
    assert key_of(link) not in caplog.text + response.text + str(list(LoginLink.objects.values()))


def test_the_first_organiser_is_offered_links_until_one_is_used(client):
    first_organiser_link(SITE)
    assert choose(client, first_organiser_link(SITE)).url == "/admin/"
    assert User.objects.get().is_superuser
    assert first_organiser_link(SITE) is None


def test_a_stranger_who_took_the_name_gains_nothing(client):
    stranger = create_account("Organiser", password=PASSWORD)
    assert client.get(first_organiser_link(SITE)).context["holder"].username == "organiser2"
    stranger.refresh_from_db()
    assert not stranger.is_staff


def test_an_organiser_from_adduser_is_the_first_organiser(client):
    olga = create_account("olga", organiser=True)
    create_account("omar", organiser=True)
    assert client.get(first_organiser_link(SITE)).context["holder"] == olga


def test_a_start_spoils_no_link_but_using_one_spoils_the_rest(client, organiser):
    from_the_shell = make_login_link(organiser, SITE)
    from_the_start = first_organiser_link(SITE)
    assert choose(client, from_the_shell).url == "/admin/"
    assert client.get(from_the_start).status_code == 410
