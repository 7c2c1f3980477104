import logging

from django.apps import AppConfig
from django.conf import settings


class MonitoringConfig(AppConfig):
    name = "tongist.monitoring"

    def ready(self) -> None:
        from tongist.monitoring import celery_hooks

        celery_hooks.connect()
        if settings.LOG_FORMAT == "json":
            logging.captureWarnings(True)
