"""A tournament's settings."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from tournaments.formats.values import MAX_ROUNDS, Scoring
from tournaments.models.base import Identified, between
from tournaments.models.league import League
from tournaments.models.season import Division

MAX_ENTRIES = 20_000
LONGEST_WAIT_SECONDS = 30 * 24 * 60 * 60


def default_place_points() -> list[str]:
    return list(Scoring().place_points)


def default_tie_breaks() -> list[str]:
    return list(Scoring().tie_breaks)


class Tournament(Identified):
    class Status(models.TextChoices):
        OPEN = "open", "Open for entries"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class Seeding(models.TextChoices):
        TYPED = "typed", "As typed in, then in order of entry"
        RATING = "rating", "As typed in, then by rating"
        DRAW = "draw", "As typed in, then drawn by lot"

    league = models.ForeignKey(League, models.PROTECT, related_name="tournaments")
    division = models.ForeignKey(
        Division,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="tournaments",
        verbose_name="counts for",
        help_text="The season table that its results go into.",
    )
    name = models.CharField(max_length=120)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    # Only the options that were chosen: some defaults follow the size of each table.
    rules = models.JSONField(default=dict, blank=True)

    self_entry = models.BooleanField("players may enter themselves", default=True)
    capacity = models.PositiveIntegerField(
        "most entries",
        null=True,
        blank=True,
        validators=between(2, MAX_ENTRIES),
        help_text="Later entries join a waiting list.",
    )
    check_in = models.BooleanField(
        "check-in needed",
        default=False,
        help_text="Entries that have not checked in by the start are left out.",
    )
    seeding = models.CharField("seeds", max_length=10, choices=Seeding, default=Seeding.TYPED)

    place_points = models.JSONField(default=default_place_points)
    tie_breaks = models.JSONField(default=default_tie_breaks, blank=True)

    over_the_board = models.BooleanField(
        "played over the board", default=False, help_text="With real cards: you type each table's result in."
    )
    draft_rounds = models.BooleanField(
        "hold each round as a draft",
        default=False,
        help_text="You can then swap players before you publish it.",
    )
    start_seconds = models.PositiveIntegerField(
        "time to sit down",
        default=600,
        validators=between(1, LONGEST_WAIT_SECONDS),
        help_text="A player who is not ready this long after a table opens forfeits it.",
    )
    first_round_at = models.DateTimeField(
        null=True, blank=True, help_text="In the league's time zone. If not given, as soon as you start."
    )
    days_between_rounds = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=between(1, 365),
        help_text="7 for a weekly round. If not given, each round follows the last at once.",
    )

    dispute_window_seconds = models.PositiveIntegerField(
        "time for disputes",
        null=True,
        blank=True,
        validators=between(1, LONGEST_WAIT_SECONDS),
        help_text="Each round opens no sooner than this after the last has ended.",
    )
    dispute_lapse_seconds = models.PositiveIntegerField(
        "disputes lapse after",
        null=True,
        blank=True,
        validators=between(1, LONGEST_WAIT_SECONDS),
        help_text="Unless a referee has answered. If not given, a dispute stays open until it is ruled on.",
    )

    closed_early = models.BooleanField(default=False, editable=False)
    draw = models.PositiveIntegerField(
        default=0, editable=False, help_text="Seeds whatever is left to chance."
    )
    created_at = models.DateTimeField("created", default=timezone.now, editable=False)
    ended_at = models.DateTimeField("ended", null=True, blank=True, editable=False)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def teams(self) -> bool:
        return bool(self.rules.get("teams"))

    @property
    def under_way(self) -> bool:
        return self.status in (self.Status.RUNNING, self.Status.PAUSED)


class Stage(models.Model):
    class Format(models.TextChoices):
        SWISS = "swiss"
        ROUND_ROBIN = "round_robin", "Round robin"
        KNOCKOUT = "knockout"
        DOUBLE_ELIMINATION = "double_elimination", "Double elimination"

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="stages")
    number = models.PositiveSmallIntegerField()
    format = models.CharField(max_length=20, choices=Format)
    table_size = models.PositiveSmallIntegerField(
        "seats at a table", default=4, validators=between(MIN_PLAYERS, MAX_PLAYERS)
    )
    games_per_table = models.PositiveSmallIntegerField(
        "games at each table", default=1, validators=between(1, 24), help_text="Seats rotate between them."
    )
    rounds = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=between(1, MAX_ROUNDS),
        help_text="Swiss and round robin. If not given, as many as the number of entries calls for.",
    )
    groups = models.PositiveSmallIntegerField(
        default=1, validators=between(1, 1000), help_text="Swiss and round robin. Each group plays apart."
    )
    advance = models.PositiveIntegerField(
        "go on to the next stage",
        null=True,
        blank=True,
        validators=between(2, MAX_ENTRIES),
        help_text="From all groups together.",
    )
    advance_per_table = models.PositiveSmallIntegerField(
        "go on from each table",
        null=True,
        blank=True,
        validators=between(1, MAX_PLAYERS - 1),
        help_text="Knockout. If not given, half of the table.",
    )
    third_place = models.BooleanField("third-place table", default=False, help_text="Knockout.")
    # Each group's entry ids, best seed first, set when the stage opens.
    field = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="one_stage_a_number")]

    def __str__(self) -> str:
        return f"Stage {self.number}: {self.get_format_display()}"


class Announcement(Identified):
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="announcements")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    subject = models.CharField(max_length=150)
    text = models.TextField(max_length=10_000)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.subject
