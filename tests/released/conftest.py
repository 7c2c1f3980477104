import pytest

from tests.released.releases import RELEASES


@pytest.fixture(scope="session", params=RELEASES, ids=lambda release: release.commit)
def release(request):
    return request.param
