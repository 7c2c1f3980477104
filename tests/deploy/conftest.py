import pytest

from tests.deploy.files import Files, every_caddy, program


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture(params=every_caddy())
def caddy(request):
    return program(request.param)
