"""What was done in a league: who, when, what and why."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from tongist.core.db.append_only import AppendOnlyModel
from tongist.core.models import Note
from tournaments.models.league import League
from tournaments.models.tournament import Tournament


class JournalEntry(AppendOnlyModel):
    """It holds ids and never a person's name or words, so that an account can be erased."""

    league = models.ForeignKey(League, models.PROTECT, related_name="journal")
    tournament = models.ForeignKey(Tournament, models.PROTECT, null=True, related_name="journal")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    action = models.CharField(max_length=40)
    template = models.TextField(help_text="What was done, with {} where each subject goes.")
    subjects = models.JSONField(
        default=list, help_text='Pairs of a kind, "account", "entry" or "text", and a value.'
    )
    reason = models.ForeignKey(Note, models.PROTECT, null=True, related_name="+")

    class Meta:
        verbose_name_plural = "journal"
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.action
