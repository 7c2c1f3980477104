"""A tournament's settings."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.translation import Phrase
from tongist.core import arrivals
from tournaments.formats.registry import FORMATS, format_of
from tournaments.formats.values import MAX_APART_ROUNDS, MAX_ROUNDS, Scoring
from tournaments.models import cleaning
from tournaments.models.base import Identified, between
from tournaments.models.league import League
from tournaments.models.names import stage_name
from tournaments.models.season import Division
from tournaments.models.settings import Kind, Section, setting

MAX_ENTRIES = 20_000
LONGEST_WAIT_SECONDS = 30 * 24 * 60 * 60


def default_place_points() -> list[str]:
    return list(Scoring().place_points)


def default_tie_breaks() -> list[str]:
    return list(Scoring().tie_breaks)


def format_choices() -> list[tuple[str, str]]:
    """A function, so that a new format needs no migration."""
    return [(name, _(format_.label)) for name, format_ in FORMATS.items()]


class Tournament(Identified):
    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("tournament status", "Open for entries")
        RUNNING = "running", pgettext_lazy("tournament status", "Running")
        PAUSED = "paused", pgettext_lazy("tournament status", "Paused")
        FINISHED = "finished", pgettext_lazy("tournament status", "Finished")
        CANCELLED = "cancelled", pgettext_lazy("tournament status", "Cancelled")

    class Seeding(models.TextChoices):
        TYPED = "typed", gettext_lazy("As typed in, then in order of entry")
        RATING = "rating", gettext_lazy("As typed in, then by rating")
        DRAW = "draw", gettext_lazy("As typed in, then drawn by lot")

    class Scheduling(models.TextChoices):
        FIXED = "fixed", gettext_lazy("Each table opens at its round's time")
        AGREED = "agreed", gettext_lazy("Each table's players agree on a time")

    class DeadlineRule(models.TextChoices):
        WALKOVER = "walkover", gettext_lazy("Whoever tried to arrange it wins over those who did not")
        PLAY = "play", gettext_lazy("It opens then, and whoever does not come forfeits")
        REFEREE = "referee", gettext_lazy("It waits for a referee")

    class AwayPoints(models.TextChoices):
        NOTHING = "nothing", gettext_lazy("Nothing")
        LAST = "last", gettext_lazy("Last place's points")
        AVERAGE = "average", gettext_lazy("Half: a table's average points")

    league = models.ForeignKey(League, models.PROTECT, related_name="tournaments")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)

    name = setting(models.CharField(gettext_lazy("name"), max_length=120))
    division = setting(
        models.ForeignKey(
            Division,
            models.PROTECT,
            null=True,
            blank=True,
            related_name="tournaments",
            verbose_name=gettext_lazy("counts for"),
            help_text=gettext_lazy("The season table that its results go into."),
        ),
        kind=Kind.DIVISION,
        clean=cleaning.division,
    )
    over_the_board = setting(
        models.BooleanField(
            gettext_lazy("played over the board"),
            default=False,
            help_text=gettext_lazy(
                "With real cards: each table's result is typed in, or reported by its players."
            ),
        ),
        fixed_at_start=True,
    )
    self_report = setting(
        models.BooleanField(
            gettext_lazy("players report their results"),
            default=False,
            help_text=gettext_lazy("Over the board. One side enters the scores, and another confirms them."),
        )
    )
    confirm_seconds = setting(
        models.PositiveIntegerField(
            gettext_lazy("time to confirm a report"),
            default=600,
            validators=between(10, LONGEST_WAIT_SECONDS),
            help_text=gettext_lazy("Where players report. After it, a report with no answer is overdue."),
        ),
        Section.TIMES,
        kind=Kind.DURATION,
    )
    unconfirmed_stands = setting(
        models.BooleanField(
            gettext_lazy("an unanswered report stands"),
            default=False,
            help_text=gettext_lazy("Once the time to confirm it has passed. If not, it waits for a referee."),
        )
    )
    draft_rounds = setting(
        models.BooleanField(
            gettext_lazy("hold each round as a draft"),
            default=False,
            help_text=gettext_lazy("You can then swap players before you publish it."),
        )
    )

    capacity = setting(
        models.PositiveIntegerField(
            gettext_lazy("most entries"),
            null=True,
            blank=True,
            validators=between(2, MAX_ENTRIES),
            help_text=gettext_lazy("Later entries join a waiting list."),
        ),
        Section.ENTRIES,
    )
    seeding = setting(
        models.CharField(gettext_lazy("seeds"), max_length=10, choices=Seeding, default=Seeding.TYPED),
        Section.ENTRIES,
        fixed_at_start=True,
    )
    self_entry = setting(
        models.BooleanField(gettext_lazy("players may enter themselves"), default=True), Section.ENTRIES
    )
    check_in = setting(
        models.BooleanField(
            gettext_lazy("check-in needed"),
            default=False,
            help_text=gettext_lazy("Entries that have not checked in by the start are left out."),
        ),
        Section.ENTRIES,
        fixed_at_start=True,
    )
    check_in_until = setting(
        models.DateTimeField(
            gettext_lazy("check-in closes"),
            null=True,
            blank=True,
            help_text=gettext_lazy(
                "Players are shown this time. If not given, check-in is open until you start."
            ),
        ),
        Section.ENTRIES,
        kind=Kind.LOCAL_TIME,
        clean=cleaning.local_time,
        fixed_at_start=True,
    )

    keep_clubs_apart = setting(
        models.BooleanField(
            gettext_lazy("keep club-mates apart"),
            default=False,
            help_text=gettext_lazy("In the first stage, where that is possible."),
        ),
        Section.ENTRIES,
    )
    apart_rounds = setting(
        models.PositiveSmallIntegerField(
            gettext_lazy("rounds to keep apart for"),
            default=2,
            validators=between(1, MAX_APART_ROUNDS),
            help_text=gettext_lazy(
                "For club-mates and the pairs that you name. In a bracket it is the first round."
            ),
        ),
        Section.ENTRIES,
    )

    away_limit = setting(
        models.PositiveSmallIntegerField(
            gettext_lazy("most rounds away"),
            default=2,
            validators=between(0, MAX_ROUNDS),
            help_text=gettext_lazy(
                "That an entry may say it will miss, in a Swiss or a round robin. 0 allows none."
            ),
        ),
        Section.ABSENCES,
    )
    away_points = setting(
        models.CharField(
            gettext_lazy("a round away earns"), max_length=10, choices=AwayPoints, default=AwayPoints.NOTHING
        ),
        Section.ABSENCES,
        fixed_at_start=True,
    )
    no_show_limit = setting(
        models.PositiveSmallIntegerField(
            gettext_lazy("no-shows that withdraw an entry"),
            null=True,
            blank=True,
            validators=between(2, MAX_ROUNDS),
            help_text=gettext_lazy(
                "It is warned before the last. If not given, nobody is withdrawn for not coming."
            ),
        ),
        Section.ABSENCES,
    )

    first_round_at = setting(
        models.DateTimeField(
            gettext_lazy("first round"),
            null=True,
            blank=True,
            help_text=gettext_lazy("If not given, as soon as you start."),
        ),
        Section.TIMES,
        kind=Kind.LOCAL_TIME,
        clean=cleaning.local_time,
    )
    days_between_rounds = setting(
        models.PositiveSmallIntegerField(
            gettext_lazy("days between rounds"),
            null=True,
            blank=True,
            validators=between(1, 365),
            help_text=gettext_lazy(
                "7 for a weekly round. If not given, each round follows the last at once."
            ),
        ),
        Section.TIMES,
    )
    scheduling = setting(
        models.CharField(
            gettext_lazy("times of tables"),
            max_length=10,
            choices=Scheduling,
            default=Scheduling.FIXED,
            help_text=gettext_lazy(
                "Players agree on a time between the start of their round and that of the next. "
                "That needs the days between rounds."
            ),
        ),
        Section.TIMES,
        fixed_at_start=True,
    )
    deadline_rule = setting(
        models.CharField(
            gettext_lazy("a table that is not played in time"),
            max_length=10,
            choices=DeadlineRule,
            default=DeadlineRule.WALKOVER,
            help_text=gettext_lazy("Only where players agree on their times."),
        ),
        Section.TIMES,
        fixed_at_start=True,
    )
    independent_tables = setting(
        models.BooleanField(
            gettext_lazy("tables do not wait for each other"),
            default=True,
            help_text=gettext_lazy(
                "A round robin goes on past a late table, and a bracket's table opens once those "
                "that feed it are done. Swiss rounds and drafts always wait for the whole round before."
            ),
        ),
        Section.TIMES,
        fixed_at_start=True,
    )
    start_seconds = setting(
        models.PositiveIntegerField(
            gettext_lazy("time to sit down"),
            default=600,
            validators=between(1, LONGEST_WAIT_SECONDS),
            help_text=gettext_lazy(
                "Online, a player who is not ready this long after a table opens forfeits it."
            ),
        ),
        Section.TIMES,
        kind=Kind.DURATION,
    )
    round_seconds = setting(
        models.PositiveIntegerField(
            gettext_lazy("length of a round"),
            null=True,
            blank=True,
            validators=between(60, LONGEST_WAIT_SECONDS),
            help_text=gettext_lazy(
                "Over the board. The projector counts it down, and a result is overdue after it."
            ),
        ),
        Section.TIMES,
        kind=Kind.DURATION,
    )

    dispute_window_seconds = setting(
        models.PositiveIntegerField(
            gettext_lazy("time for disputes"),
            null=True,
            blank=True,
            validators=between(1, LONGEST_WAIT_SECONDS),
            help_text=gettext_lazy("Each round opens no sooner than this after the last has ended."),
        ),
        Section.DISPUTES,
        kind=Kind.DURATION,
    )
    dispute_lapse_seconds = setting(
        models.PositiveIntegerField(
            gettext_lazy("disputes lapse after"),
            null=True,
            blank=True,
            validators=between(1, LONGEST_WAIT_SECONDS),
            help_text=gettext_lazy(
                "Unless a referee has answered. If not given, a dispute stays open until it is ruled on."
            ),
        ),
        Section.DISPUTES,
        kind=Kind.DURATION,
    )

    place_points = setting(
        models.JSONField(
            gettext_lazy("points by place"),
            default=default_place_points,
            help_text=gettext_lazy(
                "From first to last, as in 3, 2, 1, 0. They are spread fairly over other table sizes."
            ),
        ),
        Section.STANDINGS,
        kind=Kind.POINTS,
        clean=cleaning.place_points,
        fixed_at_start=True,
    )
    tie_breaks = setting(
        models.JSONField(
            gettext_lazy("tie-breaks, in order"),
            default=default_tie_breaks,
            blank=True,
            help_text=gettext_lazy(
                "Unless you change them, they follow the first stage: a round robin has its own order."
            ),
        ),
        Section.STANDINGS,
        kind=Kind.TIE_BREAKS,
        clean=cleaning.tie_breaks,
        fixed_at_start=True,
    )
    drop_under_half = setting(
        models.BooleanField(
            gettext_lazy("drop the results of anyone who plays less than half"),
            default=False,
            help_text=gettext_lazy(
                "In a round robin. They rank last, and their tables count as if played without them."
            ),
        ),
        Section.STANDINGS,
        fixed_at_start=True,
    )

    # Only the options that were chosen: some defaults follow the size of each table.
    rules = setting(
        models.JSONField(gettext_lazy("rules"), default=dict, blank=True),
        Section.RULES,
        kind=Kind.RULES,
        clean=cleaning.rules,
        fixed_at_start=True,
    )

    cancelling = models.BooleanField(
        default=False, editable=False, db_index=True, help_text="While a big one is cancelled in steps."
    )
    advance_at = models.DateTimeField(
        null=True, editable=False, help_text="When to look again for tables that can be seated ahead."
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
    def times_are_agreed(self) -> bool:
        return self.scheduling == self.Scheduling.AGREED

    @property
    def players_report(self) -> bool:
        return self.over_the_board and self.self_report

    @property
    def check_in_has_closed(self) -> bool:
        """For players. The staff can check someone in until the start."""
        return self.check_in and self.check_in_until is not None and self.check_in_until <= arrivals.moment()

    def overlaps_rounds_in(self, stage: "Stage") -> bool:
        return self.independent_tables and format_of(stage).rounds_overlap

    def seats_ahead_in(self, stage: "Stage") -> bool:
        return self.independent_tables and format_of(stage).is_seated_ahead

    @property
    def under_way(self) -> bool:
        return self.status in (self.Status.RUNNING, self.Status.PAUSED)


class Stage(models.Model):
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="stages")
    number = models.PositiveSmallIntegerField()
    format = setting(models.CharField(gettext_lazy("format"), max_length=20, choices=format_choices))
    table_size = setting(
        models.PositiveSmallIntegerField(
            gettext_lazy("seats at a table"), default=4, validators=between(MIN_PLAYERS, MAX_PLAYERS)
        )
    )
    games_per_table = setting(
        models.PositiveSmallIntegerField(
            gettext_lazy("games at each table"),
            default=1,
            validators=between(1, 24),
            help_text=gettext_lazy("Seats rotate between them."),
        )
    )
    rounds = setting(
        models.PositiveSmallIntegerField(
            gettext_lazy("rounds"),
            null=True,
            blank=True,
            validators=between(1, MAX_ROUNDS),
            help_text=gettext_lazy("If not given, as many as the number of entries calls for."),
        ),
        by_format=True,
    )
    groups = setting(
        models.PositiveSmallIntegerField(
            gettext_lazy("groups"),
            default=1,
            validators=between(1, 1000),
            help_text=gettext_lazy("Each group plays apart."),
        ),
        by_format=True,
    )
    advance = setting(
        models.PositiveIntegerField(
            gettext_lazy("go on to the next stage"),
            null=True,
            blank=True,
            validators=between(2, MAX_ENTRIES),
            help_text=gettext_lazy("From all groups together."),
        )
    )
    advance_per_table = setting(
        models.PositiveSmallIntegerField(
            gettext_lazy("go on from each table"),
            null=True,
            blank=True,
            validators=between(1, MAX_PLAYERS - 1),
            help_text=gettext_lazy("If not given, half of the table."),
        ),
        by_format=True,
    )
    third_place = setting(
        models.BooleanField(gettext_lazy("third-place table"), default=False), by_format=True
    )
    # Each group's entry ids, best seed first, set when the stage opens.
    field = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="one_stage_a_number")]

    def __str__(self) -> str:
        return str(self.name_phrase)

    @property
    def name_phrase(self) -> Phrase:
        return stage_name(self.number, self.format)


class Announcement(Identified):
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="announcements")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    subject = models.CharField(gettext_lazy("subject"), max_length=150)
    text = models.TextField(gettext_lazy("text"), max_length=10_000)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.subject
