"""The open streams of one process: wakes them, and reads their feeds on a few threads."""

import asyncio
import logging
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, nullcontext
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.conf import settings
from django.db import connection

from tongist.core import arrivals, languages, priority
from tongist.core.db.faults import is_outage
from tongist.core.streams import wakeups
from tongist.core.streams.feeds import Batch, Feed, Result, Shared, Stamps, Subject, stamps_of

logger = logging.getLogger(__name__)

THREADS = 3
MOST_READ_TOGETHER = 250
# So few of a kind that never rests are read in about the time of a move.
QUICKLY_READ = 25
# A reading costs nearly the same for one stream as for many, so a busy process lets wake-ups gather.
GATHER_SECONDS_A_STREAM = 0.0004
LONGEST_GATHER_SECONDS = 0.04
# A kind of feed that rests at all rests longer after a costly reading, and leaves the process to the moves.
REST_FOR_WORK = 4
LONGEST_REST_SECONDS = 2.0
CHECKED_TOGETHER = 200
# More subjects than this take longer to check, so that checking keeps to its share of the process.
CHECKED_IN_A_PERIOD = 4_000
CHECK_SECONDS = 3.0
CHECK_SECONDS_WITHOUT_REDIS = 0.5
RETRY_SECONDS = 1.0
_UNKNOWN = object()


class Stream:
    __slots__ = ("feed", "has_news", "language", "login", "needs_ping", "subjects", "woken")

    def __init__(self, feed: Feed, login: Subject | None, language: str = languages.ENGLISH) -> None:
        self.feed, self.language = feed, language
        # The stream closes once this has no stamp.
        self.login = login
        self.subjects = [*feed.subjects, *([login] if login else [])]
        self.woken = asyncio.Event()
        self.has_news = self.needs_ping = False

    def wake(self) -> None:
        self.has_news = True
        self.woken.set()

    def ping(self) -> None:
        self.needs_ping = True
        self.woken.set()


Reading = tuple[Stream, asyncio.Future[Batch]]


