"""What the players of a table with real cards say of it: their reports, and their score pad."""

from django.conf import settings
from django.db import models
from django.utils.translation import pgettext_lazy

from tongist.core.models import Note
from tournaments.models.base import Identified, InStage
from tournaments.models.entry import Entry
from tournaments.models.play import Table


class Report(Identified):
    """Only a table's latest counts, and only while the same entries sit there with no result."""

    class Status(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("report status", "Waiting")
        CONTESTED = "contested", pgettext_lazy("report status", "Contested")
        CONFIRMED = "confirmed", pgettext_lazy("report status", "Confirmed")
        STOOD = "stood", pgettext_lazy("report status", "Stood")  # with no answer in time
        WITHDRAWN = "withdrawn", pgettext_lazy("report status", "Withdrawn")
        REPLACED = "replaced", pgettext_lazy("report status", "Replaced")

    table = models.ForeignKey(Table, models.CASCADE, related_name="reports")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    entries = models.JSONField(help_text="Who sat at the table, in seat order.")
    games = models.JSONField(help_text="For each game, each side's score.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    objectors = models.JSONField(default=list, help_text="The entries that contested it, or one before it.")
    objection = models.ForeignKey(Note, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField()
    due_at = models.DateTimeField(help_text="For an answer.")
    counted_from = models.DateTimeField(
        null=True, help_text="While it may yet stand unanswered. Outages before this have been given back."
    )

    STAGE = "table__round__stage"
    objects = InStage.as_manager()

    class Meta:
        ordering = ["at", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["table"], condition=~models.Q(status="replaced"), name="one_latest_report"
            )
        ]
        indexes = [
            models.Index(
                fields=["due_at"], name="report_to_stand", condition=models.Q(counted_from__isnull=False)
            )
        ]

    def __str__(self) -> str:
        return f"Report by {self.entry}"


class ScorePad(models.Model):
    """The players' own sums. It decides nothing until it gives a report, and so is not in the log."""

    table = models.OneToOneField(Table, models.CASCADE, related_name="pad")
    entries = models.JSONField(help_text="Who sat at the table, in seat order.")
    absent = models.JSONField(default=list)
    games = models.JSONField(default=list, help_text="For each game, its deals.")
    version = models.PositiveIntegerField(default=0, help_text="Counts its changes.")

    def __str__(self) -> str:
        return f"Score pad of {self.table}"
