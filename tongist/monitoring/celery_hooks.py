"""Makes Celery's processes log as the web processes do, and report that they live."""

import atexit
import logging
import os
from contextlib import ExitStack
from typing import Any

from celery import signals, states
from django.conf import settings
from django.utils import timezone

from tongist.monitoring import reporting
from tongist.monitoring.models import Report

logger = logging.getLogger(__name__)

# To finish, it needs the scheduler, the broker, a free worker and the database.
SWEEP = "games.sweep"


def connect() -> None:
    signals.setup_logging.connect(_keep_our_logging)
    signals.worker_ready.connect(_report_as_worker)
    signals.worker_process_init.connect(_report_as_slot)
    signals.beat_init.connect(_report_as_scheduler)
    signals.task_postrun.connect(_after_task)


def _keep_our_logging(loglevel: int, logfile: str | None, **kwargs: Any) -> None:
    """Celery now leaves the handlers alone, and `--loglevel` only opens up its own lines."""
    logging.getLogger("celery").setLevel(loglevel if loglevel < logging.WARNING else logging.NOTSET)
    if logfile:
        logger.warning("--logfile is ignored: the log goes to standard error.")


def _report_as_worker(**kwargs: Any) -> None:
    if not settings.EMBEDDED:  # There, the worker is a thread of the web process.
        writing = _report_until_exit(Report.Role.WORKER).writing
        # A child that was forked in the middle of a write would inherit locks that nobody releases.
        os.register_at_fork(
            before=writing.acquire, after_in_parent=writing.release, after_in_child=writing.release
        )


def _report_as_slot(**kwargs: Any) -> None:
    reporting.current = reporting.Reporter(Report.Role.SLOT)


def _report_as_scheduler(**kwargs: Any) -> None:
    _report_until_exit(Report.Role.SCHEDULER)


def _report_until_exit(role: Report.Role) -> reporting.Reporter:
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(reporting.reporting(role))


def _after_task(sender: Any, state: str, **kwargs: Any) -> None:
    if reporter := reporting.current:
        if sender.name == SWEEP and state == states.SUCCESS:
            reporter.swept_at = timezone.now()
        if reporter.role == Report.Role.SLOT:
            reporter.report_if_due()
