import re

import pytest
from django.test import Client

from tongist.accounts.models import User
from tongist.accounts.services import create_account, find_token, make_login_link

pytestmark = pytest.mark.django_db

PASSWORD = "hearts were led"


@pytest.mark.parametrize(
    ("is_organiser", "asked", "landing"),
    [
        (False, "", "/"),
        (True, "", "/admin/"),
        (False, "/logout/", "/logout/"),
        (False, "//else.example/", "/"),
    ],
)
def test_log_in_leads_on_within_the_site(client, is_organiser, asked, landing):
    create_account("Zoë", is_organiser, password=PASSWORD)
    assert client.post("/login/", {"username": " zoË ", "password": PASSWORD, "next": asked}).url == landing


def test_signing_up_logs_in_and_leads_on_within_the_site(client):
    assert client.post("/signup/?next=/rules/", {"username": " Zoë ", "password": PASSWORD}).url == "/rules/"
    assert client.get("/").context["user"].username == "Zoë"
    assert client.post("/signup/?next=//else.example/", {"username": "al", "password": PASSWORD}).url == "/"


@pytest.mark.parametrize(
    ("name", "password", "fault"), [("ADA", PASSWORD, "username"), ("al", "a", "password")]
)
def test_a_refused_sign_up_names_the_field(client, ada, name, password, fault):
    form = client.post("/signup/", {"username": name, "password": password}).context["form"]
    assert list(form.errors) == [fault]


def test_closed_sign_up_is_neither_offered_nor_taken(client, settings):
    assert "/signup/" in client.get("/").text
    settings.SIGNUP_OPEN = False
    assert "/signup/" not in client.get("/").text + client.get("/login/").text
    assert client.post("/signup/", {"username": "al", "password": PASSWORD}).status_code == 403
    assert not User.objects.exists()


def test_a_token_is_shown_once_and_only_its_holder_revokes_it(client, ada, ben):
    client.force_login(ada)
    made = client.post("/tokens/", {"name": "my bot"})
    (text,) = re.findall(r"tg_[\w-]{40,}", made.text)
    assert "no-store" in made["Cache-Control"]
    assert text not in client.get("/tokens/").text + client.get("/").text
    revoke = f"/tokens/{find_token(text).id}/revoke/"
    client.force_login(ben)
    assert "You have no token" in client.post(revoke, follow=True).text
    assert find_token(text).user == ada
    client.force_login(ada)
    client.post(revoke)
    assert find_token(text) is None


def test_details_are_checked_and_saved(client, ada):
    client.force_login(ada)
    assert "valid email" in client.post("/details/", {"email": "ada@"}).text
    assert "Ada Lovell" in client.post("/details/", {"display_name": " Ada Lovell"}, follow=True).text


def test_only_a_post_logs_out(client, ada):
    client.force_login(ada)
    assert client.get("/logout/").context["user"] == ada
    assert client.post("/logout/", follow=True).context["user"].is_anonymous


def test_an_expired_form_is_explained():
    response = Client(enforce_csrf_checks=True).post("/login/")
    assert response.status_code == 403
    assert "reload the page" in response.text


@pytest.mark.parametrize(
    "path", ["/", "/signup/", "/rules/", "/login/", "/logout/", "/welcome/", "/api/v1/docs/", "/nothing/"]
)
def test_pages_hold_no_inline_code_and_nothing_from_other_hosts(client, settings, path):
    # A link's preview in a chat names the page and its picture by their whole addresses.
    html = re.sub(f'content="({settings.PUBLIC_URL}|http://testserver)/', "", client.get(path).text)
    assert "core/site.css" in html
    assert re.findall(r"<style|\sstyle=|\son\w+=|<script(?![^>]*src=)|=\"(?:https?:)?//", html) == []


def test_a_second_organiser_follows_a_link_into_the_admin_on_a_phone(live_server, page, organiser):
    page.set_viewport_size({"width": 360, "height": 700})
    link = make_login_link(create_account("omar", organiser=True), live_server.url)
    referrers = []
    page.on("request", lambda request: referrers.append(request.headers.get("referer", "")))
    page.goto(link)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Save and log in").click()
    page.get_by_role("heading", name="Organiser's desk").wait_for()
    assert any(referrers)
    assert not any("key=" in referrer for referrer in referrers)


def test_sending_the_token_form_again_makes_no_second_token(client, ada):
    client.force_login(ada)
    token_id = re.search(r'name="token_id" value="([^"]+)"', client.get("/").text)[1]
    first, again = (client.post("/tokens/", {"token_id": token_id}, follow=True).text for _ in range(2))
    assert "Copy your new token" in first
    assert f'value="{token_id}"' not in first
    assert "made already" in again
    assert ada.tokens.count() == 1
