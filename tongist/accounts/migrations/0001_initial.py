import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tongist.accounts.names


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "username",
                    models.CharField(
                        help_text="In any script, with no spaces. Case does not matter.",
                        max_length=150,
                        unique=True,
                        validators=[tongist.accounts.names.validate_username],
                    ),
                ),
                ("username_key", models.TextField(editable=False, unique=True)),
                ("display_name", models.CharField(blank=True, max_length=150)),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail address")),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Turn this off to shut the account out. Its games stay.",
                        verbose_name="active",
                    ),
                ),
                (
                    "is_organiser",
                    models.BooleanField(
                        default=False,
                        help_text="May found leagues and enter the admin.",
                        verbose_name="organiser",
                    ),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="May also manage every account and make login links.",
                        verbose_name="superuser",
                    ),
                ),
                (
                    "is_league_staff",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="Has a role in some league, and so may enter the admin.",
                    ),
                ),
                (
                    "is_bot",
                    models.BooleanField(
                        default=False, help_text="A program plays this account.", verbose_name="bot"
                    ),
                ),
                (
                    "is_house_bot",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="The server plays it, and nobody can log in.",
                        verbose_name="house bot",
                    ),
                ),
                ("mail_tables", models.BooleanField(default=True, verbose_name="your table in each round")),
                (
                    "mail_reminders",
                    models.BooleanField(default=True, verbose_name="reminders before a game starts"),
                ),
                ("mail_turns", models.BooleanField(default=True, verbose_name="your turn in a slow game")),
                (
                    "mail_announcements",
                    models.BooleanField(default=True, verbose_name="organisers' announcements"),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                "verbose_name": "account",
                "ordering": ["username_key"],
            },
        ),
        migrations.CreateModel(
            name="LoginLink",
            fields=[
                (
                    "digest",
                    models.CharField(editable=False, max_length=64, primary_key=True, serialize=False),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="login_links",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name": "API token",
                "ordering": ["-created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                (
                    "key",
                    models.CharField(help_text="An account gets one message for each key.", max_length=150),
                ),
                ("subject", models.TextField()),
                ("body", models.TextField()),
                (
                    "created_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="queued"
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="Null once sent or given up.", null=True, verbose_name="next attempt"
                    ),
                ),
                ("useless_at", models.DateTimeField(help_text="It is not sent after this.", null=True)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("sent_at", models.DateTimeField(null=True, verbose_name="sent")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mail",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="account",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "outgoing mail",
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="mail_due"
                    )
                ],
                "constraints": [models.UniqueConstraint(fields=("key", "user"), name="one_mail_a_key")],
            },
        ),
    ]
