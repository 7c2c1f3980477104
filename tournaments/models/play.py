"""The rounds and tables that a tournament has seated, and their results."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.models import Game
from games.translation import Phrase, phrase
from tournaments.formats.table_labels import label_phrase
from tournaments.models.base import Identified, InStage
from tournaments.models.entry import Entry
from tournaments.models.names import round_name
from tournaments.models.tournament import Stage, Tournament


class Round(Identified):
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="seated_rounds")
    number = models.PositiveSmallIntegerField()
    published = models.BooleanField(default=True, help_text="Only staff see a draft.")
    edited = models.BooleanField(default=False, help_text="Changed by hand, so never seated again unasked.")
    swaps = models.JSONField(
        null=True, default=list, blank=True, help_text="A draft's, in order. Null if it is older than this."
    )
    has_gaps = models.BooleanField(default=False, help_text="It lacks tables that are to be seated later.")
    starts_at = models.DateTimeField(null=True, blank=True)
    window_since = models.DateTimeField(null=True, help_text="Outages before this have been given back.")
    window_ends_at = models.DateTimeField(null=True, help_text="Of the time for disputes, while that runs.")

    STAGE = "stage"
    objects = InStage.as_manager()

    class Meta:
        ordering = ["stage__number", "number"]
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="one_round_a_number")]
        indexes = [
            models.Index(
                fields=["window_since"], name="open_window", condition=models.Q(window_since__isnull=False)
            )
        ]

    def __str__(self) -> str:
        return str(self.title_phrase)

    @property
    def title_phrase(self) -> Phrase:
        return phrase("Round {number}", number=self.number)

    @property
    def name(self) -> str:
        """For use in a sentence."""
        return str(self.name_phrase)

    @property
    def name_phrase(self) -> Phrase:
        return round_name(self.stage.number, self.number)

    @property
    def tournament(self) -> Tournament:
        return self.stage.tournament

    @property
    def dropped(self) -> bool:
        """It had been published when its stage was shortened."""
        return self.stage.rounds is not None and self.number > self.stage.rounds


class Table(Identified):
    class Status(models.TextChoices):
        SEATED = "seated", pgettext_lazy("table status", "Not open yet")
        PLAYING = "playing", pgettext_lazy("table status", "Playing")
        FINISHED = "finished", pgettext_lazy("table status", "Finished")
        VOID = "void", pgettext_lazy("table status", "Void")

    class Source(models.TextChoices):
        PLAYED = "played", pgettext_lazy("result source", "Played")
        BYE = "bye", pgettext_lazy("result source", "Bye")
        WALKOVER = "walkover", pgettext_lazy("result source", "Walkover")
        OVER_THE_BOARD = "over_the_board", pgettext_lazy("result source", "Over the board")

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="tables", db_index=False)
    round = models.ForeignKey(Round, models.PROTECT, related_name="tables")
    group = models.PositiveSmallIntegerField(default=1)
    number = models.PositiveIntegerField(help_text="In its group.")
    label = models.CharField(max_length=80, blank=True)
    rematches = models.PositiveSmallIntegerField(
        default=0, help_text="Pairs here who have met in this stage."
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.SEATED)
    source = models.CharField(
        max_length=16, choices=Source, blank=True, help_text="Where its result came from."
    )
    starts_at = models.DateTimeField(null=True, blank=True, help_text="It does not open before this.")
    clock_from = models.DateTimeField(
        null=True, blank=True, help_text="Over the board: when it opened, put later by each pause since."
    )
    paused = models.BooleanField(default=False)
    held = models.BooleanField(default=False, help_text="It was seated from a result that is in dispute.")
    queued = models.BooleanField(default=False, help_text="It waits for a player who is at another table.")
    window_since = models.DateTimeField(null=True, help_text="As a round's, for one seated after its round.")
    window_ends_at = models.DateTimeField(null=True, help_text="Of its own time for disputes.")
    announced = models.BooleanField(default=False, help_text="Its players were told of it as it now is.")

    # Where players agree on their times. Until its time is set, `starts_at` is its round's.
    time_set = models.BooleanField(default=False, help_text="By its players, a referee or its deadline.")
    settled = models.BooleanField(default=False, help_text="Its result is a walkover at its deadline.")
    needs_no_time = models.BooleanField(default=False, help_text="It is a bye, or all are house bots.")
    due_at = models.DateTimeField(null=True, help_text="The last time that its players may agree on.")
    due_since = models.DateTimeField(null=True, help_text="Outages before this have been given back.")
    stopped_at = models.DateTimeField(null=True, help_text="Since when it is paused or held.")
    remind_at = models.DateTimeField(null=True, help_text="When those who have not answered are reminded.")

    STAGE = "round__stage"
    objects = InStage.as_manager()

    class Meta:
        ordering = ["round__stage__number", "round__number", "group", "number"]
        indexes = [
            models.Index(fields=["tournament", "status"], name="table_by_tournament"),
            models.Index(fields=["status"], name="table_by_status"),
            models.Index(
                fields=["remind_at"], name="table_to_remind", condition=models.Q(remind_at__isnull=False)
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["round", "group", "number"],
                condition=~models.Q(status="void"),
                name="one_table_a_number",
            )
        ]

    def __str__(self) -> str:
        return str(self.name_phrase)

    @property
    def name_phrase(self) -> Phrase:
        return self.label_phrase if self.label else phrase("Table {number}", number=self.number)

    @property
    def label_phrase(self) -> Phrase:
        return label_phrase(self.label)

    @property
    def shown_label(self) -> str:
        """`label` is stored and logged, and so is in English."""
        return str(self.label_phrase)

    @property
    def awaits_time(self) -> bool:
        """Its players have yet to agree on one."""
        unset = not (self.time_set or self.needs_no_time)
        return unset and self.due_at is not None and self.status == self.Status.SEATED


class Side(models.Model):
    """An entry at a table and, once the table has finished, how it did."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="sides")
    position = models.PositiveSmallIntegerField()
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="sides")
    # Who sat here for the entry, which a later substitution does not change.
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    partner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    place = models.PositiveSmallIntegerField(null=True)
    score = models.IntegerField(default=0)
    tricks = models.PositiveIntegerField(default=0)
    absent = models.BooleanField(default=False)
    excused = models.BooleanField(default=False)

    STAGE = "table__round__stage"
    objects = InStage.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["table", "position"], name="one_side_a_position")]

    def __str__(self) -> str:
        return str(self.entry)

    @property
    def has_score(self) -> bool:
        """A score that was left out of a typed result is stored as 0."""
        return self.table.source == Table.Source.PLAYED or self.score != 0


