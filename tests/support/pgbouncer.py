"""A real PgBouncer in transaction mode, in front of one of the tests' PostgreSQL servers."""

import os
import shutil
import socket
from contextlib import suppress

import pytest

from tests.support.processes import Process, free_port

# A transaction may get any session. Wiping each after use makes certain what would be left to chance.
SETTINGS = """
[databases]
* = host=127.0.0.1 port={server_port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 4
server_reset_query_always = 1
"""


class PgBouncer:
    def __init__(self, folder, postgresql):
        self.program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        if not self.program:
            pytest.skip("PgBouncer is not installed")
        self.folder = folder
        self.port = free_port()
        (folder / "pgbouncer.ini").write_text(SETTINGS.format(server_port=postgresql.port, port=self.port))
        (folder / "users").write_text('"tongist" "right"\n')
        self.options = {"cwd": folder}
        if os.geteuid() == 0:  # It refuses to run as root.
            shutil.chown(folder, "nobody")
            self.options["user"] = "nobody"

    def start(self):
        self.process = Process([self.program, "pgbouncer.ini"], self.folder / "log", **self.options)
        self.process.wait_until(self.answers, "PgBouncer to start")

    def stop(self):
        self.process.stop()

    def answers(self):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def url(self, direct_url, password="right"):
        return f"postgres://tongist:{password}@127.0.0.1:{self.port}/{direct_url.rpartition('/')[2]}"
