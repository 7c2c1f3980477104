"""An audit that someone asked for in the admin."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from tournaments.models.base import Identified
from tournaments.models.league import League


class AuditRun(Identified):
    league = models.ForeignKey(
        League, models.PROTECT, null=True, related_name="+", help_text="Null for the whole database."
    )
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    heard_at = models.DateTimeField(default=timezone.now, help_text="When its worker last reported.")
    finished_at = models.DateTimeField(null=True, db_index=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    faults = models.PositiveIntegerField(default=0)
    findings = models.JSONField(default=list, help_text="The first of the faults, in words.")

    class Meta:
        ordering = ["-asked_at"]

    def __str__(self) -> str:
        return f"Audit asked for by {self.asked_by}"
