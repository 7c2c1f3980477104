import pytest

from tests.core.api.helpers import fresh_rate_limits  # noqa: F401


@pytest.fixture
def caller(api, ada, settings):
    """Ada's client, with the sample routes in place."""
    settings.ROOT_URLCONF = "tests.core.api.sample"
    client = api(ada)
    client.raise_request_exception = False
    return client
