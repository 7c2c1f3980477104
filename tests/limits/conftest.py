import pytest

from tests.core.api.helpers import fresh_rate_limits  # noqa: F401
from tests.limits.league import League


@pytest.fixture
def league(api, run_tasks, organiser, settings, smtp):
    settings.RATE_LIMIT = "off"
    return League(api, run_tasks, organiser)
