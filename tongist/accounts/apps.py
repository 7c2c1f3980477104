import logging
import re

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save
from django.utils.translation import gettext_lazy

from tongist.core.api.throttling import request_limiter

LINK_KEY = re.compile(r"(?<=key=)[\w.-]+|(?<=key%3D)[\w.-]+|(?<=[?&]code=)[^&\s]+|(?<=[?&]state=)[^&\s]+")


def hide_link_keys(record: logging.LogRecord) -> bool:
    """Access logs quote the query string, and a link's key or a provider's code is as good as a password."""
    if isinstance(record.args, tuple):
        record.args = tuple(
            LINK_KEY.sub("hidden", arg) if isinstance(arg, str) else arg for arg in record.args
        )
    return True


class AccountsConfig(AppConfig):
    name = "tongist.accounts"
    verbose_name = gettext_lazy("Accounts")

    def ready(self) -> None:
        from django.contrib.auth.signals import user_logged_in

        from tongist.accounts.services import export, language, logins, notices, outbox
        from tongist.accounts.web import login_guard
        from tongist.core.db import waits

        export.register(*export.SECTIONS)
        notices.register(outbox.MailTransport())
        # Signals, because Django's own views and the admin also end sessions and shut accounts out.
        post_save.connect(logins.on_account_saved, "accounts.User")
        post_delete.connect(logins.on_token_deleted, "accounts.Token")
        post_delete.connect(logins.on_session_deleted, "sessions.Session")
        user_logged_in.connect(language.note_browsers_language)
        user_logged_in.connect(login_guard.note_log_in)
        waits.register(self.get_model("Mail"), "due_at")
        request_limiter()  # A bad rate stops the start, rather than failing every request.
        for access_log in ("uvicorn.access", "django.server"):
            logging.getLogger(access_log).addFilter(hide_link_keys)
