"""Checks a file that anybody may send, at a cost that cannot hold up a move."""

import json
import logging
import subprocess
import sys
import threading
from datetime import timedelta

import msgspec
from django.conf import settings
from django.utils.formats import get_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, to_locale

from tongist.core import languages
from tongist.core.keys import signing
from tongist.core.limits.rate_limits import RateLimit
from tongist.core.problems import Problem, TooSoon
from tournaments.audit import checker
from tournaments.audit.verdict import Verdict

logger = logging.getLogger(__name__)

CHECKS = RateLimit("checks of a file", 30, timedelta(minutes=10))
MOST_SECONDS = 30
TOO_MUCH_WORK = gettext_lazy(
    "This file takes more work than this page may give it, so there is no verdict. Try a proof with "
    "only your own games, or check it without this server."
)

# A check keeps one of the few threads that answer requests waiting, and so there is one at a time.
_turn = threading.Lock()


def check(caller: str, file: bytes, receipts: list[bytes]) -> Verdict:
    """In a process of its own, which shares no interpreter with the moves and can be stopped."""
    if not _turn.acquire(blocking=False):
        raise TooSoon(_("The server is checking somebody else's file."), 5)
    try:
        if wait := CHECKS.take(caller):
            raise TooSoon(_("You have checked many files."), wait)
        answer = subprocess.run(
            [sys.executable, "-P", "-m", checker.__name__],
            input=msgspec.msgpack.encode(
                checker.Question(file, receipts, signing.public_keys(), _language())
            ),
            capture_output=True,
            timeout=MOST_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise Problem(413, "too_much_work", TOO_MUCH_WORK) from None
    except subprocess.CalledProcessError as failure:
        logger.warning("The check of a file gave up: %s", failure.stderr[-1000:].decode(errors="replace"))
        raise Problem(413, "too_much_work", TOO_MUCH_WORK) from None
    finally:
        _turn.release()
    return Verdict(*json.loads(answer.stdout))


def _language() -> checker.Language:
    separators = get_format("THOUSAND_SEPARATOR") + get_format("DECIMAL_SEPARATOR")
    return checker.Language(to_locale(languages.current()), list(map(str, settings.LOCALE_PATHS)), separators)
