"""The settings of logs and metrics. It is loaded with the settings, so it imports no models."""

import logging
import re
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from tongist.core import environment

FORMATTERS = {
    "text": "tongist.monitoring.logs.TextFormatter",
    "json": "tongist.monitoring.logs.JSONFormatter",
}
LEVELS = ("debug", "info", "warning", "error", "critical")
OWN_LOGGERS = ("tongist", "games", "tournaments")


def log_format() -> str:
    return _choice("TONGIST_LOG_FORMAT", tuple(FORMATTERS), default="text")


def metrics_token() -> str:
    token = environment.text("TONGIST_METRICS_TOKEN")
    if not re.fullmatch(r"|[!-~]{16,}", token):
        raise ImproperlyConfigured(
            "TONGIST_METRICS_TOKEN takes 16 or more ASCII letters, digits and signs, and no spaces."
        )
    return token


def logging_config(format_: str) -> dict[str, Any]:
    # Text is read in a terminal, where a line for each request would bury the links that `serve` prints.
    name = _choice("TONGIST_LOG_LEVEL", LEVELS, default="info" if format_ == "json" else "warning")
    level = logging.getLevelNamesMapping()[name.upper()]
    # Below warnings, libraries quote addresses and queries, and tell of each sweep.
    libraries = max(level, logging.WARNING)
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"chosen": {"()": FORMATTERS[format_]}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "chosen"}},
        "root": {"handlers": ["stderr"], "level": libraries},
        "loggers": {
            **{own: {"level": level} for own in OWN_LOGGERS if level < libraries},
            "django": {"handlers": [], "level": libraries},
            # A refused move is ordinary play, and the path of a refused link may hold a secret.
            "django.request": {"level": max(level, logging.ERROR)},
        },
    }


def _choice(name: str, choices: tuple[str, ...], *, default: str) -> str:
    value = environment.text(name, default)
    if value.lower() not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value.lower()
