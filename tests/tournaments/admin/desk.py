"""Uses the admin as a browser would: it follows the links on a page and sends its forms as they stand."""

import re
from html import unescape
from html.parser import HTMLParser
from urllib.parse import urljoin

from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags

from tests.tournaments.events import account
from tournaments.models import Tournament
from tournaments.services.leagues import leagues


class FormReader(HTMLParser):
    """Collects the values that a page's form would send."""

    def __init__(self, html):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(html[html.index('id="content-main"') :])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = None if "disabled" in given else given.get("name")
        if tag == "select":
            self.select = name
        elif tag == "option" and self.select and ("selected" in given or self.select not in self.values):
            self.values[self.select] = [given["value"]]
        elif tag == "input" and name and (given["type"] not in ("checkbox", "radio") or "checked" in given):
            value = given.get("value", "on" if "checked" in given else "")
            self.values.setdefault(name, []).append(value)


class Desk:
    def __init__(self, user):
        self.client = Client()
        self.client.force_login(user)

    def visit(self, url):
        return self._show(url, self.client.get(url, follow=True))

    def open(self, name, *args, query=""):
        return self.visit(reverse(f"admin:{name}", args=args) + query)

    def room(self, event, tab=None, query=""):
        return self.open(
            f"tournament_{tab}" if tab else "tournaments_tournament_change", event.id, query=query
        )

    def click(self, label, row=None):
        """Follows the first link of this text, after the start of the row with that id if one is given."""
        html = self.html[self.html.index(f'id="row-{row}"') :] if row else self.html
        link = re.search(rf'href="([^"]*)"[^>]*>{re.escape(label)}</a>', html)
        assert link, f"No link says {label}: {self.text}"
        return self.visit(urljoin(self.url, unescape(link[1])))

    def send(self, values=None, times=1, status=200, **more):
        data = FormReader(self.html).values | (values or {}) | more
        responses = [self.client.post(self.url, data, follow=True) for _ in range(times)]
        return self._show(self.url, responses[-1], status)

    @property
    def text(self):
        return " ".join(unescape(strip_tags(self.html.replace("<", " <"))).split())

    def _show(self, url, response, status=200):
        assert response.status_code == status, (url, response.status_code)
        self.url = (response.redirect_chain[-1][0] if response.redirect_chain else url).partition("#")[0]
        self.html = response.content.decode()
        return self


def staff_member(event, role):
    user = account(f"the-{role}")
    leagues.set_role(event.organiser, Tournament.objects.get(id=event.id).league, user, role)
    return user
