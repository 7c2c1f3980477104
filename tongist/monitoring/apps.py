import logging

from django.apps import AppConfig
from django.conf import settings


class MonitoringConfig(AppConfig):
    name = "tongist.monitoring"

    def ready(self) -> None:
        from tongist.core.db import waits
        from tongist.monitoring import celery_hooks
        from tongist.monitoring.models import Report

        for field in ("started_at", "seen_at", "swept_at"):
            waits.register(Report, field)
        celery_hooks.connect()
        if settings.LOG_FORMAT == "json":
            logging.captureWarnings(True)
