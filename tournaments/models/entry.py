"""Who is in a tournament. An entry is never deleted, since results and the journal refer to it."""

from uuid import UUID

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from tournaments.models.base import Identified, InStage, between
from tournaments.models.tournament import Stage, Tournament


class Entry(Identified):
    """A player or, with `partner`, a team."""

    class Status(models.TextChoices):
        ENTERED = "entered", pgettext_lazy("entry status", "Entered")
        WAITING = "waiting", pgettext_lazy("entry status", "On the waiting list")
        WITHDRAWN = "withdrawn", pgettext_lazy("entry status", "Withdrawn")
        DISQUALIFIED = "disqualified", pgettext_lazy("entry status", "Disqualified")

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="entries")
    name = models.CharField(gettext_lazy("name"), max_length=150)
    # A name is in no line of the log, so this tells those who follow it of a new one.
    renamed_at = models.DateTimeField(null=True, blank=True, editable=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="entries")
    partner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="partner_entries"
    )
    status = models.CharField(max_length=12, choices=Status, default=Status.ENTERED)
    checked_in = models.BooleanField(default=False)
    # Whether someone else put this member in the team.
    player_unasked = models.BooleanField(default=False, editable=False)
    partner_unasked = models.BooleanField(default=False, editable=False)
    # How many private links each member has had before the one that works now.
    player_links = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    partner_links = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    seed = models.PositiveIntegerField(
        gettext_lazy("seed"),
        null=True,
        blank=True,
        validators=between(1, 1_000_000),
        help_text=gettext_lazy("As typed in. 1 is the best."),
    )
    club = models.CharField(
        gettext_lazy("club"),
        max_length=80,
        blank=True,
        help_text=gettext_lazy("Club-mates can be kept apart."),
    )
    # The log holds this in place of the name. Club-mates have the same.
    club_number = models.PositiveIntegerField(null=True, blank=True, editable=False)
    no_shows_warned = models.PositiveSmallIntegerField(
        default=0, editable=False, help_text="Its no-shows when it was told that one more withdraws it."
    )
    number = models.PositiveIntegerField(editable=False, help_text="The order of entry.")
    position = models.PositiveIntegerField(
        null=True, blank=True, editable=False, help_text="Its place in the seeding. Null until it takes part."
    )

    class Meta:
        verbose_name = gettext_lazy("entry")
        verbose_name_plural = "entries"
        ordering = [
            models.F("position").asc(nulls_last=True),
            models.F("seed").asc(nulls_last=True),
            "number",
        ]
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="one_entry_a_number")]
        indexes = [
            models.Index(fields=["tournament", "status", "number"], name="entry_by_status"),
            models.Index(
                fields=["tournament", "renamed_at"],
                name="renamed_entry",
                condition=models.Q(renamed_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def account_ids(self) -> list[UUID]:
        return [self.player_id] if self.partner_id is None else [self.player_id, self.partner_id]

    @property
    def unasked_ids(self) -> list[UUID]:
        flags = (self.player_unasked, self.partner_unasked)
        return [account for account, unasked in zip(self.account_ids, flags, strict=False) if unasked]

    @property
    def is_live(self) -> bool:
        return self.status in (self.Status.ENTERED, self.Status.WAITING)

    @property
    def is_warned(self) -> bool:
        """Whether one more no-show withdraws it."""
        return bool(
            self.no_shows_warned and self.status == self.Status.ENTERED and self.tournament.no_show_limit
        )

    @property
    def is_bot(self) -> bool:
        """Whether a program plays it or, in a team, either seat. Select `player` and `partner` with it."""
        return self.player.is_bot or bool(self.partner and self.partner.is_bot)


class Penalty(Identified):
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="penalties")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="penalties")
    points = models.DecimalField(
        gettext_lazy("points taken off"), max_digits=7, decimal_places=2, validators=between(0, 10_000)
    )
    reason = models.CharField(max_length=500)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    revoked_at = models.DateTimeField(null=True, blank=True, editable=False)

    STAGE = "stage"
    objects = InStage.as_manager()

    class Meta:
        verbose_name_plural = "penalties"
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        points = number_format(self.points.normalize())
        # Translators: a penalty, as in "1.5 off Ada".
        return _("{points} off {entry}").format(points=points, entry=self.entry)
