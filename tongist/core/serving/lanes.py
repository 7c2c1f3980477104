"""Each kind of request has threads of its own, so that no kind can take another's."""

import asyncio
import re
import time
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor

from cachetools import LRUCache
from django.conf import settings

from tongist.core import arrivals, priority, queues
from tongist.core.api.throttling import PASSWORD_PATH
from tongist.core.limits.concurrency import ConcurrencyLimit
from tongist.core.serving.exchange import Exchange

MOVE_PATH = re.compile(r"/api/v1/games/[^/]+/moves/\Z")
# What a player reads in order to move: all of it is quick, whatever the size of the event.
TABLE_PATH = re.compile(
    r"/api/v1/(games/([^/]+/((scene|stream|events)/)?)?|me/(stream/|waiting/stream/)?)\Z|/games/[^/]+/\Z"
)
DOWNLOAD_PATH = re.compile(r"/(bundle|proof|export|exports?/.+)/\Z")

# More threads only contend for the interpreter. These are enough to overlap waits for the database.
THREADS = 4
THREADS_PER_CALLER = 2
# A queue of readers is too long once it has so many, and its first has waited so long.
CROWD, CROWD_SECONDS = 8, 1.0
MOST_READERS_WAITING = 500
# A reader that was let into the queue is still turned away after this, if a crowd waits behind it.
LONGEST_WAIT_SECONDS = 3.0
# While play goes on, a lane of readers gets this share of the time, so that most moves meet none of them.
READERS_SHARE = 1 / 3
# And this share while moves queue for a thread.
READERS_SHARE_IN_A_RUSH = 1 / 6
SAVED_SECONDS, LONGEST_REST_SECONDS, LONGEST_REST_IN_A_RUSH_SECONDS = 1.0, 1.0, 3.0
BUSY_SECONDS = 10.0
MOST_SPECTATORS = 20_000


class Crowded(Exception):
    """The request was not begun."""


class Lane:
    def __init__(self, name: str, threads: int, per_caller: int, *, gives_way: bool = False) -> None:
        self.gives_way = gives_way
        self.threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self.callers = ConcurrencyLimit(per_caller)
        self.unanswered: dict[Exchange, float] = {}
        queues.sources[f"web_{name}"] = lambda: self.unanswered.copy().values()

    async def run(self, exchange: Exchange, caller: Hashable) -> None:
        self.unanswered[exchange] = time.monotonic()
        try:
            await self._run(exchange, caller)
        finally:
            del self.unanswered[exchange]

    async def _run(self, exchange: Exchange, caller: Hashable) -> None:
        async with self.callers.slot(caller):
            await exchange.start(self.threads, gives_way=self.gives_way)


class MoveLane(Lane):
    async def _run(self, exchange: Exchange, caller: Hashable) -> None:
        with priority.moves:
            await super()._run(exchange, caller)


class TableLane(Lane):
    """An address does not tell who has a seat, so a spectator's first read comes here too."""

    def __init__(self, name: str, threads: int, per_caller: int) -> None:
        super().__init__(name, threads, per_caller)
        self._spectators: LRUCache[int, bool] = LRUCache(MOST_SPECTATORS)

    def is_spectator(self, caller: Hashable, path: str) -> bool:
        return self._spectators.get(hash((caller, path)), False)

    async def _run(self, exchange: Exchange, caller: Hashable) -> None:
        async with self.callers.slot(caller):
            began = time.monotonic()  # A wait behind the caller's own requests is no stall.
            with priority.slow_work():
                await exchange.start(self.threads, gives_way=False)
            arrivals.note_stall(time.monotonic() - began)
        if priority.SPECTATOR in exchange.scope:
            self._spectators[hash((caller, exchange.scope["path"]))] = True


class ReaderLane(Lane):
    """The only kind that turns requests away. One caller's flood is a crowd to that caller alone."""

    def __init__(self, name: str, threads: int, per_caller: int) -> None:
        super().__init__(name, threads, per_caller, gives_way=True)
        self.everyone = ConcurrencyLimit(threads)
        self.rested_at = self.busy_until = 0.0

    def is_busy(self) -> bool:
        """Whether a reader would have to wait, now or a moment ago."""
        now = time.monotonic()
        if len(self.unanswered) >= THREADS_PER_CALLER or self.rested_at > now or priority.moves_queue():
            self.busy_until = now + BUSY_SECONDS
        return now < self.busy_until

    async def _run(self, exchange: Exchange, caller: Hashable) -> None:
        limits = ((self.callers, caller), (self.everyone, None))
        for limit, key in limits:
            waiting = limit.waiting(key)
            if waiting >= (CROWD if limit.longest_wait(key) > CROWD_SECONDS else MOST_READERS_WAITING):
                raise Crowded
        async with self.callers.slot(caller), self.everyone.slot(None):
            overdue = time.monotonic() - self.unanswered[exchange] > LONGEST_WAIT_SECONDS
            if overdue and any(limit.waiting(key) >= CROWD for limit, key in limits):
                raise Crowded
            if (rest := self.rested_at - time.monotonic()) > 0:
                await asyncio.sleep(rest)
            await exchange.start(self.threads, gives_way=True)
            self._charge(exchange.cpu_seconds)

    def _charge(self, cpu_seconds: float) -> None:
        if priority.play_goes_on():
            now = time.monotonic()
            share, longest = READERS_SHARE, LONGEST_REST_SECONDS
            if priority.moves_queue():
                share, longest = READERS_SHARE_IN_A_RUSH, LONGEST_REST_IN_A_RUSH_SECONDS
            earned_at = max(self.rested_at, now - SAVED_SECONDS) + cpu_seconds / share
            self.rested_at = min(earned_at, now + longest)


class Lanes:
    """A thread, and its connection to the database, is made only once it is needed."""

    def __init__(self) -> None:
        self.moves = MoveLane("moves", THREADS, THREADS_PER_CALLER)
        self.tables = TableLane("tables", 2, THREADS_PER_CALLER)
        # Every other change, and the admin: an organiser is never turned away for a crowd.
        self.work = Lane("work", 3, THREADS_PER_CALLER, gives_way=True)
        # Hashing is slow on purpose.
        self.passwords = Lane("passwords", 1, 1)
        # A page cannot ask again for its script.
        self.files = Lane("files", 2, 1, gives_way=True)
        self.readers = ReaderLane("readers", 3, THREADS_PER_CALLER)
        self.downloads = ReaderLane("downloads", 2, 1)
        # These wait for the OpenID provider, which may be slow.
        self.provider = Lane("provider", THREADS, THREADS)
        # A hung database can hold all the other threads.
        self.probes = Lane("probes", THREADS, THREADS_PER_CALLER)

    def choose(self, method: str, path: str, caller: Hashable, *, has_credentials: bool) -> Lane:
        if method == "POST" and MOVE_PATH.match(path):
            return self.moves
        if method == "POST" and PASSWORD_PATH.search(path):
            return self.passwords
        if path.startswith("/sso/"):
            return self.provider
        if path in ("/healthz", "/readyz"):
            return self.probes
        if method not in ("GET", "HEAD", "OPTIONS") or path.startswith(("/admin/", "/metrics")):
            return self.work
        if has_credentials and TABLE_PATH.match(path) and not self.tables.is_spectator(caller, path):
            return self.tables
        if path.startswith((settings.STATIC_URL, "/words/")):
            return self.files
        return self.downloads if DOWNLOAD_PATH.search(path) else self.readers
