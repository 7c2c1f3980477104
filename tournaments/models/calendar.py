from django.conf import settings
from django.db import models

from tournaments.models.names import round_name
from tournaments.models.tournament import Tournament


class CalendarEvent(models.Model):
    """What an account's calendar was last told of a round, so that a change or a cancellation can follow."""

    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="+")
    stage = models.PositiveSmallIntegerField()
    round = models.PositiveSmallIntegerField()
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    all_day = models.BooleanField()
    digest = models.CharField(max_length=64, blank=True, help_text="Of all that it said. Blank if cancelled.")
    sequence = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["account", "tournament", "stage", "round"], name="one_event_a_round"
            )
        ]

    def __str__(self) -> str:
        return f"{self.tournament}, {round_name(self.stage, self.round)}"
