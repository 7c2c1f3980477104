import os
from types import SimpleNamespace

import pytest

from tongist.core.serving.address import publish


@pytest.fixture
def publish_on(settings, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    settings.DATA_DIR = tmp_path
    settings.ALLOWED_HOSTS = ["localhost"]
    return lambda host: publish(SimpleNamespace(getsockname=lambda: (host, 8000)))


def status_for(client, host):
    return client.get("/login/", headers={"Host": host}).status_code


def test_on_a_club_network_any_name_works(publish_on, client):
    assert status_for(client, "laptop.local:8000") == 400
    publish_on("0.0.0.0")
    assert status_for(client, "laptop.local:8000") == 200


def test_configured_hosts_are_kept_to(publish_on, client, settings):
    settings.CONFIGURED_HOSTS = ["cards.test"]
    assert publish_on("0.0.0.0") == "http://cards.test:8000"
    assert status_for(client, "laptop.local:8000") == 400


def test_a_configured_url_is_kept_to(publish_on, client, settings):
    settings.CONFIGURED_URL = "https://cards.test"
    assert publish_on("0.0.0.0") == "https://cards.test"
    assert status_for(client, "laptop.local:8000") == 400


def test_an_ipv6_address_is_bracketed(publish_on):
    assert publish_on("::1") == "http://[::1]:8000"
