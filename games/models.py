"""A game is its events. `Game` and `Seat` hold its secret, its signed head, and a summary for queries."""

import uuid
from collections.abc import Iterable
from datetime import datetime

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.engine.state import Status
from tongist.core.db.append_only import AppendOnlyModel

STATUS_LABELS = {
    Status.WAITING: pgettext_lazy("game", "Waiting"),
    Status.PLAYING: pgettext_lazy("game", "Playing"),
    Status.SCORING: pgettext_lazy("game", "Scoring"),
    Status.PAUSED: pgettext_lazy("game", "Paused"),
    Status.FINISHED: pgettext_lazy("game", "Finished"),
    Status.ABORTED: pgettext_lazy("game", "Aborted"),
}


def seat_mask(seats: Iterable[int]) -> int:
    """A set of seats as a game's row holds it."""
    return sum(1 << seat for seat in seats)


class Game(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    secret = models.CharField(max_length=64, editable=False)
    # What the game is played for, such as a tournament; null for a friendly. See `games.access`.
    host = models.UUIDField(null=True, db_index=True, editable=False)

    # The signed head of the chain. A rebuild never overwrites it, so a cut tail shows.
    seq = models.PositiveIntegerField("events", default=0)
    head_hash = models.CharField(max_length=64)
    head_signature = models.CharField(max_length=128)

    # The summary, which `games.store.summary` derives from the events.
    status = models.CharField(
        gettext_lazy("status"),
        max_length=10,
        choices=[(status.value, STATUS_LABELS[status]) for status in Status],
    )
    round = models.PositiveIntegerField(gettext_lazy("round"), default=0)
    awaited = models.PositiveSmallIntegerField(default=0, help_text="A bit for each seat that must move.")
    due_at = models.DateTimeField(null=True, help_text="When its next score or timeout is due.")
    created_at = models.DateTimeField("created")
    ended_at = models.DateTimeField("ended", null=True)

    # A game whose due work keeps failing waits ever longer, so that it cannot starve the rest.
    failures = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)

    # Kept on this row, which a move has read already, so that finding a house bot's turn costs no query.
    house_seats = models.PositiveSmallIntegerField(default=0, help_text="A bit for each house bot's seat.")
    house_due_at = models.DateTimeField(null=True, help_text="When a house bot should have moved.")

    # Likewise, for a friendly game's place in the workers' line. See `games.store.shares`.
    maker = models.UUIDField(null=True, editable=False)
    unattended = models.BooleanField(default=False, editable=False)

    # Likewise, for players who leave before the deal. See `games.services.held_turns`.
    left_seats = models.PositiveSmallIntegerField(
        db_default=0, default=0, help_text="A bit for each who is away."
    )
    held_seats = models.PositiveSmallIntegerField(
        db_default=0, default=0, help_text="And for each turn that waited."
    )
    patient = models.BooleanField(db_default=False, default=False, help_text="A long wait counts as leaving.")

    reviewed = models.BooleanField(db_default=False, default=False, help_text="The sweep need not review it.")

    class Meta:
        verbose_name = gettext_lazy("game")
        verbose_name_plural = gettext_lazy("games")
        indexes = [
            models.Index(fields=["left_seats"], name="game_left", condition=models.Q(left_seats__gt=0)),
            models.Index(fields=["ended_at"], name="game_ended", condition=models.Q(ended_at__isnull=False)),
            models.Index(
                fields=["ended_at"],
                name="game_unreviewed",
                condition=models.Q(ended_at__isnull=False, reviewed=False),
            ),
            models.Index(fields=["due_at"], name="game_due", condition=models.Q(due_at__isnull=False)),
            models.Index(
                fields=["house_due_at"], name="house_bot_due", condition=models.Q(house_due_at__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return _("Game {id}").format(id=str(self.id)[:8])

    @property
    def deadline(self) -> datetime | None:
        return None if self.status == Status.SCORING else self.due_at

    def awaits(self, seat: int) -> bool:
        return bool(self.awaited >> seat & 1)

    def has_left(self, seat: int) -> bool:
        return bool(self.left_seats >> seat & 1)

    @property
    def owed_a_wait(self) -> int:
        """The seat to move, as a mask, if its player has left and no turn has waited for them yet."""
        return self.left_seats & self.awaited & ~self.held_seats if self.status == Status.PLAYING else 0

    def is_house_seat(self, seat: int) -> bool:
        return bool(self.house_seats >> seat & 1)

    @property
    def player_names(self) -> list[str]:
        """Prefetch `seats__player` when listing games."""
        return [seat.player.username for seat in self.seats.all()]


class Seat(models.Model):
    game = models.ForeignKey(Game, models.PROTECT, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="seats", db_index=False)
    ready = models.BooleanField(default=False)
    score = models.IntegerField(default=0)
    tricks = models.PositiveIntegerField(default=0, help_text="Won in scored rounds.")
    forfeit = models.CharField(max_length=12, blank=True, help_text="Why the seat was forfeited, if it was.")
    place = models.PositiveSmallIntegerField(null=True)
    ended_at = models.DateTimeField(
        null=True, help_text="The game's, so that a player's games are found by one index."
    )

    class Meta:
        ordering = ["number"]
        indexes = [models.Index(fields=["player", "ended_at", "game"], name="seats_of_player")]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_player_a_seat")]

    def __str__(self) -> str:
        return f"Seat {self.number + 1}"

    @property
    def absent(self) -> bool:
        """Whether the seat was given up without its player ever sitting down."""
        return bool(self.forfeit) and not self.ready


class Event(AppendOnlyModel):
    game = models.ForeignKey(Game, models.PROTECT, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    # The canonical text, exactly as hashed. A JSON column would reorder its keys.
    text = models.TextField()
    hash = models.CharField(max_length=64)

    # A move sent with an idempotency key keeps it on its last event, so the two cannot part.
    request_key = models.CharField(max_length=32, blank=True)
    request_digest = models.CharField(max_length=32, blank=True)
    receipt_signature = models.CharField(max_length=128, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "seq"], name="one_event_a_seq"),
            models.UniqueConstraint(
                fields=["game", "request_key"], condition=~models.Q(request_key=""), name="one_move_a_key"
            ),
        ]

    def __str__(self) -> str:
        return f"Event {self.seq}"


class DealReview(models.Model):
    """What `games.analysis` found in one deal, as JSON."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="deal_reviews", db_index=False)
    deal = models.PositiveIntegerField()
    review = models.TextField()
    evidence = models.TextField(help_text="For the staff alone.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "deal"], name="one_review_a_deal")]

    def __str__(self) -> str:
        return f"Review of deal {self.deal}"


class Review(models.Model):
    """Written with the last of a game's deal reviews."""

    game = models.OneToOneField(Game, models.PROTECT, primary_key=True, related_name="review")
    seats = models.JSONField(help_text="Each seat's totals.")

    def __str__(self) -> str:
        return f"Review of game {str(self.game_id)[:8]}"
