import pytest

from tests.released.later import make_later_source
from tests.released.releases import RELEASES, ROOT


@pytest.fixture(scope="session", params=RELEASES, ids=lambda release: release.commit)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def released_source(release, tmp_path_factory):
    """For PYTHONPATH. It comes from git, so a shallow clone will not do."""
    folder = tmp_path_factory.mktemp("released")
    release.unpack_source(folder)
    return folder


@pytest.fixture(scope="session")
def later_source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("later")
    make_later_source(folder)
    return folder


@pytest.fixture(params=["today", "later"])
def source(request):
    return ROOT if request.param == "today" else request.getfixturevalue("later_source")
