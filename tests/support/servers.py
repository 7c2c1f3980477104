"""Real PostgreSQL and Redis servers, on free loopback ports. A test skips if its program is missing."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
import redis

from tests.support.processes import Process, free_port

PASSWORD_ROLE = "guarded"  # The only one that PostgreSQL asks for a password.


def find_postgresql():
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = debian[-1] if debian else shutil.which("initdb")
    if not initdb:
        pytest.skip("PostgreSQL is not installed: initdb was not found")
    return Path(initdb).resolve().parent


class PostgreSQL:
    def __init__(self, programs, folder, fsync=False):
        self.programs = programs
        self.fsync = fsync
        self.folder = folder
        self.port = free_port()
        self.options = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            self.options["user"] = "nobody"
        initdb = [programs / "initdb", "--no-sync", "--auth=trust", "--username=tongist", "--encoding=UTF8"]
        subprocess.run([*initdb, "--locale=C", "data"], check=True, stdout=subprocess.DEVNULL, **self.options)
        rules = folder / "data" / "pg_hba.conf"
        rules.write_text(f"host all {PASSWORD_ROLE} 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")

    def start(self):
        postgres = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", self.port]
        # No Unix socket, whose usual folder may not be writable.
        settings = ["-k", "", "-c", f"fsync={self.fsync}"]
        self.process = Process([*postgres, *settings], self.folder / "log", **self.options)
        self.process.wait_until(self.answers, "PostgreSQL to start")

    def stop(self):
        self.process.stop(signal.SIGINT)  # SIGTERM would wait for every client to leave.

    def kill(self):
        self._signal(self._halt(), signal.SIGKILL)
        self.process.stop(signal.SIGKILL)

    @contextmanager
    def frozen(self):
        children = self._halt()
        try:
            self._signal(children, signal.SIGSTOP)
            yield
        finally:
            self._signal(children, signal.SIGCONT)
            self.process.send(signal.SIGCONT)

    def _halt(self):
        """Stops the first process from starting more, and returns those that it has started."""
        self.process.send(signal.SIGSTOP)
        return self.process.children()

    def _signal(self, children, number):
        # Each has left the process group for one of its own.
        for child in children:
            with suppress(ProcessLookupError):
                os.kill(child, number)

    def url(self, database="postgres"):
        return f"postgres://tongist@127.0.0.1:{self.port}/{database}"

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def create_database(self, template="template1"):
        """The URL of a new database, which is empty by default."""
        name = f"tongist_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


class Redis:
    def __init__(self, folder):
        self.program = shutil.which("redis-server") or pytest.skip("Redis is not installed: no redis-server")
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.listening = ["--port", self.port]

    def start(self):
        arguments = [self.program, "--bind", "127.0.0.1", *self.listening, "--save", ""]
        self.process = Process(arguments, self.folder / "log", cwd=self.folder)
        self.process.wait_until(self.answers, "Redis to start")

    def stop(self):
        self.process.stop(signal.SIGKILL)  # Works on a frozen one too, and there is nothing to save.

    def client(self):
        return redis.Redis.from_url(self.url)

    def answers(self):
        try:
            with self.client() as client:
                return client.ping()
        except redis.ConnectionError:
            return False


@contextmanager
def running(make_server):
    # Not under pytest's temporary folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="tongist-server-") as folder:
        server = make_server(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()


def running_postgresql(fsync=False):
    return running(lambda folder: PostgreSQL(find_postgresql(), folder, fsync))


@pytest.fixture(scope="session")
def postgresql():
    """Shared by the whole run. A test that stops a server starts its own, with `running_postgresql`."""
    with running_postgresql() as server:
        yield server


@pytest.fixture
def redis_server():
    """It starts in milliseconds, so each test has its own to stop, freeze or empty."""
    with running(Redis) as server:
        yield server
