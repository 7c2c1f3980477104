"""What a table's players offer and tell one another, to agree on its time."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from tournaments.models.base import Identified
from tournaments.models.entry import Entry
from tournaments.models.play import Table

MAX_NOTE_LENGTH = 300


class TimeProposal(Identified):
    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("offer status", "Open")
        AGREED = "agreed", pgettext_lazy("offer status", "Agreed")
        CLOSED = "closed", pgettext_lazy("offer status", "Closed")
        TAKEN_BACK = "taken_back", pgettext_lazy("offer status", "Taken Back")

    table = models.ForeignKey(Table, models.CASCADE, related_name="proposals")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+")
    starts_at = models.DateTimeField()
    at_once = models.BooleanField(default=False, help_text="To start once all accept, by `starts_at`.")
    made_at = models.DateTimeField()
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)

    class Meta:
        ordering = ["starts_at", "made_at", "id"]

    def __str__(self) -> str:
        return f"Proposal of {self.starts_at}"


class TimeAnswer(models.Model):
    """A side's latest word on a proposal. Its author's is there from the start."""

    proposal = models.ForeignKey(TimeProposal, models.CASCADE, related_name="answers", db_index=False)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+")
    accepted = models.BooleanField()
    at = models.DateTimeField()
    count = models.PositiveSmallIntegerField(default=1, help_text="How often the side has answered it.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["proposal", "entry"], name="one_answer_a_side")]

    def __str__(self) -> str:
        return "Accepted" if self.accepted else "Declined"


class TableNote(Identified):
    """Only the table's players and the league's staff read it."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="notes")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField(max_length=MAX_NOTE_LENGTH)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["at", "id"]

    def __str__(self) -> str:
        return self.text
