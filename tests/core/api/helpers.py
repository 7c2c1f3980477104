import pytest

from tongist.core.api.throttling import limiter_for


def problem(response, status, code):
    """Checks that the response is this problem, and returns its document."""
    assert response["Content-Type"] == "application/problem+json"
    document = response.json()
    assert (response.status_code, document["status"], document["code"]) == (status, status, code), document
    assert document["title"]
    assert document["detail"]
    return document


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    limiter_for.cache_clear()
    yield
    limiter_for.cache_clear()
