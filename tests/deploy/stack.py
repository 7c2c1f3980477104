"""The services of the compose file as plain processes: its commands, its settings and its health checks.

Only addresses and folders are changed. A replica gets a loopback address, as a container gets one of its own.
"""

import itertools
import os
import signal
import sysconfig
from pathlib import Path

import psycopg
from psycopg import sql

from tests.support.processes import Process, free_port

PROXY_ADDRESS = "127.0.0.1"


class Stack:
    def __init__(self, files, postgresql):
        self.files = files
        self.services = files.make_env().compose()["services"]
        self.postgresql = postgresql
        self.log_file = files.folder / "log"
        self.processes = {}
        self.web_port = free_port()
        self.addresses = (f"127.0.0.{number}" for number in itertools.count(2))
        settings = self.services["web"]["environment"]
        self.changes = {
            "@postgres:": "@127.0.0.1:",
            "@redis:": "@127.0.0.1:",
            ":5432/": f":{postgresql.port}/",
            ":6379/": f":{(redis_port := free_port())}/",
            ":8000/": f":{self.web_port}/",
        }
        self.whole_changes = {
            "5432": str(postgresql.port),
            "6379": str(redis_port),
            "8000": str(self.web_port),
            settings["TONGIST_DATA_DIR"]: str(files.folder / "data"),
            settings["TONGIST_TRUSTED_PROXIES"]: f"{PROXY_ADDRESS}/32",
        }

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes.values():
            process.stop(signal.SIGKILL)

    def start(self):
        self._set_up_postgres()
        # Redis is the one command that does not say where it listens.
        redis = self._spawn("redis", "redis", [*self.command("redis"), "--bind", "127.0.0.1"])
        redis.wait_until(lambda: self.healthy("redis"), "Redis")
        self.run(*self.command("migrate"))
        for name in ("worker", "beat"):
            self._spawn(name, name, self.command(name))
        self.replica = self.add_replica()
        return self

    def add_replica(self, **variables):
        """Returns its address, once it is healthy."""
        address = next(self.addresses)
        command = [word.replace("0.0.0.0", address) for word in self.command("web")]
        web = self._spawn(address, "web", command, **variables)
        web.wait_until(lambda: self.healthy("web", address), "a web replica")
        return address

    def start_web_unit(self):
        """The command and the settings of systemd's web service, on the same database and Redis."""
        path, *arguments = self.files.unit_command("web")
        command = [Path(path).name, *map(self._localise, arguments)]
        proxies = self.files.settings()["TONGIST_TRUSTED_PROXIES"]
        web = self._spawn("unit", "web", command, TONGIST_TRUSTED_PROXIES=proxies)
        web.wait_until(lambda: self.healthy("web"), "the web unit")

    def command(self, service):
        return [self._localise(word) for word in self.services[service]["command"]]

    def environment(self, service):
        variables = {
            name: self._localise(value) for name, value in self.services[service]["environment"].items()
        }
        path = [sysconfig.get_path("scripts"), str(self.postgresql.programs), os.environ["PATH"]]
        return variables | {"PATH": os.pathsep.join(path)}

    def run(self, *arguments):
        """Like `docker compose exec web`."""
        return self.files.output(*arguments, **self.environment("web"))

    def healthy(self, service, address="127.0.0.1", **variables):
        kind, *words = self.services[service]["healthcheck"]["test"]
        words = [self._localise(word).replace("127.0.0.1", address) for word in words]
        shell = {"CMD": [], "CMD-SHELL": ["sh", "-c"]}[kind]
        return self.files.run(*shell, *words, **self.environment(service) | variables).returncode == 0

    def _localise(self, text):
        for old, new in self.changes.items():
            text = text.replace(old, new)
        return self.whole_changes.get(text, text)

    def _spawn(self, name, service, command, **variables):
        environment = self.files.bare_environment | self.environment(service) | variables
        self.processes[name] = Process(command, self.log_file, env=environment, cwd=self.files.folder)
        return self.processes[name]

    def _set_up_postgres(self):
        """What the image does with its three variables."""
        wanted = self.environment("postgres")
        user, name = sql.Identifier(wanted["POSTGRES_USER"]), sql.Identifier(wanted["POSTGRES_DB"])
        (self.postgresql.folder / "data/pg_hba.conf").write_text("host all all samehost scram-sha-256\n")
        with psycopg.connect(self.postgresql.url(), autocommit=True) as database:
            database.execute(sql.SQL("ALTER ROLE {} PASSWORD {}").format(user, wanted["POSTGRES_PASSWORD"]))
            database.execute(sql.SQL("CREATE DATABASE {}").format(name))
            database.execute("SELECT pg_reload_conf()")
