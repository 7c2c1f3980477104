"""Shares a few threads between callers, so that one caller's flood queues behind itself."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager


class ConcurrencyLimit:
    """Lets each caller have `at_once` requests on, or waiting for, a thread. Used on the event loop only."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._semaphores: dict[Hashable, asyncio.Semaphore] = {}
        self.pending: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def slot(self, caller: Hashable) -> AsyncIterator[None]:
        if caller not in self._semaphores:
            self._semaphores[caller] = asyncio.Semaphore(self._at_once)
        self.pending[caller] += 1
        try:
            async with self._semaphores[caller]:
                yield
        finally:
            self.pending[caller] -= 1
            if not self.pending[caller]:
                del self.pending[caller], self._semaphores[caller]
