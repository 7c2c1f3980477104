import psycopg
import pytest

from tests.support.installation import migrated_database
from tests.support.pgbouncer import PgBouncer
from tests.support.servers import running
from tests.support.tls import TLSRedis


@pytest.fixture
def migrated(postgresql):
    return migrated_database(postgresql)


@pytest.fixture(scope="package")
def pgbouncer(postgresql):
    with running(lambda folder: PgBouncer(folder, postgresql)) as server:
        yield server


@pytest.fixture
def tls_redis():
    with running(TLSRedis) as server:
        yield server


@pytest.fixture
def sql(postgresql):
    with psycopg.connect(postgresql.url(), autocommit=True) as connection:
        yield connection.execute
