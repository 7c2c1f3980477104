import psycopg
import pytest

from tests.support.installation import Installation
from tests.support.pgbouncer import PgBouncer
from tests.support.servers import running
from tests.support.tls import TLSRedis


@pytest.fixture(scope="package")
def template(postgresql, tmp_path_factory):
    url = postgresql.create_database()
    Installation(tmp_path_factory.mktemp("template"), DATABASE_URL=url).command("migrate")
    return url.rpartition("/")[2]


@pytest.fixture
def migrated(postgresql, template):
    """The URL of a new database with every table. Copying is quicker than migrating."""
    return postgresql.create_database(template)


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
