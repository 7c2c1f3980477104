import hashlib
import uuid
from collections.abc import Collection, Iterable
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from tongist.accounts import names
from tongist.core import languages, zones
from tongist.core.streams.feeds import Subject

# The kinds of mail that can be turned off, each with the field of an account that does it.
MAIL_SWITCHES = {
    "table": "mail_tables",
    "reminder": "mail_reminders",
    "turn": "mail_turns",
    "announcement": "mail_announcements",
    "attention": "mail_attention",
}


def digest_of(secret: str) -> str:
    """Tokens and links hold 256 random bits, so a fast hash with no salt is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class UserManager(BaseUserManager["User"]):
    def named(self, *typed: str) -> models.QuerySet["User"]:
        """The accounts with these names, however they were typed."""
        keys = {names.username_key(name) for name in typed}
        # A NUL or a lone surrogate names nobody, and the database would fail on it.
        return self.filter(username_key__in=[key for key in keys if key.isprintable()])

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> "User":
        """For Django's `createsuperuser`."""
        user = self.model(username=username, is_organiser=True, is_superuser=True, **fields)
        user.confirmed_email = user.email
        user.set_password(password)
        user.save()
        return user


class User(AbstractBaseUser):
    """An account. It has no groups or model permissions: each admin page decides from its role."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    username = models.CharField(
        gettext_lazy("username"),
        max_length=names.MAX_USERNAME_LENGTH,
        unique=True,
        validators=[names.validate_username],
        help_text=gettext_lazy("In any script, with no spaces. Case does not matter."),
    )
    username_key = models.TextField(unique=True, editable=False)
    display_name = models.CharField(gettext_lazy("display name"), max_length=150, blank=True)
    email = models.EmailField(gettext_lazy("e-mail address"), blank=True)
    confirmed_email = models.EmailField(
        gettext_lazy("confirmed address"),
        blank=True,
        editable=False,
        help_text=gettext_lazy("Password resets go here."),
    )
    password_changed_at = models.DateTimeField(null=True, editable=False)
    is_active = models.BooleanField(
        gettext_lazy("active"),
        default=True,
        help_text=gettext_lazy("Turn this off to shut the account out. Its games stay."),
    )
    is_organiser = models.BooleanField(
        gettext_lazy("organiser"),
        default=False,
        help_text=gettext_lazy("May found leagues and enter the admin."),
    )
    is_superuser = models.BooleanField(
        gettext_lazy("superuser"),
        default=False,
        help_text=gettext_lazy("May also manage every account and make login links."),
    )
    is_league_staff = models.BooleanField(
        default=False,
        editable=False,
        help_text="Has a role in some league, and so may enter the admin.",
    )
    is_bot = models.BooleanField(
        gettext_lazy("bot"), default=False, help_text=gettext_lazy("A program plays this account.")
    )
    is_house_bot = models.BooleanField(
        gettext_lazy("house bot"),
        default=False,
        editable=False,
        help_text=gettext_lazy("The server plays it, and nobody can log in."),
    )
    # A house bot's, unless it plays at the usual level.
    strategy = models.CharField(max_length=20, blank=True, default="", db_default="", editable=False)
    mail_tables = models.BooleanField(gettext_lazy("your table in each round"), default=True)
    mail_reminders = models.BooleanField(gettext_lazy("reminders before a game starts"), default=True)
    mail_turns = models.BooleanField(gettext_lazy("your turn in a slow game"), default=True)
    mail_announcements = models.BooleanField(gettext_lazy("organisers' announcements"), default=True)
    mail_attention = models.BooleanField(
        gettext_lazy("what needs you as staff, once a day"), default=True, db_default=True
    )
    time_zone = models.CharField(max_length=64, blank=True, default="", db_default="")
    language = models.CharField(max_length=16, blank=True, default="", db_default="")
    browser_language = models.CharField(max_length=16, blank=True, default="", db_default="", editable=False)
    calendar_replaced_at = models.DateTimeField(null=True, editable=False)
    date_joined = models.DateTimeField(default=timezone.now, editable=False)
    erased_at = models.DateTimeField(gettext_lazy("erased"), null=True, editable=False)

    # Not stored: set when a request came by a private link, which is no log-in. A stream ends with it.
    private_link: Subject | None = None

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        verbose_name = gettext_lazy("account")
        verbose_name_plural = gettext_lazy("accounts")
        ordering = ["username_key"]
        indexes = [
            models.Index(fields=["erased_at"], name="erased", condition=models.Q(erased_at__isnull=False))
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(erased_at=None) | models.Q(is_active=False, display_name="", email=""),
                name="erased_for_good",
            )
        ]

    def save(self, **options: Any) -> None:
        self.username = names.clean_username(self.username)
        self.username_key = names.username_key(self.username)
        super().save(**options)

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        self.username = names.clean_username(self.username)
        super().clean_fields(exclude)

    def clean(self) -> None:
        namesake = User.objects.named(self.username).exclude(pk=self.pk).first()
        if namesake:
            raise ValidationError(
                {"username": _("The name {username} is taken.").format(username=namesake.username)}
            )

    @property
    def name(self) -> str:
        """What every page calls this person. The username is for logging in, typing and programs."""
        return self.display_name or self.username

    @property
    def zone(self) -> ZoneInfo | None:
        """With none, pages follow the browser, and mail the league."""
        return zones.named(self.time_zone) if self.time_zone else None

    @property
    def mail_language(self) -> str:
        """Its own or, with none, that of the browser in which it last logged in."""
        return languages.named(self.language) or languages.named(self.browser_language) or languages.ENGLISH

    @property
    def is_staff(self) -> bool:
        return self.is_organiser or self.is_superuser or self.is_league_staff

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()

    @property
    def identity(self) -> "Identity | None":
        """Its link to today's provider. With no provider, this costs no query."""
        return self.identities.filter(issuer=settings.OIDC["issuer"]).first() if settings.OIDC else None

    @property
    def address_is_pending(self) -> bool:
        return self.email.lower() != self.confirmed_email.lower()

    def takes_mail(self, kind: str, address: str = "") -> bool:
        wanted = kind not in MAIL_SWITCHES or getattr(self, MAIL_SWITCHES[kind])
        return bool(wanted and (address or self.email) and self.is_active and not self.is_bot)

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_active and self.is_superuser

    def has_perms(self, perms: Iterable[str], obj: object = None) -> bool:
        return all(self.has_perm(perm, obj) for perm in perms)

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_staff


