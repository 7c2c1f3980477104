import pytest

from tests.games.playing import clock  # noqa: F401
from tests.monitoring.scraping import TOKEN, series_in
from tests.tournaments.conftest import event  # noqa: F401


@pytest.fixture
def scrape(client, settings, db):
    """`scrape()` gives each series' value."""
    settings.METRICS_TOKEN = TOKEN
    return lambda: series_in(client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}))
