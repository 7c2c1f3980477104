"""The Celery application: `celery -A tongist worker` and `celery -A tongist beat`."""

import os
import sys

import click
import django
from celery import Celery
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tongist.settings")

TRANSPORT_ALIASES["embedded"] = "tongist.core.serving.broker:Transport"
app = Celery("tongist")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()  # The "current" application is per thread; this one is for every thread.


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
