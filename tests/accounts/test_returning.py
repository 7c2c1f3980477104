import re
from html import unescape

import pytest

from tongist.accounts.services import create_account

PASSWORD = "hearts were led"

pytestmark = pytest.mark.django_db


def links(client, page, to="login"):
    return set(map(unescape, re.findall(rf'href="(/{to}/[^"]*)"', client.get(page).text)))


@pytest.mark.parametrize("way", ["login", "signup"])
def test_the_link_on_a_page_leads_back_to_it(client, way):
    page = "/leagues/?page=1&q=%C3%A9"
    (link,) = links(client, page)
    if way == "login":
        create_account("zoe", password=PASSWORD)
    else:
        (link,) = links(client, link, "signup")
        assert links(client, link) == links(client, page)
    assert client.post(link, {"username": "zoe", "password": PASSWORD}).url == page


@pytest.mark.parametrize(
    "page",
    ["/", "/login/", "/logout/", "/welcome/?key=a", "/address/confirm/?key=a", "/?next=//else.example/"],
)
def test_no_link_leads_back_to_a_way_in_a_key_or_another_site(client, page):
    assert links(client, page) == {"/login/"}


@pytest.mark.parametrize("login", ["/login/", "/admin/login/"])
@pytest.mark.parametrize("wanted", ["/rules/", "//else.example/", "/\\else.example", "javascript:alert(1)"])
def test_only_an_address_of_this_site_is_followed(client, login, wanted):
    create_account("olga", organiser=True, password=PASSWORD)
    landing = wanted if wanted == "/rules/" else "/admin/"
    assert client.post(login, {"username": "olga", "password": PASSWORD, "next": wanted}).url == landing
    assert client.get("/admin/login/", {"next": wanted}).url == landing


@pytest.mark.parametrize(
    ("button", "referrer", "led_to"),
    [
        ("/tokens/", "http://testserver/rules/?a=1", "/login/?next=%2Frules%2F%3Fa%3D1"),
        ("/tokens/", "http://else.example/rules/", "/login/?next=/tokens/"),
        ("/admin/password_change/", "http://testserver/admin/", "/admin/login/?next=%2Fadmin%2F"),
    ],
)
def test_a_button_pressed_after_the_session_ended_returns_to_its_page(client, button, referrer, led_to):
    assert client.post(button, HTTP_REFERER=referrer).url == led_to
