"""A tournament's settings, and who is in it."""

import uuid

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS


class Tournament(models.Model):
    class Status(models.TextChoices):
        OPEN = "open", "Open for entries"
        RUNNING = "running"
        FINISHED = "finished"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=120)
    organiser = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    # Only the options that were chosen: some defaults follow the size of each table.
    rules = models.JSONField(default=dict, blank=True)
    start_seconds = models.PositiveIntegerField(
        "seconds to sit down",
        default=600,
        validators=[MinValueValidator(1), MaxValueValidator(30 * 24 * 60 * 60)],
        help_text="A player who is not ready this long after a table opens forfeits it. 600 is 10 minutes.",
    )
    created_at = models.DateTimeField("created", default=timezone.now, editable=False)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.name


class Stage(models.Model):
    class Format(models.TextChoices):
        KNOCKOUT = "knockout"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="stages")
    number = models.PositiveSmallIntegerField()
    format = models.CharField(max_length=20, choices=Format, default=Format.KNOCKOUT)
    table_size = models.PositiveSmallIntegerField(
        "seats at a table",
        default=4,
        validators=[MinValueValidator(MIN_PLAYERS), MaxValueValidator(MAX_PLAYERS)],
    )
    advance_per_table = models.PositiveSmallIntegerField(
        "go on from each table",
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="If not given, half of the table.",
    )
    # The ids of its entries, best seed first, fixed when the stage starts.
    field = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="one_stage_a_number")]

    def __str__(self) -> str:
        return f"Stage {self.number}"


class Entry(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="entries")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="entries")
    seed = models.PositiveIntegerField(null=True, blank=True)
    number = models.PositiveIntegerField(help_text="The order of entry.")

    class Meta:
        verbose_name_plural = "entries"
        ordering = [models.F("seed").asc(nulls_last=True), "number"]
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_entry_a_player")]

    def __str__(self) -> str:
        return self.player.username
