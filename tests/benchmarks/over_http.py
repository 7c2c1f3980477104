"""Real, legal moves over HTTP, beside the bare view of `floor`. With the argument `embedded`, on SQLite."""

import hashlib
import re
import socket
import subprocess
import sys
from collections import deque
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from uuid import UUID

import psycopg

from tests.benchmarks import sites
from tests.benchmarks.comparing import heading, show, turn_about
from tests.benchmarks.load import Load, drive, move_request
from tests.support.processes import Process, free_port
from tests.support.servers import find_postgresql

GAMES = 200
CLIENTS = 16
MOVES_A_ROUND = 2000
ROUNDS = 5
# With some to spare, since a game that waits for its score falls behind the others.
MOVES_A_GAME = 2 * MOVES_A_ROUND * (ROUNDS + 1) // GAMES
FLOOR = "tests.benchmarks.floor"


def floor_environment(site):
    """A database of its own on our PostgreSQL server, or a file of its own beside our SQLite one."""
    if not (url := site.environment.get("DATABASE_URL")):
        return site.environment
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE floor")
    return site.environment | {"DATABASE_URL": f"{url.rpartition('/')[0]}/floor"}


@contextmanager
def floor_server(site, environment, workers):
    options, port = {"env": environment, "cwd": Path(__file__).parents[2]}, free_port()
    subprocess.run([sys.executable, "-m", FLOOR, str(GAMES)], check=True, **options)
    uvicorn = [sys.executable, "-m", "uvicorn", f"{FLOOR}:application", "--port", port, "--workers", workers]
    server = Process([*uvicorn, "--no-access-log"], site.log_file, **options)
    try:
        server.wait_until(lambda: site.log.count("startup complete") == workers and _listens(port), "uvicorn")
        yield port
    finally:
        server.stop()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def our_games():
    from tests.benchmarks import scripts

    tokens = scripts.new_players(GAMES * scripts.SEATS)
    return deque(
        deque(move_request(script.game, tokens[step.player], step.body) for step in script.steps)
        for script in scripts.new_scripts(tokens, GAMES, MOVES_A_GAME)
    )


def floor_games():
    names = [hashlib.md5(b"%d" % number).hexdigest() for number in range(GAMES)]
    body = {"type": "play", "card": "10D"}
    return deque(deque([move_request(UUID(name), name, body)] * MOVES_A_GAME) for name in names)


def pgbench(url):
    options = ["--no-vacuum", f"--client={CLIENTS}", "--jobs=2", "--time=2"]
    script = f"--file={Path(__file__).with_name('floor.pgbench')}"
    command = [find_postgresql() / "pgbench", *options, script, url]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return Load(float(re.search(r"tps = ([0-9.]+)", output)[1]), 0, 0)


def main(embedded):
    workers = 1 if embedded else 2
    heading("Moves over HTTP, " + ("embedded" if embedded else "PostgreSQL and Redis, 2 web workers"))
    with sites.installation(embedded=embedded) as site:
        sites.join(site)
        ours, bare, environment = our_games(), floor_games(), floor_environment(site)
        with floor_server(site, environment, workers) as floor_port:
            site.start("--workers", workers)
            contenders = {
                "Tongist": lambda: drive(site.port, ours, CLIENTS, MOVES_A_ROUND),
                "bare DRF view": lambda: drive(floor_port, bare, CLIENTS, MOVES_A_ROUND),
            }
            if not embedded:
                contenders["pgbench"] = lambda: pgbench(environment["DATABASE_URL"])
            loads = turn_about(contenders, ROUNDS)
    middle = {name: Load(*map(median, zip(*found, strict=True))) for name, found in loads.items()}
    for name, load in middle.items():
        show(name, load.rate, "moves/s")
    tongist, floor = middle["Tongist"], middle["bare DRF view"]
    show("Tongist / bare view", tongist.rate / floor.rate, "x", at_least=0.8)
    show("Tongist, p99", tongist.p99_ms, "ms")
    show("bare DRF view, p99", floor.p99_ms, "ms")
    show("Tongist / bare view, p99", tongist.p99_ms / floor.p99_ms, "x", at_most=None if embedded else 2)
    show(f"sent before the score was in, and again, per {MOVES_A_ROUND:,}", int(tongist.early))


if __name__ == "__main__":
    main(embedded=sys.argv[1:] == ["embedded"])