class Token(models.Model):
    """A bearer token for the API. Its text is shown once and never stored."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(
        User, models.CASCADE, related_name="tokens", verbose_name=gettext_lazy("account")
    )
    name = models.CharField(gettext_lazy("name"), max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(gettext_lazy("created"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = gettext_lazy("API token")
        verbose_name_plural = gettext_lazy("API tokens")
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        words = _("{token} of {account}") if self.name else _("A token of {account}")
        return words.format(token=self.name, account=self.user)


class LoginLink(models.Model):
    """The right to set an account's password once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="login_links")
    digest = models.CharField(max_length=64, primary_key=True, editable=False)
    expires_at = models.DateTimeField()
    address = models.EmailField(
        blank=True, help_text="It was mailed here, so using it confirms this address."
    )

    def __str__(self) -> str:
        return f"Login link of {self.user}"


class Identity(models.Model):
    """A person at an OpenID Connect provider, who may log in to the account."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="identities", db_index=False)
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    # What the provider called them when they linked, by which an owner tells their own link from another's.
    label = models.CharField(max_length=255)
    # No intruder can have added such a link.
    made_account = models.BooleanField(default=False)
    linked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_an_identity"),
            models.UniqueConstraint(fields=["user", "issuer"], name="one_identity_a_provider"),
        ]

    def __str__(self) -> str:
        return self.label


class Mail(models.Model):
    """A message in the outbox. Its body may hold a link into the account, so it is wiped once sent."""

    user = models.ForeignKey(User, models.CASCADE, related_name="mail", verbose_name=gettext_lazy("account"))
    address = models.EmailField(
        pgettext_lazy("e-mail", "address"),
        blank=True,
        help_text=gettext_lazy("If empty, the account's when it is sent."),
    )
    kind = models.CharField(gettext_lazy("kind"), max_length=20)
    key = models.CharField(
        gettext_lazy("key"),
        max_length=150,
        help_text=gettext_lazy("An account gets one message for each key."),
    )
    subject = models.TextField(gettext_lazy("subject"))
    body = models.TextField()
    # That of the subject and the body, which the footer must match though the account has chosen another.
    language = models.CharField(max_length=16, default=languages.ENGLISH, db_default=languages.ENGLISH)
    created_at = models.DateTimeField(gettext_lazy("queued"), default=timezone.now, db_index=True)
    due_at = models.DateTimeField(
        gettext_lazy("next attempt"), null=True, help_text="Null once sent or given up."
    )
    useless_at = models.DateTimeField(null=True, help_text="It is not sent after this.")
    failures = models.PositiveSmallIntegerField(gettext_lazy("failures"), default=0)
    refusals = models.PositiveSmallIntegerField(gettext_lazy("refusals"), default=0)
    error = models.TextField(gettext_lazy("error"), blank=True)
    sent_at = models.DateTimeField(gettext_lazy("sent"), null=True)

    class Meta:
        verbose_name = gettext_lazy("mail")
        verbose_name_plural = gettext_lazy("outgoing mail")
        indexes = [models.Index(fields=["due_at"], name="mail_due", condition=models.Q(due_at__isnull=False))]
        constraints = [models.UniqueConstraint(fields=["key", "user"], name="one_mail_a_key")]

    def __str__(self) -> str:
        return self.subject