class Hub:
    def __init__(self) -> None:
        self.stopping = asyncio.Event()
        self.open_streams = 0
        self._streams: dict[str, set[Stream]] = defaultdict(set)
        self._followers: dict[Stamps, Counter[Subject]] = defaultdict(Counter)
        self._stamps: dict[Subject, object] = {}
        self._lanes: dict[type[Feed], asyncio.Queue[Reading]] = {}
        self._tasks: list[asyncio.Task[None]] = []
        self._threads = ThreadPoolExecutor(THREADS, "streams")
        self._subscriber = wakeups.Subscriber(self._wake)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()

        def listener(topics: Sequence[str]) -> None:
            if any(topic in self._streams for topic in topics):
                loop.call_soon_threadsafe(self._wake, topics)

        wakeups.listeners.append(listener)
        self._start(self._keep_checking())
        if settings.REDIS_URL:
            self._start(self._subscriber.listen())
        try:
            yield
        finally:
            wakeups.listeners.remove(listener)
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks, timeout=RETRY_SECONDS)
            self._threads.shutdown(wait=False, cancel_futures=True)

    @contextmanager
    def following(self, stream: Stream) -> Iterator[None]:
        topics = {subject.topic for subject in stream.subjects}
        for topic in topics:
            self._streams[topic].add(stream)
        for subject in stream.subjects:
            self._followers[subject.stamps][subject] += 1
        stream.wake()
        self.open_streams += 1
        try:
            yield
        finally:
            self.open_streams -= 1
            for topic in topics:
                self._streams[topic].remove(stream)
                if not self._streams[topic]:
                    del self._streams[topic]
            for subject in stream.subjects:
                followers = self._followers[subject.stamps]
                followers[subject] -= 1
                if not followers[subject]:
                    del followers[subject]
                    self._stamps.pop(subject, None)

    async def read(self, stream: Stream) -> Batch:
        """Each kind of feed queues in a lane of its own, so that a costly kind does not delay a quick one."""
        kind = type(stream.feed)
        if kind not in self._lanes:
            self._lanes[kind] = asyncio.Queue()
            self._start(self._keep_reading(self._lanes[kind], kind.rest_seconds))
        answer: asyncio.Future[Batch] = asyncio.get_running_loop().create_future()
        self._lanes[kind].put_nowait((stream, answer))
        asked_at = time.monotonic()
        batch = await answer
        if not kind.rest_seconds:  # These tell players of their turns.
            arrivals.note_stall(time.monotonic() - asked_at)
        return batch

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.append(asyncio.create_task(work))

    def _wake(self, topics: Sequence[str]) -> None:
        for topic in topics:
            for stream in self._streams.get(topic, ()):
                stream.wake()

    def _wake_those_behind(self, subject: Subject, stamp: object) -> None:
        for stream in self._streams.get(subject.topic, ()):
            if not (stamp if subject == stream.login else stream.feed.has_seen(subject, stamp)):
                stream.wake()

    async def _keep_reading(self, lane: asyncio.Queue[Reading], rest_seconds: float) -> None:
        while True:
            readings = [await lane.get()]
            readings += [lane.get_nowait() for _ in range(min(lane.qsize(), MOST_READ_TOGETHER - 1))]
            readings.sort(key=lambda reading: reading[0].language)
            batches: list[Batch] = []
            with priority.slow_work() if rest_seconds or len(readings) > QUICKLY_READ else nullcontext():
                work = await self._query(partial(_read_together, [stream for stream, _ in readings], batches))
            # Those that a failure left unread come again.
            batches += [Batch(more=True)] * (len(readings) - len(batches))
            for (_, answer), batch in zip(readings, batches, strict=True):
                if not answer.cancelled():
                    answer.set_result(batch)
            if len(readings) < MOST_READ_TOGETHER:
                await asyncio.sleep(self._rest(rest_seconds, work or 0))

    def _rest(self, rest_seconds: float, work: float) -> float:
        if rest_seconds:
            return max(rest_seconds, min(REST_FOR_WORK * work, LONGEST_REST_SECONDS))
        return min(GATHER_SECONDS_A_STREAM * self.open_streams, LONGEST_GATHER_SECONDS)

    async def _keep_checking(self) -> None:
        """Makes up for lost wake-ups, and for changes that send none."""
        checked_at = time.monotonic()
        while True:
            period = CHECK_SECONDS_WITHOUT_REDIS if self._subscriber.may_miss_some else CHECK_SECONDS
            period *= max(1, sum(map(len, self._followers.values())) / CHECKED_IN_A_PERIOD)
            if (left := checked_at + period - time.monotonic()) > 0:
                await asyncio.sleep(min(left, CHECK_SECONDS_WITHOUT_REDIS))
                continue
            checked_at = time.monotonic()
            subjects = [subject for of_a_kind in self._followers.values() for subject in of_a_kind]
            # A few at a time, or the checks and the readings that they cause would hold up live frames.
            for start in range(0, len(subjects), CHECKED_TOGETHER):
                await asyncio.sleep(checked_at + 0.8 * period * start / len(subjects) - time.monotonic())
                stamps = await self._query(partial(stamps_of, subjects[start : start + CHECKED_TOGETHER]))
                if stamps is None:
                    break
                for subject, stamp in stamps.items():
                    changed = self._stamps.get(subject, _UNKNOWN) != stamp
                    if changed and subject in self._followers[subject.stamps]:
                        self._stamps[subject] = stamp
                        self._wake_those_behind(subject, stamp)

    async def _query(self, job: Callable[[], Result]) -> Result | None:
        """None if it failed. Streams outlast an outage of the database."""

        def run() -> Result:
            try:
                return job()
            finally:
                if connection.errors_occurred:
                    connection.close()

        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, run)
        except Exception as error:
            logger.warning("Streams must wait: %s", error, exc_info=not is_outage(error))
            await asyncio.sleep(RETRY_SECONDS)
            return None


def _read_together(streams: Sequence[Stream], batches: list[Batch]) -> float:
    """Gives its CPU time. Adds to `batches` as it goes: a feed has moved on, even if a later one fails."""
    start = time.thread_time()
    for language, alike in groupby(streams, attrgetter("language")):
        with languages.override(language):
            _read_alike(list(alike), batches)
    return time.thread_time() - start


def _read_alike(streams: Sequence[Stream], batches: list[Batch]) -> None:
    """Only those in one language share answers, which may hold words."""
    shared, feeds = Shared(), [stream.feed for stream in streams]
    logins = stamps_of([stream.login for stream in streams if stream.login])
    try:
        feeds[0].read_ahead(feeds, shared)
    except Exception as error:
        if is_outage(error):
            raise
        # Each now asks for itself, so only the one at fault is closed.
        logger.exception("Streams could not be read together")
    for stream in streams:
        shut_out = stream.login is not None and not logins[stream.login]
        batches.append(Batch(last=True) if shut_out else _read(stream.feed, shared))


def _read(feed: Feed, shared: Shared) -> Batch:
    try:
        return feed.read(shared)
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("A stream was closed because its feed failed")
        return Batch(last=True)
