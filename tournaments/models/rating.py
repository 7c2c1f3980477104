"""Ratings, which follow from a league's finished games and can be rebuilt from them."""

from django.conf import settings
from django.db import models

from games.models import Game
from tournaments.models.league import League


class Rating(models.Model):
    league = models.ForeignKey(League, models.PROTECT, related_name="ratings")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="ratings")
    mu = models.FloatField()
    sigma = models.FloatField()
    value = models.FloatField("rating", help_text="The figure that is shown, and that seeds.")
    games = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-value", "player__username_key"]
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_rating_a_league")]

    def __str__(self) -> str:
        return f"{self.player}: {self.value:.0f}"


class RatingChange(models.Model):
    """A rating as it stood after one game, from where a replay can start."""

    rating = models.ForeignKey(Rating, models.CASCADE, related_name="changes")
    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    at = models.DateTimeField(db_index=True)
    mu = models.FloatField()
    sigma = models.FloatField()
    value = models.FloatField()
    games = models.PositiveIntegerField()

    class Meta:
        ordering = ["at", "game_id"]
        constraints = [models.UniqueConstraint(fields=["rating", "game"], name="one_change_a_game")]

    def __str__(self) -> str:
        return f"{self.value:.0f}"
