"""Two web processes, two workers and a scheduler, on a PostgreSQL and a Redis of their own."""

import signal
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from tests.support.installation import CELERY, TONGIST, Installation
from tests.support.processes import Process, free_port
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

    def _spawn(self, name):
        """Returns the test of whether it is ready."""
        log = self.folder / f"{name}.log"
        log.touch()
        known = len(log.read_bytes())
        if name in WEBS:
            arguments, greeting = [*self.tongist, "serve", "--port", self.ports[name]], None
        elif name in WORKERS:
            options = ["-c", 2, "-n", name, "-l", "INFO", "--without-mingle"]
            arguments, greeting = [*self.celery, "worker", *options], b" ready."
        else:
            arguments, greeting = [*self.celery, "beat", "-l", "INFO"], b"Sending due task"
        self.processes[name] = Process(arguments, log, env=self.installation.environment, cwd=self.folder)
        if greeting:
            return lambda: greeting in log.read_bytes()[known:]
        return lambda: _answers(self.ports[name])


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
