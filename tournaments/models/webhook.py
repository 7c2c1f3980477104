"""Where a league's news is sent, how far it has got, and what was sent lately."""

from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy

from tournaments.models.base import Identified
from tournaments.models.league import League
from tournaments.models.tournament import Announcement, Tournament


class Webhook(Identified):
    """Its `url` and `secret` are credentials. Show `host`."""

    class Style(models.TextChoices):
        JSON = "json", "JSON"
        DISCORD = "discord", "Discord"
        SLACK = "slack", "Slack"

    class Off(models.TextChoices):
        OWNER = "owner", gettext_lazy("An owner switched it off.")
        FAILING = "failing", gettext_lazy("Nothing could be delivered for days.")
        GONE = "gone", gettext_lazy("The receiver says that its address no longer exists.")

    league = models.ForeignKey(League, models.PROTECT, related_name="webhooks")
    name = models.CharField(max_length=80, blank=True)
    style = models.CharField(max_length=10, choices=Style, default=Style.JSON)
    url = models.TextField()
    secret = models.CharField(max_length=64)
    kinds = models.JSONField(default=list, blank=True)  # With none, it gets every kind.
    language = models.CharField(max_length=16)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    off_reason = models.CharField(max_length=10, choices=Off, blank=True)

    # Nothing is sent before this, and it is looked at then: a worker's lease, or the receiver's rate limit.
    busy_until = models.DateTimeField(null=True, blank=True)
    # Counts its changes, so that of two workers who have read the same row only one goes on.
    turn = models.PositiveBigIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)  # in a row
    failing_since = models.DateTimeField(null=True, blank=True)
    retry_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.name or f"{self.get_style_display()} ({self.host})"

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def active(self) -> bool:
        return not self.off_reason

    @property
    def is_chat(self) -> bool:
        return self.style != self.Style.JSON

    def wants(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds


class WebhookCursor(models.Model):
    """How far a webhook has got in one tournament. With no row, it is before the first line."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="cursors", db_index=False)
    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="+")
    seq = models.PositiveIntegerField(default=0)
    standings_due = models.BooleanField(default=False)  # as of `seq`, whose own message has gone
    # By id, since their times are out of order once a clock is set back. Queries compare the count.
    announcements = models.JSONField(default=list)
    announced = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["webhook", "tournament"], name="one_cursor_a_log")]

    def __str__(self) -> str:
        return f"After line {self.seq}"


class Delivery(Identified):
    """Its id is the `webhook-id`. It says what to send and holds no words, so erasure need not visit it."""

    class Status(models.TextChoices):
        WAITING = "waiting", gettext_lazy("Waiting")
        DELIVERED = "delivered", gettext_lazy("Delivered")
        FAILED = "failed", gettext_lazy("Failed")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    kind = models.CharField(max_length=40)
    tournament = models.ForeignKey(Tournament, models.PROTECT, null=True, related_name="+", db_index=False)
    seq = models.PositiveIntegerField(null=True)
    last_seq = models.PositiveIntegerField(null=True)  # A chat message may tell of several lines.
    announcement = models.ForeignKey(
        Announcement, models.PROTECT, null=True, related_name="+", db_index=False
    )

    asked = models.BooleanField(default=False)  # An owner waits for it: a test, or one to send again.
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    at = models.DateTimeField(default=timezone.now)
    http_status = models.PositiveSmallIntegerField(null=True)
    error = models.CharField(max_length=20, blank=True)  # A code: a library's words may quote the address.

    class Meta:
        verbose_name_plural = "deliveries"
        ordering = ["-at", "-seq", "id"]
        indexes = [models.Index(fields=["webhook"], name="asked_delivery", condition=models.Q(asked=True))]

    def __str__(self) -> str:
        return self.kind
