import threading

import pytest
from django.db.migrations.recorder import MigrationRecorder

from tests.monitoring.scraping import TOKEN
from tests.support.processes import free_port
from tongist.monitoring import readiness


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics"])
def test_a_probe_may_come_by_any_name_over_plain_http(client, db, settings, path):
    settings.SECURE_SSL_REDIRECT, settings.METRICS_TOKEN = True, TOKEN
    headers = {"Host": "tongist_web_1:8000", "Authorization": f"Bearer {TOKEN}"}
    response = client.get(path, headers=headers)
    assert response.status_code == 200
    assert "no-store" in response["Cache-Control"]
    assert client.post(path, headers=headers).status_code == 405
    assert client.get("/login/", headers=headers).status_code == 400


def test_without_redis_a_process_is_still_ready(client, db, settings):
    assert client.get("/readyz").json()["redis"] == "unused"
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}/0"
    response = client.get("/readyz")
    assert (response.status_code, response.json()["redis"]) == (200, "unreachable")


def test_a_pending_migration_is_unready(client, transactional_db):
    applied = MigrationRecorder.Migration.objects
    last = applied.filter(app="games").latest("id")
    applied.filter(id=last.id).delete()
    try:
        response = client.get("/readyz")
    finally:
        last.save()
    assert (response.status_code, response["Retry-After"]) == (503, "2")
    assert "tongist migrate" in response.json()["detail"]
    assert client.get("/readyz").status_code == 200


def test_a_hung_database_is_unready_and_is_asked_once(client, monkeypatch):
    asked, answer = [], threading.Event()
    monkeypatch.setattr(readiness, "_look", lambda: asked.append(1) or answer.wait(60))
    monkeypatch.setattr(readiness, "PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr(readiness, "_question", None)
    try:
        responses = [client.get("/readyz") for _ in range(3)]
    finally:
        answer.set()
        readiness._question.result()
    assert {(it.status_code, it.json()["database"]) for it in responses} == {(503, "slow")}
    assert asked == [1]


def test_metrics_are_off_without_a_token(client):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


@pytest.mark.parametrize(
    "header", ["", "Bearer", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN}x", "Bearer \xff\x00", "Bearer \udcff"]
)
def test_metrics_refuse_anything_but_their_token(client, settings, header):
    settings.METRICS_TOKEN = TOKEN
    response = client.get("/metrics", HTTP_AUTHORIZATION=header)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
