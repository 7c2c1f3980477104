import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("secret", models.CharField(editable=False, max_length=64)),
                ("host", models.UUIDField(db_index=True, editable=False, null=True)),
                ("seq", models.PositiveIntegerField(default=0, verbose_name="events")),
                ("head_hash", models.CharField(max_length=64)),
                ("head_signature", models.CharField(max_length=128)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("playing", "Playing"),
                            ("scoring", "Scoring"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("aborted", "Aborted"),
                        ],
                        max_length=10,
                    ),
                ),
                ("round", models.PositiveIntegerField(default=0)),
                (
                    "awaited",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="A bit for each seat that must move."
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When the system next owes this game something.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(verbose_name="created")),
                ("ended_at", models.DateTimeField(null=True, verbose_name="ended")),
                ("failures", models.PositiveIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
                (
                    "house_seats",
                    models.PositiveSmallIntegerField(default=0, help_text="A bit for each house bot's seat."),
                ),
                (
                    "house_due_at",
                    models.DateTimeField(help_text="When a house bot should have moved.", null=True),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="game_due"
                    ),
                    models.Index(
                        condition=models.Q(("house_due_at__isnull", False)),
                        fields=["house_due_at"],
                        name="house_bot_due",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seq", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("hash", models.CharField(max_length=64)),
                ("request_key", models.CharField(blank=True, max_length=32)),
                ("request_digest", models.CharField(blank=True, max_length=32)),
                ("receipt_signature", models.CharField(blank=True, max_length=128)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="games.game",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("game", "seq"), name="one_event_a_seq"),
                    models.UniqueConstraint(
                        condition=models.Q(("request_key", ""), _negated=True),
                        fields=("game", "request_key"),
                        name="one_move_a_key",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("ready", models.BooleanField(default=False)),
                ("score", models.IntegerField(default=0)),
                ("tricks", models.PositiveIntegerField(default=0, help_text="Won in scored rounds.")),
                (
                    "forfeit",
                    models.CharField(
                        blank=True, help_text="Why the seat was forfeited, if it was.", max_length=12
                    ),
                ),
                ("place", models.PositiveSmallIntegerField(null=True)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="games.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("game", "number"), name="one_player_a_seat")],
            },
        ),
    ]
