"""A fresh installation for a benchmark, on real servers with fsync on."""

import os
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import django
import psutil

from tests.support.environment import is_installation_variable
from tests.support.installation import Installation
from tests.support.servers import Redis, running, running_postgresql


@contextmanager
def installation(*, embedded=False, **variables):
    """Not started yet. Its log is shown only if the benchmark fails."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tongist-bench-")))
        if not embedded:
            variables["DATABASE_URL"] = stack.enter_context(running_postgresql(fsync=True)).create_database()
            variables["REDIS_URL"] = stack.enter_context(running(Redis)).url
        site = Installation(folder, **{"TONGIST_RATE_LIMIT": "off", **variables})
        try:
            yield site
        except BaseException:
            print(site.log[-6000:])
            raise
        finally:
            site.stop()


def resident_mib(process, with_children=False):
    first = psutil.Process(process.popen.pid)
    family = [first, *(first.children(recursive=True) if with_children else [])]
    return sum(member.memory_info().rss for member in family) / 2**20


def join(site):
    """Sets Django up on the site's database, which a process can do once. Import models only after this."""
    for name in filter(is_installation_variable, list(os.environ)):
        del os.environ[name]
    os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="tongist.settings")
    django.setup()
    from tongist.core.db.preparation import prepare_database

    prepare_database()
