"""A player's dispute over a game or a result, the talk about it, and referees' rulings."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.models import Game
from tongist.core.db.append_only import AppendOnlyModel
from tongist.core.models import Note
from tournaments.models.base import Identified, InStage
from tournaments.models.play import Table


class Dispute(Identified):
    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("dispute status", "Open")
        RULED = "ruled", pgettext_lazy("dispute status", "Ruled")
        LAPSED = "lapsed", pgettext_lazy("dispute status", "Lapsed")
        # By a correction at its table, or a ruling that answered another dispute.
        SETTLED = "settled", pgettext_lazy("dispute status", "Settled")

    table = models.ForeignKey(Table, models.PROTECT, related_name="disputes")
    game = models.ForeignKey(
        Game, models.PROTECT, null=True, related_name="+", help_text="Null for a typed or reported result."
    )
    round = models.PositiveIntegerField(help_text="The game's round; 0 before the first deal.")
    seq = models.PositiveIntegerField("event", help_text="Where the replay opens.")
    opened_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    reason = models.ForeignKey(Note, models.PROTECT, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    referee = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="named_disputes",
        help_text="Named to rule on this dispute alone.",
    )
    opened_at = models.DateTimeField("opened", default=timezone.now)
    lapses_at = models.DateTimeField(null=True, help_text="Unless a referee has answered by then.")
    lapse_since = models.DateTimeField(null=True, help_text="Outages before this have been given back.")
    closed_at = models.DateTimeField(null=True)

    STAGE = "table__round__stage"
    objects = InStage.as_manager()

    comments_left_out = 0  # Not stored: a list may hold only the latest.

    class Meta:
        verbose_name = gettext_lazy("dispute")
        ordering = ["opened_at", "id"]

    def __str__(self) -> str:
        return _("Dispute by {name}").format(name=self.opened_by.name)

    @property
    def player_names(self) -> list[str]:
        """Usernames, in seat order."""
        if self.game:
            return self.game.player_names
        sides = self.table.sides.all()
        return [
            one.username
            for one in (*(side.player for side in sides), *(side.partner for side in sides))
            if one
        ]


class Comment(Identified, AppendOnlyModel):
    dispute = models.ForeignKey(Dispute, models.PROTECT, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    note = models.ForeignKey(Note, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["at", "id"]

    def __str__(self) -> str:
        return f"Comment by {self.author}"


class Ruling(Identified, AppendOnlyModel):
    """Ties a ruling's event to the words of its reason, and to the dispute that it answers, if any."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="+")
    seq = models.PositiveIntegerField()
    kind = models.CharField(max_length=20)
    dispute = models.ForeignKey(Dispute, models.PROTECT, null=True, related_name="rulings")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    reason = models.ForeignKey(Note, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["at", "seq"]
        constraints = [models.UniqueConstraint(fields=["game", "seq"], name="one_ruling_an_event")]

    def __str__(self) -> str:
        return f"Ruling by {self.author}"
