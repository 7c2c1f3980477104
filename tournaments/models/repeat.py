"""A tournament or a season that is copied again and again, on a schedule."""

from datetime import UTC, datetime

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy

from tournaments.formats import schedule
from tournaments.models.base import between
from tournaments.models.league import League
from tournaments.models.season import Season
from tournaments.models.tournament import Tournament

LONGEST_DAYS = 366


class Repeat(models.Model):
    """It stays when it is stopped, so that setting it going again makes no copy twice."""

    league = models.ForeignKey(League, models.PROTECT, related_name="repeats")
    tournament = models.OneToOneField(Tournament, models.PROTECT, null=True, related_name="+")
    season = models.OneToOneField(Season, models.PROTECT, null=True, related_name="+")
    organiser = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    every_days = models.PositiveSmallIntegerField(
        gettext_lazy("days from one to the next"),
        default=7,
        validators=between(1, LONGEST_DAYS),
        help_text=gettext_lazy("7 for weekly."),
    )
    days_ahead = models.PositiveSmallIntegerField(
        gettext_lazy("days ahead to make each"),
        default=7,
        validators=between(1, LONGEST_DAYS),
        help_text=gettext_lazy(
            "So that people can enter. It is never more than the days from one to the next."
        ),
    )
    entries = models.BooleanField(gettext_lazy("copy the entries too"), default=False)
    start = models.BooleanField(
        gettext_lazy("start each by itself"),
        default=False,
        help_text=gettext_lazy("At the time of its first round."),
    )

    # Counted from the first, so that an hour which the clocks skip moves only one of them.
    first_at = models.DateTimeField(default=timezone.now)
    passed = models.PositiveIntegerField(default=0, help_text="Times since the first, made or not.")
    made_until = models.DateTimeField(
        null=True, blank=True, help_text="The time of the last copy that it made."
    )
    due_at = models.DateTimeField(
        null=True, blank=True, db_index=True, help_text="Of the next copy. Null once stopped."
    )
    trouble = models.TextField(blank=True, help_text="Why the last copy could not be made.")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(tournament=None, season__isnull=False)
                | models.Q(season=None, tournament__isnull=False),
                name="repeats_one_thing",
            )
        ]

    def __str__(self) -> str:
        return f"Repeat of {self.source}"

    @property
    def source(self) -> Tournament | Season:
        source = self.tournament or self.season
        assert source is not None
        return source

    @property
    def is_on(self) -> bool:
        return self.due_at is not None

    @property
    def next_at(self) -> datetime:
        """The first round of the next copy."""
        zone = self.league.zone
        wall = schedule.wall_time_of_round(self.first_at, self.every_days, self.passed, zone)
        return wall.replace(tzinfo=zone).astimezone(UTC)


class RepeatCopy(models.Model):
    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True, related_name="+")
    repeat = models.ForeignKey(Repeat, models.CASCADE, related_name="copies")
    to_start = models.BooleanField(help_text="It has not been tried yet. The repeat says whether it will be.")

    class Meta:
        indexes = [models.Index(fields=["repeat"], name="copy_to_start", condition=models.Q(to_start=True))]

    def __str__(self) -> str:
        return str(self.tournament)
