import json
from datetime import UTC, datetime

import pytest
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy
from rest_framework.exceptions import ErrorDetail

from tongist.core.api.renderers import JSONRenderer


def test_djangos_kinds_of_text_and_times_are_written():
    data = [gettext_lazy("a"), mark_safe("b"), ErrorDetail("c"), datetime(2030, 1, 2, 3, 4, tzinfo=UTC)]
    assert json.loads(JSONRenderer().render(data)) == ["a", "b", "c", "2030-01-02T03:04:00Z"]


def test_an_unknown_object_is_never_written_as_its_text():
    with pytest.raises(TypeError, match="object"):
        JSONRenderer().render([object()])
