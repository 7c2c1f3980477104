"""Follows the links of the site and the admin, and sends each form and query values that break parsers.

A page mostly refuses by showing its form again, with the reason beside the field. So the faults here are
a 5xx, and a NUL that gets anything but a 400.
"""

from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import pytest
from django.test import Client
from django.urls import resolve

from tests.limits.league import undone

NUL = "a%00b"
VALUES = [NUL, "%ED%A0%80", "1e999", "9" * 30, "%5B" * 5000]
# Besides those that a page's own links and search boxes show.
ADMIN_PARAMETERS = ["q", "p", "o", "id", "id__in"]
FILLERS = {"number": "1", "email": "rex@example.org", "password": "seven of hearts"}


class Page(HTMLParser):
    """Its links, and each form's method, address and fields."""

    def __init__(self, address, html):
        super().__init__()
        self.address, self.links, self.forms, self.select = address, [], [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "a" and given.get("href"):
            self.links.append(urljoin(self.address, given["href"]).partition("#")[0])
        elif tag == "form":
            action = urljoin(self.address, given.get("action") or "").partition("#")[0]
            self.forms.append((given.get("method", "get").lower(), action, {}))
        elif self.forms:
            self.read_field(tag, given, self.forms[-1][2])

    def read_field(self, tag, given, fields):
        name = given.get("name")
        if tag == "select":
            self.select = name
        elif tag == "option" and self.select:
            if "selected" in given or not fields.get(self.select):
                fields[self.select] = given.get("value", "")
        elif tag in ("input", "textarea") and name and name != "csrfmiddlewaretoken":
            # Filled in, so that the hostile value is the form's only fault and reaches the service.
            filler = FILLERS.get(given.get("type"), "rex") if "required" in given else ""
            if given.get("type") in ("checkbox", "radio") and "checked" not in given:
                fields.setdefault(name, given.get("value", "on") if filler else "")
            else:
                fields[name] = given.get("value") or filler


class Crawler:
    def __init__(self, user):
        self.client, self.faults, self.forms, self.parameters = (
            Client(raise_request_exception=False),
            [],
            0,
            0,
        )
        self.seen = set()
        if user:
            self.client.force_login(user)

    def is_new(self, address, *what):
        key = (resolve(urlsplit(address).path).route, *what)
        return key not in self.seen and not self.seen.add(key)

    def crawl(self, *waiting):
        waiting = list(waiting)
        for address in waiting:
            if not address.startswith("/") or address.startswith(("/api/", "/static/")):
                continue
            self.query(address, dict(parse_qsl(urlsplit(address).query)))
            if self.is_new(address) and "html" in (response := self.client.get(address)).get(
                "Content-Type", ""
            ):
                page = Page(address, response.text)
                waiting += page.links
                if "<table" in response.text:
                    self.query(address, ADMIN_PARAMETERS if 'id="changelist"' in response.text else ["page"])
                for method, action, fields in page.forms:
                    (self.form if method == "post" else self.query)(action, fields)
        assert not self.faults, "\n".join(self.faults)
        return self

    def query(self, address, names):
        for name in names:
            if self.is_new(address, "query", name):
                self.parameters += 1
                for value in VALUES:
                    response = self.client.get(f"{urlsplit(address).path}?{name}={value}")
                    if response.status_code >= 500 or (value == NUL and response.status_code != 400):
                        self.note(response, f"GET {address}", name, value)

    def form(self, address, fields):
        if not fields or not self.is_new(address, "form", *fields):
            return
        self.forms += 1
        for name in fields:
            others = urlencode({key: value for key, value in fields.items() if key != name})
            for value in VALUES:
                cookies = self.client.cookies.output(header="")
                with undone():
                    body = f"{others}&{name}={value}"
                    response = self.client.post(address, body, "application/x-www-form-urlencoded")
                self.client.cookies.clear()
                self.client.cookies.load(cookies)
                if response.status_code >= 500 or (value == NUL and response.status_code != 400):
                    self.note(response, f"POST {address}", name, value)

    def note(self, response, request, name, value):
        error = response.exc_info and response.exc_info[1]
        self.faults.append(f"{response.status_code} {request} {name}={value[:30]} {error!r:.200}")


@pytest.mark.slow
def test_the_admin(league):
    crawler = Crawler(league.organiser).crawl("/admin/")
    assert crawler.forms >= 25
    assert crawler.parameters >= 30


@pytest.mark.slow
def test_a_players_pages(league):
    crawler = Crawler(league.player).crawl("/", "/games/new/", f"/tournaments/{league.open.id}/")
    assert crawler.forms >= 8


def test_a_visitors_pages(league):
    crawler = Crawler(None).crawl(
        "/", "/login/?next=/", "/admin/login/", "/welcome/?key=a", "/mail/stop/?key=a"
    )
    assert crawler.forms >= 4
