"""Celery's scheduler, made to go on when the wall clock is set back."""

from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    """Unlike the default one, it keeps no file in the working directory."""

    max_interval = 1  # The clock may step in the middle of a tick, which would then ask for a long sleep.

    def tick(self, *args: Any, **kwargs: Any) -> float:
        for entry in self.schedule.values():
            if entry.last_run_at and entry.last_run_at > (now := entry.default_now()):
                entry.last_run_at = now
                self._heap = None  # Celery plans anew.
        return super().tick(*args, **kwargs)
