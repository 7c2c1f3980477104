"""A league, and the people who run it."""

from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy

from games.translation import Phrase, phrase
from tournaments.models.base import Identified


class Role(models.TextChoices):
    """Each role may do all that the ones after it may."""

    OWNER = "owner", gettext_lazy("Owner")
    ORGANISER = "organiser", gettext_lazy("Organiser")
    REFEREE = "referee", gettext_lazy("Referee")
    AUDITOR = "auditor", gettext_lazy("Auditor")

    @property
    def and_above(self) -> list[str]:
        return Role.values[: Role.values.index(self) + 1]

    @property
    def in_a_sentence(self) -> Phrase:
        return {
            Role.OWNER: phrase("owner"),
            Role.ORGANISER: phrase("organiser"),
            Role.REFEREE: phrase("referee"),
            Role.AUDITOR: phrase("auditor"),
        }[self]


class League(Identified):
    name = models.CharField(gettext_lazy("name"), max_length=120)
    time_zone = models.CharField(
        gettext_lazy("time zone"),
        max_length=64,
        default="UTC",
        help_text=gettext_lazy("Rounds are scheduled in this zone."),
    )
    is_public = models.BooleanField(
        gettext_lazy("public"),
        default=True,
        help_text=gettext_lazy("A private league is seen only by its staff and its players."),
    )
    rates_house_bots = models.BooleanField(
        gettext_lazy("house bots count in ratings"),
        default=False,
        help_text=gettext_lazy(
            "If not, games are rated among the other players. A change works all ratings out again."
        ),
    )
    rates_over_the_board = models.BooleanField(
        gettext_lazy("results over the board count in ratings"),
        default=False,
        help_text=gettext_lazy(
            "Each typed or reported table counts as one game. A change works all ratings out again."
        ),
    )
    first_rating_rule_until = models.DateTimeField(
        null=True,
        blank=True,
        editable=False,
        help_text="Games up to here were rated by the first release, and are replayed by its rule.",
    )
    colour = models.CharField(max_length=7, blank=True, db_default="", default="", help_text="As #rrggbb.")
    logo_digest = models.CharField(max_length=16, blank=True, db_default="", default="", editable=False)
    created_at = models.DateTimeField(gettext_lazy("created"), default=timezone.now, editable=False)

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def logo_path(self) -> str:
        """Blank with no logo. A new logo has a new address."""
        return reverse("tournaments:logo", args=[self.id, self.logo_digest]) if self.logo_digest else ""


class LeagueLogo(models.Model):
    """Apart from the league's row, which most pages read."""

    league = models.OneToOneField(League, models.CASCADE, primary_key=True, related_name="+")
    png = models.BinaryField()

    def __str__(self) -> str:
        return f"The logo of {self.league}"


class Staff(Identified):
    league = models.ForeignKey(League, models.PROTECT, related_name="staff")
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="league_roles")
    role = models.CharField(max_length=10, choices=Role)
    looked_at = models.DateTimeField(null=True, editable=False, help_text="For their daily mail, last.")

    class Meta:
        verbose_name_plural = "staff"
        ordering = ["account__username_key"]
        constraints = [models.UniqueConstraint(fields=["league", "account"], name="one_role_a_league")]

    def __str__(self) -> str:
        return f"{self.account}, {self.role}"
