from itertools import count

import pytest

from tests.support.installation import Installation
from tongist.client import Client

_numbers = count(1)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("client"), TONGIST_BOT_PACE=0) as installation:
        yield installation.start()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


@pytest.fixture
def token(server):
    """Of an account that is new for each test."""
    with Client(server.url) as stranger:
        body = {"username": f"player{next(_numbers)}", "password": "hearts were led", "is_bot": True}
        return stranger.call("POST", "signup/", body)["token"]


@pytest.fixture
def player(server, token):
    with Client(server.url, token) as client:
        yield client
