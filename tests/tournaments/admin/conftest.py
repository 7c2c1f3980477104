import pytest

from tests.tournaments.admin.desk import Desk


@pytest.fixture
def desk(organiser):
    return Desk(organiser)
