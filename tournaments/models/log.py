"""A tournament's log. Its other rows are what the log folds to, and its drafts."""

from django.db import models

from tongist.core.db.append_only import AppendOnlyModel
from tournaments.models.tournament import Tournament


class LogLine(AppendOnlyModel):
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="log", db_index=False)
    seq = models.PositiveIntegerField()
    type = models.CharField(max_length=40)
    # The canonical text, exactly as hashed. A JSON column would reorder its keys.
    text = models.TextField()
    hash = models.CharField(max_length=64)

    class Meta:
        ordering = ["seq"]
        constraints = [models.UniqueConstraint(fields=["tournament", "seq"], name="one_line_a_seq")]

    def __str__(self) -> str:
        return f"Line {self.seq}"


class LogHead(models.Model):
    """The signed end of a log, so that a cut tail shows. No stale save of the tournament touches it."""

    tournament = models.OneToOneField(Tournament, models.PROTECT, primary_key=True, related_name="head")
    seq = models.PositiveIntegerField(default=0)
    at = models.DateTimeField(null=True)
    hash = models.CharField(max_length=64)
    signature = models.CharField(max_length=128, blank=True, help_text="Blank after a migration's line.")

    def __str__(self) -> str:
        return f"Line {self.seq}"
