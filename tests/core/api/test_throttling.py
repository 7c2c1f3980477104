from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.core.api.helpers import problem
from tongist.core.api import throttling
from tongist.core.api.throttling import Limiter, limiter_for


def test_the_limit_is_for_each_account_across_its_tokens(api, ada, ben, settings):
    settings.RATE_LIMIT = "2/min"
    second_token = api(ada).post("/api/v1/tokens/").json()["token"]
    assert api(ada).get("/api/v1/me/").status_code == 200
    refused = api().get("/api/v1/me/", HTTP_AUTHORIZATION=f"Bearer {second_token}")
    problem(refused, 429, "throttled")
    assert 1 <= int(refused["Retry-After"]) <= 60
    assert api(ben).get("/api/v1/me/").status_code == 200


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("192.0.2.1", "192.0.2.1", True),
        ("192.0.2.1", "192.0.2.2", False),
        ("2001:db8::1", "2001:db8::2", True),
        ("2001:db8::1", "2001:db8:1::1", False),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_anonymous_callers_are_counted_by_peer_address(api, settings, first, second, shared):
    settings.RATE_LIMIT = "1/min"
    api().get("/api/v1/keys/", REMOTE_ADDR=first, HTTP_X_FORWARDED_FOR="198.51.100.1")
    response = api().get("/api/v1/keys/", REMOTE_ADDR=second, HTTP_X_FORWARDED_FOR="198.51.100.2")
    assert response.status_code == (429 if shared else 200)


def test_a_window_reopens_on_time_however_often_it_was_tried(monkeypatch):
    limiter = Limiter(2, 60)
    waits = []
    for now in (0, 1, 10, 59, 60, 61, 62):
        monkeypatch.setattr(throttling, "time", SimpleNamespace(monotonic=lambda now=now: now))
        waits.append(limiter.take("ada"))
    assert waits == [0, 0, 50, 1, 0, 0, 58]


def test_memory_is_bounded_by_forgetting_the_oldest_caller(monkeypatch):
    monkeypatch.setattr(throttling, "MAX_CALLERS", 3)
    limiter = Limiter(1, 60)
    assert not any(limiter.take(caller) for caller in range(5))
    assert limiter.take(4)
    assert not limiter.take(0)


def test_threads_share_one_count():
    limiter = Limiter(500, 3600)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(limiter.take, ["ada"] * 1000)).count(0) == 500


@pytest.mark.parametrize("rate", ["3000", "0/min", "-1/min", "5/month", "lots"])
def test_a_bad_rate_is_refused_by_name(rate):
    with pytest.raises(ImproperlyConfigured, match="TONGIST_RATE_LIMIT"):
        limiter_for("requests", rate)
