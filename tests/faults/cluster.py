"""Two web processes, two workers and a scheduler, on a PostgreSQL and a Redis of their own."""

import signal
import sys
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import httpx

from tests.support.installation import CELERY, TONGIST, Installation
from tests.support.processes import Process, free_port, wait_until
from tests.support.servers import Redis, running, running_postgresql

WEBS = ("web1", "web2")
WORKERS = ("worker1", "worker2")
SABOTEUR = (sys.executable, Path(__file__).with_name("sabotage.py"))


class Cluster:
    """Each process has a name, and a log of that name in `folder`."""

    def __init__(self, folder, postgresql, redis, sabotage):
        self.folder, self.postgresql, self.redis = folder, postgresql, redis
        self.installation = Installation(
            folder, DATABASE_URL=postgresql.create_database(), REDIS_URL=redis.url
        )
        self.tongist = (*SABOTEUR, sabotage, "tongist") if sabotage else TONGIST
        self.celery = (*SABOTEUR, sabotage, "celery", "-A", "tongist") if sabotage else CELERY
        self.ports = {name: free_port() for name in WEBS}
        self.processes = {}

    def start(self, *names):
        """Returns once all of them are at work."""
        for name, is_ready in [(name, self._spawn(name)) for name in names]:
            self.processes[name].wait_until(is_ready, f"{name} to start")

    def kill(self, *names):
        doomed = [self.processes.pop(name) for name in names]
        for process in doomed:
            process.send(signal.SIGKILL)
        for process in doomed:
            process.stop(signal.SIGKILL)

    def dead(self):
        """The processes that have ended without being killed."""
        return [name for name, process in self.processes.items() if process.popen.poll() is not None]

    def idle(self, patience):
        """The workers and schedulers that do no work in that time. Another would hide their failure."""
        signs = {
            name: self._logs_anew(name, b"succeeded in" if name in WORKERS else b"Sending due task")
            for name in self.processes
            if name not in WEBS
        }
        with suppress(TimeoutError):
            wait_until(lambda: all(sign() for sign in signs.values()), "work", patience)
        return [name for name, sign in signs.items() if not sign()]

    def _logs_anew(self, name, words):
        """A test of whether the words have been logged since this call."""
        log = self.folder / f"{name}.log"
        log.touch()
        known = log.stat().st_size
        return lambda: words in log.read_bytes()[known:]

    def _spawn(self, name):
        """Returns the test of whether it is ready."""
        if name in WEBS:
            arguments = [*self.tongist, "serve", "--port", self.ports[name]]
            is_ready = partial(_answers, self.ports[name])
        elif name in WORKERS:
            arguments = [*self.celery, "worker", "-c", 2, "-n", name, "-l", "INFO", "--without-mingle"]
            is_ready = self._logs_anew(name, b" ready.")
        else:
            arguments = [*self.celery, "beat", "-l", "INFO"]
            is_ready = self._logs_anew(name, b"Sending due task")
        log = self.folder / f"{name}.log"
        self.processes[name] = Process(arguments, log, env=self.installation.environment, cwd=self.folder)
        return is_ready


def _answers(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


@contextmanager
def running_cluster(folder, sabotage=None):
    """PostgreSQL and Redis are up. Tongist's own processes are for the caller to start."""
    with ExitStack() as stack:
        postgresql = stack.enter_context(running_postgresql(fsync=True))
        cluster = Cluster(folder, postgresql, stack.enter_context(running(Redis)), sabotage)
        stack.callback(lambda: cluster.kill(*cluster.processes))
        yield cluster
