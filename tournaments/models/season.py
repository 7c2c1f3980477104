"""A league's seasons, each with divisions whose tournaments add up to a table."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy

from tournaments.models.base import Identified, between
from tournaments.models.league import League


class Season(Identified):
    league = models.ForeignKey(League, models.PROTECT, related_name="seasons")
    number = models.PositiveIntegerField(editable=False)
    name = models.CharField(gettext_lazy("name"), max_length=120)
    best_results = models.PositiveSmallIntegerField(
        gettext_lazy("results that count"),
        null=True,
        blank=True,
        validators=between(1, 1000),
        help_text=gettext_lazy("Only each player's best this many tournaments count. If not given, all do."),
    )
    promoted = models.PositiveSmallIntegerField(
        gettext_lazy("go up and down"),
        default=2,
        validators=between(0, 1000),
        help_text=gettext_lazy("How many change places between neighbouring divisions when the season ends."),
    )
    follows = models.OneToOneField(
        "self", models.PROTECT, null=True, blank=True, editable=False, related_name="next_season"
    )
    closed_at = models.DateTimeField(null=True, blank=True, editable=False)
    relegates_unplayed = models.BooleanField(
        default=False,
        editable=False,
        help_text="The first release ended it, and relegated even from a division with no result.",
    )

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["league", "number"], name="one_season_a_number")]

    def __str__(self) -> str:
        return self.name


class Division(Identified):
    season = models.ForeignKey(Season, models.PROTECT, related_name="divisions")
    level = models.PositiveSmallIntegerField(editable=False, help_text="1 is the top division.")
    name = models.CharField(gettext_lazy("name"), max_length=120)

    class Meta:
        verbose_name = gettext_lazy("division")
        ordering = ["level"]
        constraints = [models.UniqueConstraint(fields=["season", "level"], name="one_division_a_level")]

    def __str__(self) -> str:
        return f"{self.season}: {self.name}"


class DivisionMember(models.Model):
    """A player placed in a division. Someone placed in none belongs to the first that they play in."""

    division = models.ForeignKey(Division, models.PROTECT, related_name="members")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="divisions")
    taken_out = models.BooleanField(
        default=False, help_text="Their results stay in the table, but they move and play no more."
    )
    brought = models.JSONField(
        default=list, blank=True, help_text="The ids of other divisions' tournaments that count for them."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["division", "player"], name="one_membership_a_division")
        ]

    def __str__(self) -> str:
        return str(self.player)
