import html

import pytest
from django.utils.html import strip_tags

from tests.tournaments.events import account


@pytest.fixture
def visit(client):
    """`visit(path, "p01")` is the response to that reader, or to a visitor. Keywords make it a POST."""

    def request(path, by=None, **posted):
        client.logout()
        if by:
            client.force_login(account(by))
        return client.post(path, posted, follow=True) if posted else client.get(path)

    return request


@pytest.fixture
def read(visit):
    """The same, as the words on the page."""

    def words(*arguments, **posted):
        response = visit(*arguments, **posted)
        assert response.status_code == 200
        return " ".join(html.unescape(strip_tags(response.text)).split())

    return words
