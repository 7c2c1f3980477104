"""Finds the webhooks that have work, and sends for them without taking a worker's slot.

A worker has five slots, and a dead receiver would keep one for ten seconds at a time. So the sweep only hands
webhooks to an event loop in its own process, on which any number can wait. All that the loop knows is in the
database too, so nothing is lost with it.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import close_old_connections
from django.db.models import Q
from django.utils import timezone

from tongist.core import priority
from tongist.core.db.faults import is_outage
from tongist.core.db.transactions import write_transaction
from tournaments.models import Delivery, Webhook
from tournaments.services.webhooks import cursors, packing, posting, settling
from tournaments.services.webhooks.answers import Answer, Error

logger = logging.getLogger(__name__)
T = TypeVar("T")

MOST_AT_ONCE = 200  # in a process, since each holds a socket
DATABASE_THREADS = 2
LONGEST_SLEEP_SECONDS = 2.5  # Any longer wait is left to the sweep.
FULL_LOOK_SECONDS = 300

_runs: dict[UUID, Future[None]] = {}
_next_full_look = 0.0


def sweep() -> None:
    for id_ in [id_ for id_, run in _runs.items() if run.done()]:
        del _runs[id_]
    for id_ in due() - _runs.keys():
        if len(_runs) < MOST_AT_ONCE:
            _runs[id_] = asyncio.run_coroutine_threadsafe(_run(id_), _loop())


def due() -> set[UUID]:
    global _next_full_look
    now = timezone.now()
    free = Webhook.objects.exclude(busy_until__gt=now)
    if not free.exists():
        return set()
    ready = free.filter(off_reason="").exclude(retry_at__gt=now)
    idle = ready.filter(busy_until=None, retry_at=None)
    if time.monotonic() >= _next_full_look:
        # For news that is no longer recent, as after a long stop or a restore.
        if behind := cursors.webhooks_behind(idle, None):
            with write_transaction():
                idle.filter(id__in=behind).update(busy_until=now)
        _next_full_look = time.monotonic() + FULL_LOOK_SECONDS
    asked = Delivery.objects.filter(asked=True).values("webhook")
    at_work = ready.exclude(busy_until=None, retry_at=None).values("id")
    found = set(free.filter(Q(id__in=asked) | Q(id__in=at_work)).values_list("id", flat=True))
    stirring = cursors.stirring()
    return found | cursors.webhooks_behind(idle, stirring) if stirring else found


async def send(load: packing.Load) -> list[Answer]:
    if load.is_broken:
        return [Answer(Error.INTERNAL)]
    return await posting.post_in_order(load.webhook, load.messages, load.until)


async def _run(webhook_id: UUID) -> None:
    try:
        while load := await _with_database(packing.take, webhook_id):
            goes_on_at = await _with_database(settling.settle, load, await send(load))
            if (
                not goes_on_at
                or (wait := (goes_on_at - timezone.now()).total_seconds()) > LONGEST_SLEEP_SECONDS
            ):
                return
            await asyncio.sleep(wait + 0.01)
    except Exception as error:
        # The lease runs out, and a sweep starts again. A process that is ending refuses its threads new work.
        if not is_outage(error) and threading.main_thread().is_alive():
            logger.exception("Could not send for webhook %s", webhook_id)


async def _with_database(job: Callable[..., T], *arguments: Any) -> T:
    def work() -> T:
        close_old_connections()
        with priority.giving_way():
            return job(*arguments)

    return await asyncio.wrap_future(_database_threads().submit(work))


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="webhooks", daemon=True).start()
    return loop


@cache
def _database_threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(DATABASE_THREADS, "webhooks")
