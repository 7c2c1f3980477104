"""Sets up the test database."""

import pytest
from django.conf import settings
from django.db import connection

from tests.support.environment import ON_POSTGRESQL
from tests.support.tampering import guards_lifted


@pytest.fixture(scope="session")
def test_database(request):
    """Points Django at the tests' own PostgreSQL if asked to, and lets it empty append-only tables."""
    if ON_POSTGRESQL:
        server = request.getfixturevalue("postgresql")
        settings.DATABASES["default"].update(HOST="127.0.0.1", PORT=server.port)
        settings.DATABASES["default"]["OPTIONS"].pop("host", None)

    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def flush_unguarded(self, statements):
        with guards_lifted():
            flush(self, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", flush_unguarded)
        yield
