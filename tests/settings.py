"""The real settings, cut off from any real installation."""

import atexit
import os
import shutil
import tempfile

from tests.support.environment import ON_POSTGRESQL, is_installation_variable

for _name in filter(is_installation_variable, list(os.environ)):
    del os.environ[_name]
_data_dir = os.environ["TONGIST_DATA_DIR"] = tempfile.mkdtemp(prefix="tongist-test-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
if ON_POSTGRESQL:
    # No server is at this address. The tests' own fills in its port once it has started.
    os.environ["DATABASE_URL"] = f"postgres://tongist@/postgres?host={_data_dir}"

from tongist.settings import *  # noqa: E402, F403
from tongist.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Otherwise every test client starts by listing all static files.
if not ON_POSTGRESQL:
    # A file, not memory, so that each thread gets a connection of its own.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/test.sqlite3"}
