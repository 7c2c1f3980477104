"""Limits that are counted in the database, and so hold across processes and restarts."""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.crypto import salted_hmac

from tongist.core.db.transactions import write_transaction
from tongist.core.models import RateCounter

FORGOTTEN_AT_ONCE = 100


class RateLimit(NamedTuple):
    """Each caller has `most` uses in a window that opens with their first."""

    name: str
    most: int
    window: timedelta

    def wait(self, caller: str) -> float:
        """The seconds until the caller has a use again, or 0. It only reads, so a flood holds up no move."""
        now = timezone.now()
        spent = RateCounter.objects.filter(
            key=self._key(caller), used__gte=self.most, expires_at__gt=now
        ).first()
        return (spent.expires_at - now).total_seconds() if spent else 0

    def take(self, caller: str) -> float:
        """Counts a use and returns 0 if there was one left, and otherwise the seconds to wait."""
        if wait := self.wait(caller):
            return wait
        with write_transaction():
            now = timezone.now()
            rows = RateCounter.objects.select_for_update()
            counter, _ = rows.get_or_create(key=self._key(caller), defaults={"expires_at": now})
            if counter.expires_at <= now:
                counter.used, counter.expires_at = 0, now + self.window
            if counter.used >= self.most:
                return (counter.expires_at - now).total_seconds()
            counter.used += 1
            counter.save()
            expired = RateCounter.objects.filter(expires_at__lte=now).select_for_update(skip_locked=True)
            RateCounter.objects.filter(key__in=[row.key for row in expired[:FORGOTTEN_AT_ONCE]]).delete()
        return 0

    def _key(self, caller: str) -> str:
        return salted_hmac(self.name, caller.encode(errors="replace"), algorithm="sha256").hexdigest()
