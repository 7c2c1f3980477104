import json
import logging
import re

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

from tests.games.playing import started_game
from tongist.accounts.services import issue_token, make_login_link
from tongist.monitoring import config
from tongist.monitoring.logs import JSONFormatter, TextFormatter


@pytest.fixture
def lines(caplog):
    """`lines()` gives what has been logged, as JSON is read."""
    caplog.set_level(logging.INFO, "tongist")
    caplog.handler.setFormatter(JSONFormatter())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


@pytest.mark.parametrize("path", ["/healthz", "/nothing/", "/api/v1/me/", "/static/core/site.css"])
def test_every_response_has_an_id_of_its_own(client, db, path):
    first, second = (client.get(path)["X-Request-ID"] for _ in range(2))
    assert re.fullmatch("[0-9a-f]{32}", first)
    assert first != second


@pytest.mark.parametrize("given", ["x" * 65, "a b", 'a"', "a\n", "\xe9", ""])
def test_an_incoming_id_is_kept_only_if_short_and_plain(client, given):
    assert client.get("/healthz", HTTP_X_REQUEST_ID="edge-1.a_B")["X-Request-ID"] == "edge-1.a_B"
    assert len(client.get("/healthz", HTTP_X_REQUEST_ID=given)["X-Request-ID"]) == 32


def test_a_request_line_holds_these_fields_and_no_more(api, ada, ben, lines):
    game = started_game(ada, ben)
    response = api(ada).post(f"/api/v1/games/{game.id}/moves/?why=not", {"type": "resign"})
    (line,) = lines()
    assert line.pop("message").startswith("POST /api/v1/games/<uuid:id>/moves/ 20")
    assert all(line.pop(name) for name in ("time", "pid", "duration_ms"))
    assert line == {
        "level": "INFO",
        "logger": "tongist.request",
        "request_id": response["X-Request-ID"],
        "method": "POST",
        "route": "/api/v1/games/<uuid:id>/moves/",
        "status": response.status_code,
        "account": str(ada.id),
    }


def test_what_a_caller_sends_is_not_logged(client, ada, lines):
    link, (_, token) = make_login_link(ada, "http://testserver"), issue_token(ada)
    client.get(link)
    client.get(f"/{token}/", headers={"Authorization": f"Bearer {token}"})
    assert [line["route"] for line in lines()] == ["/welcome/", None]
    assert token not in str(lines())
    assert link.partition("key=")[2] not in str(lines())


def test_the_account_is_named_only_if_that_costs_no_query(client, ada, lines, django_assert_num_queries):
    client.force_login(ada)
    client.get("/details/")
    with django_assert_num_queries(0):
        client.get("/words/es.js")
    assert [line["account"] for line in lines()] == [str(ada.id), None]


@pytest.mark.parametrize(("error", "status"), [(KeyError, 500), (OperationalError, 503)])
def test_each_line_of_a_failed_request_has_its_id(api, ada, lines, monkeypatch, error, status):
    def fail(*args, **kwargs):
        raise error("the cause\nand a second line \udcff")

    monkeypatch.setattr("games.api.views.GamesView.get", fail)
    caller = api(ada)
    caller.raise_request_exception = False
    response = caller.get("/api/v1/games/")
    assert response.status_code == status
    assert {line["request_id"] for line in lines()} == {response["X-Request-ID"]}
    assert "django.request" in [line["logger"] for line in lines()]
    assert any("the cause" in line.get("exception", line["message"]) for line in lines())
    logging.getLogger("tongist").info("Afterwards")
    assert "request_id" not in lines()[-1]


def test_text_lines_have_the_id_too(client, caplog):
    caplog.set_level(logging.INFO, "tongist")
    caplog.handler.setFormatter(TextFormatter())
    client.get("/nothing/", headers={"X-Request-ID": "abc"})
    assert "INFO tongist.request request_id=abc: GET None 404 in " in caplog.text


def test_debug_opens_up_no_library(monkeypatch):
    monkeypatch.setenv("TONGIST_LOG_FORMAT", " JSON")
    monkeypatch.setenv("TONGIST_LOG_LEVEL", "DEBUG")
    chosen = config.logging_config(config.log_format())
    assert chosen["loggers"]["games"]["level"] == logging.DEBUG
    assert chosen["root"]["level"] == chosen["loggers"]["django"]["level"] == logging.WARNING


@pytest.mark.parametrize("name", ["TONGIST_LOG_FORMAT", "TONGIST_LOG_LEVEL", "TONGIST_METRICS_TOKEN"])
def test_a_bad_setting_is_named(monkeypatch, name):
    monkeypatch.setenv(name, "tr\xe8s bien")
    with pytest.raises(ImproperlyConfigured, match=name):
        config.logging_config(config.log_format()) and config.metrics_token()
