import logging
import re

from django.apps import AppConfig

from tongist.core.api.throttling import request_limiter

LINK_KEY = re.compile(r"(?<=key=)[\w.-]+|(?<=key%3D)[\w.-]+")


def hide_link_keys(record: logging.LogRecord) -> bool:
    """Access logs quote the query string, and a login link's key is as good as a password."""
    if isinstance(record.args, tuple):
        record.args = tuple(
            LINK_KEY.sub("hidden", arg) if isinstance(arg, str) else arg for arg in record.args
        )
    return True


class AccountsConfig(AppConfig):
    name = "tongist.accounts"

    def ready(self) -> None:
        request_limiter()  # A bad rate stops the start, rather than failing every request.
        for access_log in ("uvicorn.access", "django.server"):
            logging.getLogger(access_log).addFilter(hide_link_keys)
