"""The rounds and tables that a tournament has seated, and their results."""

import uuid

from django.db import models

from games.models import Game
from tournaments.models.tournament import Entry, Stage


class Round(models.Model):
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="seated_rounds")
    number = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["stage__number", "number"]
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="one_round_a_number")]

    def __str__(self) -> str:
        return f"Round {self.number}"


class Table(models.Model):
    class Status(models.TextChoices):
        PLAYING = "playing"
        FINISHED = "finished"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    round = models.ForeignKey(Round, models.PROTECT, related_name="tables")
    number = models.PositiveIntegerField()
    label = models.CharField(max_length=40, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PLAYING, db_index=True)

    class Meta:
        ordering = ["round__stage__number", "round__number", "number"]
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="one_table_a_number")]

    def __str__(self) -> str:
        return self.label or f"Table {self.number}"


class Side(models.Model):
    """An entry at a table and, once the table has finished, how it did."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="sides")
    position = models.PositiveSmallIntegerField()
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="sides")
    place = models.PositiveSmallIntegerField(null=True)
    score = models.IntegerField(default=0)
    tricks = models.PositiveIntegerField(default=0)
    absent = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["table", "position"], name="one_side_a_position")]

    def __str__(self) -> str:
        return str(self.entry)


class TableGame(models.Model):
    table = models.ForeignKey(Table, models.PROTECT, related_name="games")
    game = models.OneToOneField(Game, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.game)
