"""What is asked of the seating: rounds that an entry will miss, and pairs that should not meet early."""

from django.db import models

from games.translation import Phrase, phrase
from tournaments.models.base import Identified
from tournaments.models.entry import Entry
from tournaments.models.names import round_name


class Away(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="away", db_index=False)
    # Numbers, since the round is not seated yet and a stage to come may be replaced.
    stage = models.PositiveSmallIntegerField()
    round = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["stage", "round"]
        constraints = [models.UniqueConstraint(fields=["entry", "stage", "round"], name="away_once_a_round")]

    def __str__(self) -> str:
        """For use in a sentence, as `Round.name` is."""
        return str(self.name_phrase)

    @property
    def name_phrase(self) -> Phrase:
        return round_name(self.stage, self.round)


class ApartPair(Identified):
    """`first` has the lower id."""

    first = models.ForeignKey(Entry, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Entry, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["first__number", "second__number"]
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="apart_once")]

    def __str__(self) -> str:
        return str(self.name_phrase)

    @property
    def name_phrase(self) -> Phrase:
        return phrase("{others} and {last}", others=self.first.name, last=self.second.name)
