from functools import partial

import pytest
import time_machine
from django.utils import timezone

from tests.tournaments.webhooks.hooks import Hook, send_all
from tests.tournaments.webhooks.receiver import Receiver
from tournaments.services.leagues import leagues
from tournaments.services.webhooks import courier, guard


@pytest.fixture(autouse=True)
def names(monkeypatch, settings):
    """All that the resolver knows. No real name is looked up."""
    known = {}
    monkeypatch.setattr(guard, "look_up", lambda host: known.get(host, []))
    monkeypatch.setattr(courier, "_next_full_look", float("inf"))
    settings.WEBHOOK_PRIVATE_HOSTS = ["127.0.0.1"]
    return known


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def league(organiser):
    """Where the `event` fixture puts its tournaments."""
    return leagues.create_league(organiser, name="Club")


@pytest.fixture
def hook(api, organiser, league, receiver):
    return lambda url=receiver.url, **settings: Hook(api(organiser), league.id, url, **settings)


@pytest.fixture
def time():
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller


@pytest.fixture
def send(time):
    return partial(send_all, time)
