import pytest
from django.conf import settings as django_settings
from django.test import override_settings

from tests.access.conftest import lasting_world, visitor, world  # noqa: F401
from tests.languages import pseudo


@pytest.fixture(scope="module")
def pseudo_catalogues(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locale")
    pseudo.write_catalogues(folder)
    return folder


@pytest.fixture
def pseudo_language(pseudo_catalogues):
    offered = [django_settings.LANGUAGES[0], (pseudo.CODE, "Pseudo")]
    with override_settings(LANGUAGES=offered, LOCALE_PATHS=[pseudo_catalogues]):
        yield pseudo.CODE
