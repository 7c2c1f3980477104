"""What Celery's own processes wait for before they start, and how workers keep their connections."""

import logging
import sys
import time
from collections.abc import Callable
from typing import Any

import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import DatabaseError, close_old_connections, connection

from tongist.celery import warn_of_ignored_variables
from tongist.core import redis_access
from tongist.core.db.preparation import require_admission, require_migrated
from tongist.core.keys.shared_keys import agree_on_keys

logger = logging.getLogger(__name__)


def before_working(**_: object) -> None:
    """A worker may be started before the database is up or migrated."""
    _wait_for("worker", require_admission, require_migrated, agree_on_keys)


def before_scheduling(**_: object) -> None:
    _wait_for("scheduler", require_admission)


def drop_broken_connections(sender: Any, **_: object) -> None:
    """Before a task, as Django does before a request. An eager one runs in its caller's transaction."""
    if not sender.request.is_eager:
        close_old_connections()


def _wait_for(process: str, *database_checks: Callable[[], None]) -> None:
    warn_of_ignored_variables()
    told = None
    while True:
        try:
            # Both each time, so that the absence of one does not hide a refusal by the other.
            complaints = [*_ask_database(*database_checks), *_ask_redis()]
        except ImproperlyConfigured as error:
            sys.exit(f"Error: {error}")  # Celery would log any other exception, and carry on.
        if not complaints:
            return
        if complaints != told:
            told = complaints
            for complaint in complaints:
                logger.warning("The %s waits for %s", process, complaint)
        time.sleep(1)


def _ask_database(*checks: Callable[[], None]) -> list[str]:
    try:
        for check in checks:
            check()
    except (CommandError, DatabaseError) as error:
        return [f"the database. {error}"]
    finally:
        connection.close()  # A worker is about to fork.
    return []


def _ask_redis() -> list[str]:
    try:
        redis_access.check(settings.REDIS_URL)
    except redis.RedisError as error:
        return [f"Redis. {error}"]
    return []
