"""The Celery application: `celery -A tongist worker` and `celery -A tongist beat`."""

import logging
import os
import sys

import click
import django
from celery import Celery
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from kombu.transport import TRANSPORT_ALIASES

logger = logging.getLogger(__name__)

# Celery lets these override any setting. A shell set up for another project must not redirect this one.
FOREIGN_VARIABLES = (
    "CELERY_BROKER_URL",
    "CELERY_BROKER_READ_URL",
    "CELERY_BROKER_WRITE_URL",
    "CELERY_RESULT_BACKEND",
    "CELERY_CONFIG_MODULE",
    "CELERY_LOADER",
    "CELERY_BEAT_SCHEDULER",
    "CELERY_WORKER_SCHEDULER",
    "CELERY_WORKER_QUEUES",
    "CELERY_WORKER_EXCLUDE_QUEUES",
    "CELERY_WORKER_INCLUDE",
)

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tongist.settings")
_ignored = {name: os.environ.pop(name, "") for name in FOREIGN_VARIABLES}

TRANSPORT_ALIASES["embedded"] = "tongist.core.serving.broker:Transport"
app = Celery("tongist")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()  # The "current" application is per thread; this one is for every thread.


def warn_of_ignored_variables() -> None:
    if names := [name for name, value in _ignored.items() if value not in ("", settings.REDIS_URL)]:
        logger.warning("Ignoring %s: only REDIS_URL says where Tongist's tasks go.", ", ".join(names))


def refuse_bad_settings() -> None:
    """Celery would come upon them later, and bury the setting's name in a traceback."""
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    if settings.EMBEDDED:
        sys.exit(
            "Error: Set REDIS_URL, as for the web processes. "
            "Without it, `tongist serve` runs its own worker and scheduler, and no other can be reached."
        )


if click.get_current_context(silent=True):  # The `celery` command is loading this module.
    refuse_bad_settings()
