"""Going back to an older version. Upgrades are tested with released data, in tests/released."""

import subprocess

from tests.backup.club import copy_of
from tests.backup.stores import everything, refusal, sql
from tests.support.installation import CELERY
from tests.support.processes import PATIENCE_SECONDS


def test_a_database_of_a_newer_version_is_refused_and_left_alone(evening, tmp_path):
    with copy_of(evening.installation, tmp_path) as newer:
        sql(newer, "INSERT INTO django_migrations VALUES (999, 'games', '0099_later', '2030-01-01')")
        before = everything(newer)
        complaint = "The database comes from a newer Tongist: it has had the migration games.0099_later"

        assert complaint in refusal(newer, "serve", "--port", newer.port)
        assert complaint in refusal(newer, "finish_restore")
        assert everything(newer) == before


def test_a_worker_ends_on_a_database_of_a_newer_version(distributed_installation):
    newer = distributed_installation
    sql(newer, "INSERT INTO django_migrations VALUES (999, 'later', '0001_initial', now())")

    worker = subprocess.run(
        [*CELERY, "worker"], env=newer.environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )

    assert worker.returncode == 1
    assert "comes from a newer Tongist: it has had the migration later.0001_initial" in worker.stderr
