"""Remembers which forms took effect, and their answers, where every web process sees them.

A form's row is written in the transaction of its first change. So a form that was refused, or whose process
died before the commit, leaves no row, and of two that race only one can commit.
"""

import re
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from tongist.core.db.transactions import write_transaction
from tongist.core.models import RateCounter, Submission

REMEMBERED_FOR = timedelta(minutes=10)
FORGOTTEN_AT_ONCE = 100
WRITE = re.compile(r'\s*(?:INSERT[A-Z ]* INTO|UPDATE|DELETE FROM|WITH) "?(\w+)')
# Counting an attempt is not the form's work.
NOT_WORK = {Submission._meta.db_table, RateCounter._meta.db_table}


class Overtaken(BaseException):
    """Another sending of the form has committed. Not an `Exception`, so that no view takes it for a fault."""


class Attempt:
    """One sending of a form. It is a wrapper for `connection.execute_wrapper`."""

    def __init__(self, key: str, browser: str) -> None:
        self.key, self.browser, self.id = key, browser, secrets.token_hex(16)
        self.has_written = False

    def __call__(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if (write := WRITE.match(sql)) and write[1] not in NOT_WORK and not self._holds_claim():
            self._claim()
        return execute(sql, *arguments)

    def _claim(self) -> None:
        self.has_written = True
        own = {"attempt": self.id, "browser": self.browser, "expires_at": timezone.now() + REMEMBERED_FOR}
        if Submission.objects.get_or_create(key=self.key, defaults=own)[0].attempt != self.id:
            raise Overtaken
        connection.on_commit(self._mark)

    def _mark(self) -> None:
        """Django drops a commit hook as its transaction ends or its savepoint is rolled back."""

    def _holds_claim(self) -> bool:
        return any(hook[1] == self._mark for hook in connection.run_on_commit)

    def finish(self, answer: bytes) -> None:
        """The browser's earlier answers go: "You are entered" must not be said again after a withdrawal."""
        with write_transaction():
            rows = Submission.objects.select_for_update(skip_locked=True).values_list("key", flat=True)
            earlier = rows.filter(browser=self.browser, answer__isnull=False).exclude(answer=b"")
            Submission.objects.filter(key__in=list(earlier)).update(answer=b"")
            Submission.objects.filter(key=self.key).update(answer=answer)
            expired = rows.filter(expires_at__lte=timezone.now())[:FORGOTTEN_AT_ONCE]
            Submission.objects.filter(key__in=list(expired)).delete()


def find(key: str) -> Submission | None:
    return Submission.objects.filter(key=key).first()


def find_recent(key: str) -> Submission | None:
    """One that has expired makes way."""
    found, now = find(key), timezone.now()
    if found and found.expires_at <= now:
        with write_transaction():
            Submission.objects.filter(key=key, expires_at__lte=now).delete()
        return None
    return found
