"""Faults that the tournament's run leaves out: SIGKILL with no Redis, a full disk, and a hung database."""

import resource
import signal
import time
from contextlib import contextmanager

import psycopg
import pytest

from tests.faults import checks
from tests.faults.regulars import NAMES, Regulars
from tests.faults.timeouts import timeouts_in, unjust_timeouts
from tests.faults.traffic import Traffic
from tests.support.installation import Installation
from tests.support.processes import wait_until
from tests.support.servers import running_postgresql

CLOCK_SECONDS = 5

# PostgreSQL's own error for a table that cannot grow. Its heartbeat, which needs no room, goes on.
NO_ROOM_FOR_EVENTS = """
    CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER no_room BEFORE INSERT ON games_event EXECUTE FUNCTION no_room()
"""


class Evening:
    """Two players move without a break, and leave a clock running into each outage."""

    def __init__(self, installation):
        self.installation, self.traffic = installation, Traffic([installation.port])
        printed = installation.command("adduser", *NAMES)
        installation.start()
        clients = {name: self.traffic.client(token) for name, token in map(str.split, printed.splitlines())}
        self.seats, self.regulars = list(clients.values()), Regulars(clients, pause=0.02)
        self.timed_games, self.outages = [], []

    def __enter__(self):
        self.regulars.start()
        return self

    def __exit__(self, *exception):
        self.traffic.hang_up()

    def await_moves(self):
        now = time.time()
        wait_until(lambda: len(self.traffic.accepted_since(now)) >= 3, "moves to be accepted")

    def start_a_clock(self):
        game = self.seats[0].create_game(NAMES, turn_seconds=CLOCK_SECONDS, max_timeouts=1)["id"]
        for client in self.seats:
            client.move(game, {"type": "ready"})
        self.timed_games.append(game)

    def suffer(self, fault, until=lambda start: True):
        """Lasts for longer than the clock, and until the condition holds."""
        self.await_moves()
        self.start_a_clock()
        with fault:
            start = time.time()
            time.sleep(CLOCK_SECONDS)
            wait_until(lambda: until(start), "the outage to show")
            self.outages.append((start, time.time()))

    def was_refused(self, start):
        return any(sent.status == 503 and sent.ended >= start for sent in self.traffic.exchanges)

    def assert_no_harm(self):
        self.await_moves()
        self.regulars.leave()
        ada, games = self.seats[0], [*self.regulars.games, *self.timed_games]

        def all_over():
            self.regulars.concede_ties()
            return all(ada.view(game)["status"] == "finished" for game in games)

        wait_until(all_over, "the games to end")
        records = {game: ada.call("GET", f"games/{game}/record/")["events"] for game in games}
        assert [
            *checks.failed_requests(self.traffic.exchanges),
            *checks.lost_or_repeated_moves(self.traffic.exchanges, records),
            *checks.rounds_not_scored_once(records),
            *unjust_timeouts(records, self.outages, CLOCK_SECONDS),
        ] == []
        assert any(timeout.outages(self.outages) for timeout in timeouts_in(records))
        self.installation.command("audit")


@contextmanager
def killed(installation):
    installation.stop(signal.SIGKILL)
    yield
    installation.start()


@contextmanager
def no_file_can_be_written(installation):
    process = installation.processes["web"].popen.pid
    before = resource.prlimit(process, resource.RLIMIT_FSIZE)
    resource.prlimit(process, resource.RLIMIT_FSIZE, (0, before[1]))
    yield
    resource.prlimit(process, resource.RLIMIT_FSIZE, before)


@contextmanager
def no_room_for_events(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(NO_ROOM_FOR_EVENTS)
        yield
        connection.execute("DROP FUNCTION no_room CASCADE")


def test_the_embedded_server_survives_sigkill_and_a_full_disk(embedded_installation):
    with Evening(embedded_installation) as evening:
        for _ in range(2):
            evening.await_moves()
            with killed(embedded_installation):
                pass
        evening.suffer(killed(embedded_installation))
        evening.suffer(no_file_can_be_written(embedded_installation), until=evening.was_refused)
        evening.assert_no_harm()


@pytest.fixture
def own_postgresql():
    with running_postgresql() as server:
        yield server


def test_a_full_or_hung_postgresql_is_a_503_and_costs_nothing(tmp_path, own_postgresql, redis_server):
    url = own_postgresql.create_database()
    with (
        Installation(tmp_path, DATABASE_URL=url, REDIS_URL=redis_server.url) as installation,
        Evening(installation) as evening,
    ):
        evening.suffer(no_room_for_events(url), until=evening.was_refused)
        evening.suffer(own_postgresql.frozen(), until=evening.was_refused)
        evening.assert_no_harm()