class TableGame(models.Model):
    class Cause(models.TextChoices):
        """Why a game was set aside, as everyone who may see it is told."""

        RULING = "ruling", gettext_lazy("A referee ruled that the table plays a new game.")
        CORRECTION = (
            "correction",
            gettext_lazy("An earlier result was corrected, so this table is seated again."),
        )
        TYPED = "typed", gettext_lazy("A referee typed in the table's result instead.")
        ENDED = "ended", gettext_lazy("The organiser ended the tournament before this table had finished.")
        DROPPED = "dropped", gettext_lazy("The organiser dropped this round.")
        RESTORED = (
            "restored",
            gettext_lazy("The server was restored from a backup, so the table plays a new game."),
        )
        RESCHEDULED = "rescheduled", gettext_lazy("The table was moved to another time.")
        PLAYERS = "players", gettext_lazy("Who plays at this table was changed before the deal.")

    table = models.ForeignKey(Table, models.PROTECT, related_name="games")
    game = models.OneToOneField(Game, models.PROTECT, related_name="+")
    entries = models.JSONField(
        help_text="The entry in each seat. With teams, partners take the seats opposite."
    )
    void = models.BooleanField(default=False, help_text="Set aside, so that it counts for nothing.")
    cause = models.CharField(max_length=12, choices=Cause, blank=True, help_text="Why it is void, if known.")
    rated = models.BooleanField(default=False, help_text="The ratings take account of it as it now stands.")

    STAGE = "table__round__stage"
    objects = InStage.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["id"], name="game_to_rate", condition=models.Q(rated=False))]

    def __str__(self) -> str:
        return str(self.game)

    @property
    def why_void(self) -> str:
        """Blank for a game that counts."""
        return (self.get_cause_display() or _("The tournament's staff set it aside.")) if self.void else ""
