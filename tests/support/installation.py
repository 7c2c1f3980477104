"""Tongist as its users run it: real processes, with a data folder and a port of their own."""

import shutil
import signal
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import pytest

from tests.support.environment import clean_environment
from tests.support.processes import PATIENCE_SECONDS, Process, free_port

TONGIST = (sys.executable, "-c", "from tongist.cli import main; main()")
CELERY = (sys.executable, "-m", "celery", "-A", "tongist")
ROOT = Path(__file__).parents[2]
DATABASE_FILE = "tongist.sqlite3"


@cache
def migrated_folder():
    folder = TemporaryDirectory(prefix="tongist-migrated-")
    Installation(Path(folder.name), from_nothing=True).command("migrate")
    return folder


@cache
def migrated_template(postgresql):
    url = postgresql.create_database()
    with TemporaryDirectory() as folder:
        Installation(Path(folder), DATABASE_URL=url).command("migrate")
    return url.rpartition("/")[2]


def migrated_database(postgresql):
    """The URL of a new one, with Tongist's tables."""
    return postgresql.create_database(migrated_template(postgresql))


class Installation:
    """Keyword arguments are environment variables. With REDIS_URL, a worker and a scheduler run apart.

    Migrating takes seconds, so SQLite begins as a copy of a migrated file, unless `from_nothing` is set.
    """

    def __init__(self, folder, program=TONGIST, from_nothing=False, **variables):
        self.from_nothing = from_nothing or program != TONGIST or variables.get("PYTHONPATH", ROOT) != ROOT
        self.folder = folder
        self.program = program
        self.data_dir = folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = clean_environment(**{"TONGIST_DATA_DIR": self.data_dir, **variables})
        self.log_file = folder / "log"
        self.log_file.touch()
        self.processes = {}

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop(signal.SIGKILL)
        print(self.log)  # pytest shows it if the test failed.

    @property
    def log(self):
        """Everything that the started processes have printed."""
        return self.log_file.read_text()

    def run(self, *arguments, patience=PATIENCE_SECONDS):
        """Run a command to its end, whether or not it succeeds."""
        self._skip_migrating(*arguments)
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=patience,
        )

    def command(self, *arguments, patience=PATIENCE_SECONDS):
        """Run a command that must succeed, and return what it printed."""
        result = self.run(*arguments, patience=patience)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def start(self, *arguments, command="serve"):
        """Returns once requests are served and, if they run apart, the worker and scheduler are up."""
        self.start_web(*arguments, command=command)
        if "REDIS_URL" in self.environment:
            workers_before = self.log.count(" ready.")
            worker = self.spawn("worker", *CELERY, "worker", "-c", 2, "-l", "INFO", "--without-mingle")
            self.spawn("beat", *CELERY, "beat")
            worker.wait_until(lambda: self.log.count(" ready.") > workers_before, "the worker to start")
        return self

    def start_web(self, *arguments, command="serve"):
        self._skip_migrating(command)
        web = self.spawn("web", *self.program, command, "--port", self.port, *arguments)
        web.wait_until(self.answers, "the server to start")
        return self

    def stop(self, number=signal.SIGTERM):
        """Returns the exit status of each process: "web" and, if they run apart, "worker" and "beat"."""
        return {name: self.processes.pop(name).stop(number) for name in reversed(list(self.processes))}

    def answers(self):
        try:
            with self.client() as client:
                return client.get("/healthz").status_code == 200
        except httpx.TransportError:
            return False

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # Loading certificates is slow and, like a proxy from the environment, of no use on loopback.
        return httpx.Client(
            base_url=self.url, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False, verify=False
        )

    def _skip_migrating(self, command=None, *arguments):
        is_usual = "DATABASE_URL" not in self.environment and self.environment.get("TONGIST_DATA_DIR") == str(
            self.data_dir
        )
        would_migrate = command in ("adduser", "serve") or (command, arguments) == ("migrate", ())
        if would_migrate and is_usual and not (self.from_nothing or self.data_dir.exists()):
            self.data_dir.mkdir(mode=0o700)
            shutil.copy(Path(migrated_folder().name, "data", DATABASE_FILE), self.data_dir)

    def spawn(self, name, *arguments):
        self.processes[name] = Process(arguments, self.log_file, env=self.environment, cwd=self.folder)
        return self.processes[name]


@pytest.fixture
def embedded_installation(tmp_path):
    with Installation(tmp_path) as installation:
        yield installation


@pytest.fixture
def distributed_installation(tmp_path, postgresql, redis_server):
    variables = {"DATABASE_URL": migrated_database(postgresql), "REDIS_URL": redis_server.url}
    with Installation(tmp_path, **variables) as installation:
        yield installation


@pytest.fixture(params=["embedded", "distributed"])
def installation(request):
    """Not started yet. Once on SQLite, and once on PostgreSQL and Redis with a separate worker."""
    return request.getfixturevalue(f"{request.param}_installation")
