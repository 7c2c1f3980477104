"""The Celery application: `celery -A tongist worker` and `celery -A tongist beat`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tongist.settings")

app = Celery("tongist")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()  # The "current" application is per thread; this one is for every thread.
