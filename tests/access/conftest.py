import pytest
from django.db import transaction
from django.test import override_settings

from tests.access.secrecy import Secrets
from tests.access.visits import Visitor
from tests.access.world import World


@pytest.fixture(scope="module")
def lasting_world(django_db_setup, django_db_blocker):
    """Built once for a module, in a transaction around those of its tests."""
    with django_db_blocker.unblock(), override_settings(RATE_LIMIT="off"), transaction.atomic():
        yield World()
        transaction.set_rollback(True)


@pytest.fixture
def world(lasting_world, db, settings):
    settings.MAIL_SERVER = {"host": "127.0.0.1"}  # Mail is queued. No worker runs to send it.
    settings.METRICS_TOKEN = "only-prometheus-has-this"
    return lasting_world


@pytest.fixture
def visitor(world):
    return Visitor(world)


@pytest.fixture
def secrets(world):
    return Secrets(world)
