"""The walk fails when the routes and its table part ways."""

from types import ModuleType

import pytest
from django.http import HttpResponse
from django.urls import path

from tests.access.roles import OWNER
from tests.access.routes import disagreements
from tests.access.rows import get
from tests.access.table import TABLE
from tongist import urls
from tongist.accounts.api.views import MeView


def test_a_new_route_is_named(settings):
    settings.ROOT_URLCONF = more = ModuleType("more")
    more.urlpatterns = [*urls.urlpatterns, path("backdoor/", lambda request: HttpResponse())]
    assert "No row for the route backdoor/" in disagreements(TABLE)


def test_a_new_method_is_named(monkeypatch):
    monkeypatch.setattr(MeView, "put", MeView.patch, raising=False)
    assert "No row for PUT at api/v1/me/" in disagreements(TABLE)


def test_a_method_that_has_gone_is_named(monkeypatch):
    monkeypatch.delattr(MeView, "patch")
    assert "No PATCH at api/v1/me/, which has a row" in disagreements(TABLE)


@pytest.mark.parametrize(
    "address", ["/gone/", "/api/v1/gone", "/admin/tournaments/gone/", "/admin/games/game/{game}/gone/"]
)
def test_a_row_whose_route_has_gone_is_named_though_another_route_would_answer(address):
    assert f"No route for the row GET {address}" in disagreements([*TABLE, *get(address, OWNER)])
