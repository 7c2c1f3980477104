import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tournaments.models.tournament


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("core", "0001_initial"),
        ("games", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="League",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=120)),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC", help_text="Rounds are scheduled in this zone.", max_length=64
                    ),
                ),
                (
                    "is_public",
                    models.BooleanField(
                        default=True,
                        help_text="A private league is seen only by its staff and its players.",
                        verbose_name="public",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
            ],
            options={
                "ordering": ["created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("swiss", "Swiss"),
                            ("round_robin", "Round robin"),
                            ("knockout", "Knockout"),
                            ("double_elimination", "Double elimination"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "table_size",
                    models.PositiveSmallIntegerField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(6),
                        ],
                        verbose_name="seats at a table",
                    ),
                ),
                (
                    "games_per_table",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text="Seats rotate between them.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(24),
                        ],
                        verbose_name="games at each table",
                    ),
                ),
                (
                    "rounds",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Swiss and round robin. If not given, as many as the number of entries calls for.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(200),
                        ],
                    ),
                ),
                (
                    "groups",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text="Swiss and round robin. Each group plays apart.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "advance",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="From all groups together.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(20000),
                        ],
                        verbose_name="go on to the next stage",
                    ),
                ),
                (
                    "advance_per_table",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Knockout. If not given, half of the table.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                        verbose_name="go on from each table",
                    ),
                ),
                (
                    "third_place",
                    models.BooleanField(
                        default=False, help_text="Knockout.", verbose_name="third-place table"
                    ),
                ),
                ("field", models.JSONField(blank=True, default=list)),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Dispute",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "round",
                    models.PositiveIntegerField(help_text="The game's round; 0 before the first deal."),
                ),
                (
                    "seq",
                    models.PositiveIntegerField(help_text="Where the replay opens.", verbose_name="event"),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("ruled", "Ruled"), ("lapsed", "Lapsed")],
                        db_index=True,
                        default="open",
                        max_length=10,
                    ),
                ),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="opened")),
                (
                    "lapses_at",
                    models.DateTimeField(help_text="Unless a referee has answered by then.", null=True),
                ),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.game"
                    ),
                ),
                (
                    "opened_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.note"
                    ),
                ),
                (
                    "referee",
                    models.ForeignKey(
                        help_text="Named to rule on this dispute alone.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="named_disputes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["opened_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.note"
                    ),
                ),
                (
                    "dispute",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="comments",
                        to="tournaments.dispute",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=150)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("entered", "Entered"),
                            ("waiting", "On the waiting list"),
                            ("withdrawn", "Withdrawn"),
                            ("disqualified", "Disqualified"),
                        ],
                        default="entered",
                        max_length=12,
                    ),
                ),
                ("checked_in", models.BooleanField(default=False)),
                (
                    "seed",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="As typed in. 1 is the best.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                ("number", models.PositiveIntegerField(editable=False, help_text="The order of entry.")),
                (
                    "position",
                    models.PositiveIntegerField(
                        blank=True,
                        editable=False,
                        help_text="Its place in the seeding. Null until it takes part.",
                        null=True,
                    ),
                ),
                (
                    "partner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="partner_entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": [
                    models.OrderBy(models.F("position"), nulls_last=True),
                    models.OrderBy(models.F("seed"), nulls_last=True),
                    "number",
                ],
            },
        ),
        migrations.CreateModel(
            name="AuditRun",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "heard_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When its worker last reported."
                    ),
                ),
                ("finished_at", models.DateTimeField(db_index=True, null=True)),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("faults", models.PositiveIntegerField(default=0)),
                ("findings", models.JSONField(default=list, help_text="The first of the faults, in words.")),
                (
                    "asked_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        help_text="Null for the whole database.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tournaments.league",
                    ),
                ),
            ],
            options={
                "ordering": ["-asked_at"],
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                (
                    "value",
                    models.FloatField(
                        help_text="The figure that is shown, and that seeds.", verbose_name="rating"
                    ),
                ),
                ("games", models.PositiveIntegerField(default=0)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to="tournaments.league",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ratings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-value", "player__username_key"],
            },
        ),
        migrations.CreateModel(
            name="RatingChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True)),
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                ("value", models.FloatField()),
                ("games", models.PositiveIntegerField()),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.game"
                    ),
                ),
                (
                    "rating",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="tournaments.rating",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "game_id"],
            },
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("seq", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=20)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "dispute",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rulings",
                        to="tournaments.dispute",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.game"
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.note"
                    ),
                ),
            ],
            options={
                "ordering": ["at", "seq"],
            },
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("number", models.PositiveIntegerField(editable=False)),
                ("name", models.CharField(max_length=120)),
                (
                    "best_results",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Only each player's best this many tournaments count. If not given, all do.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="results that count",
                    ),
                ),
                (
                    "promoted",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="How many change places between neighbouring divisions when the season ends.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="go up and down",
                    ),
                ),
                ("closed_at", models.DateTimeField(blank=True, editable=False, null=True)),
                (
                    "follows",
                    models.OneToOneField(
                        blank=True,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="next_season",
                        to="tournaments.season",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seasons",
                        to="tournaments.league",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Division",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "level",
                    models.PositiveSmallIntegerField(editable=False, help_text="1 is the top division."),
                ),
                ("name", models.CharField(max_length=120)),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="divisions",
                        to="tournaments.season",
                    ),
                ),
            ],
            options={
                "ordering": ["level"],
            },
        ),
        migrations.CreateModel(
            name="Staff",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("organiser", "Organiser"),
                            ("referee", "Referee"),
                            ("auditor", "Auditor"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="league_roles",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="staff",
                        to="tournaments.league",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "staff",
                "ordering": ["account__username_key"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("published", models.BooleanField(default=True, help_text="Only staff see a draft.")),
                (
                    "edited",
                    models.BooleanField(
                        default=False, help_text="Changed by hand, so never seated again unasked."
                    ),
                ),
                (
                    "has_gaps",
                    models.BooleanField(
                        default=False, help_text="A correction left it with tables to seat again."
                    ),
                ),
                ("starts_at", models.DateTimeField(blank=True, null=True)),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seated_rounds",
                        to="tournaments.stage",
                    ),
                ),
            ],
            options={
                "ordering": ["stage__number", "number"],
            },
        ),
        migrations.CreateModel(
            name="Penalty",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "points",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=7,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="points taken off",
                    ),
                ),
                ("reason", models.CharField(max_length=500)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("revoked_at", models.DateTimeField(blank=True, editable=False, null=True)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="penalties",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="penalties",
                        to="tournaments.stage",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "penalties",
                "ordering": ["created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("group", models.PositiveSmallIntegerField(default=1)),
                ("number", models.PositiveIntegerField(help_text="In its group.")),
                ("label", models.CharField(blank=True, max_length=80)),
                (
                    "rematches",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Pairs here who have met in this stage."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("seated", "Not open yet"),
                            ("playing", "Playing"),
                            ("finished", "Finished"),
                            ("void", "Void"),
                        ],
                        default="seated",
                        max_length=10,
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("played", "Played"),
                            ("bye", "Bye"),
                            ("walkover", "Walkover"),
                            ("over_the_board", "Over the board"),
                        ],
                        help_text="Where its result came from.",
                        max_length=16,
                    ),
                ),
                (
                    "starts_at",
                    models.DateTimeField(blank=True, help_text="It does not open before this.", null=True),
                ),
                ("paused", models.BooleanField(default=False)),
                (
                    "held",
                    models.BooleanField(
                        default=False, help_text="It was seated from a result that is in dispute."
                    ),
                ),
                (
                    "announced",
                    models.BooleanField(default=False, help_text="Its players were told of it as it now is."),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tables",
                        to="tournaments.round",
                    ),
                ),
            ],
            options={
                "ordering": ["round__stage__number", "round__number", "group", "number"],
            },
        ),
        migrations.CreateModel(
            name="Side",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("place", models.PositiveSmallIntegerField(null=True)),
                ("score", models.IntegerField(default=0)),
                ("tricks", models.PositiveIntegerField(default=0)),
                ("absent", models.BooleanField(default=False)),
                ("excused", models.BooleanField(default=False)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sides",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "partner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sides",
                        to="tournaments.table",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.AddField(
            model_name="dispute",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="disputes", to="tournaments.table"
            ),
        ),
        migrations.CreateModel(
            name="TableGame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "entries",
                    models.JSONField(
                        help_text="The entry in each seat. With teams, partners take the seats opposite."
                    ),
                ),
                (
                    "void",
                    models.BooleanField(default=False, help_text="Set aside, so that it counts for nothing."),
                ),
                (
                    "rated",
                    models.BooleanField(
                        default=False, help_text="The ratings take account of it as it now stands."
                    ),
                ),
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.game"
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="games",
                        to="tournaments.table",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=120)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open for entries"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="open",
                        max_length=10,
                    ),
                ),
                ("rules", models.JSONField(blank=True, default=dict)),
                (
                    "self_entry",
                    models.BooleanField(default=True, verbose_name="players may enter themselves"),
                ),
                (
                    "capacity",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Later entries join a waiting list.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(20000),
                        ],
                        verbose_name="most entries",
                    ),
                ),
                (
                    "check_in",
                    models.BooleanField(
                        default=False,
                        help_text="Entries that have not checked in by the start are left out.",
                        verbose_name="check-in needed",
                    ),
                ),
                (
                    "seeding",
                    models.CharField(
                        choices=[
                            ("typed", "As typed in, then in order of entry"),
                            ("rating", "As typed in, then by rating"),
                            ("draw", "As typed in, then drawn by lot"),
                        ],
                        default="typed",
                        max_length=10,
                        verbose_name="seeds",
                    ),
                ),
                (
                    "place_points",
                    models.JSONField(default=tournaments.models.tournament.default_place_points),
                ),
                (
                    "tie_breaks",
                    models.JSONField(blank=True, default=tournaments.models.tournament.default_tie_breaks),
                ),
                (
                    "over_the_board",
                    models.BooleanField(
                        default=False,
                        help_text="With real cards: you type each table's result in.",
                        verbose_name="played over the board",
                    ),
                ),
                (
                    "draft_rounds",
                    models.BooleanField(
                        default=False,
                        help_text="You can then swap players before you publish it.",
                        verbose_name="hold each round as a draft",
                    ),
                ),
                (
                    "start_seconds",
                    models.PositiveIntegerField(
                        default=600,
                        help_text="A player who is not ready this long after a table opens forfeits it.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2592000),
                        ],
                        verbose_name="time to sit down",
                    ),
                ),
                (
                    "first_round_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="In the league's time zone. If not given, as soon as you start.",
                        null=True,
                    ),
                ),
                (
                    "days_between_rounds",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="7 for a weekly round. If not given, each round follows the last at once.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(365),
                        ],
                    ),
                ),
                (
                    "dispute_window_seconds",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Each round opens no sooner than this after the last has ended.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2592000),
                        ],
                        verbose_name="time for disputes",
                    ),
                ),
                (
                    "dispute_lapse_seconds",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Unless a referee has answered. If not given, a dispute stays open until it is ruled on.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2592000),
                        ],
                        verbose_name="disputes lapse after",
                    ),
                ),
                ("closed_early", models.BooleanField(default=False, editable=False)),
                (
                    "draw",
                    models.PositiveIntegerField(
                        default=0, editable=False, help_text="Seeds whatever is left to chance."
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "ended_at",
                    models.DateTimeField(blank=True, editable=False, null=True, verbose_name="ended"),
                ),
                (
                    "division",
                    models.ForeignKey(
                        blank=True,
                        help_text="The season table that its results go into.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tournaments",
                        to="tournaments.division",
                        verbose_name="counts for",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tournaments",
                        to="tournaments.league",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "id"],
            },
        ),
        migrations.AddField(
            model_name="table",
            name="tournament",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tables",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddField(
            model_name="stage",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="stages",
                to="tournaments.tournament",
            ),
        ),
        migrations.CreateModel(
            name="JournalEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("action", models.CharField(max_length=40)),
                ("template", models.TextField(help_text="What was done, with {} where each subject goes.")),
                (
                    "subjects",
                    models.JSONField(
                        default=list, help_text='Pairs of a kind, "account", "entry" or "text", and a value.'
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "reason",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.note",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="journal",
                        to="tournaments.league",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="journal",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "journal",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="invitation",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "nonce",
                    models.CharField(
                        help_text="With the server's secret key it gives the link, which is not stored.",
                        max_length=32,
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="invitations",
                        to="tournaments.tournament",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="entry",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="entries",
                to="tournaments.tournament",
            ),
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("subject", models.CharField(max_length=150)),
                ("text", models.TextField(max_length=10000)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="announcements",
                        to="tournaments.tournament",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="DivisionMember",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "division",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="tournaments.division",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="divisions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("division", "player"), name="one_membership_a_division")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(fields=("league", "player"), name="one_rating_a_league"),
        ),
        migrations.AddConstraint(
            model_name="ratingchange",
            constraint=models.UniqueConstraint(fields=("rating", "game"), name="one_change_a_game"),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.UniqueConstraint(fields=("game", "seq"), name="one_ruling_an_event"),
        ),
        migrations.AddConstraint(
            model_name="season",
            constraint=models.UniqueConstraint(fields=("league", "number"), name="one_season_a_number"),
        ),
        migrations.AddConstraint(
            model_name="division",
            constraint=models.UniqueConstraint(fields=("season", "level"), name="one_division_a_level"),
        ),
        migrations.AddConstraint(
            model_name="staff",
            constraint=models.UniqueConstraint(fields=("league", "account"), name="one_role_a_league"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("stage", "number"), name="one_round_a_number"),
        ),
        migrations.AddConstraint(
            model_name="side",
            constraint=models.UniqueConstraint(fields=("table", "position"), name="one_side_a_position"),
        ),
        migrations.AddIndex(
            model_name="tablegame",
            index=models.Index(condition=models.Q(("rated", False)), fields=["id"], name="game_to_rate"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["tournament", "status"], name="table_by_tournament"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["status"], name="table_by_status"),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "void"), _negated=True),
                fields=("round", "group", "number"),
                name="one_table_a_number",
            ),
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.UniqueConstraint(fields=("tournament", "number"), name="one_stage_a_number"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("tournament", "number"), name="one_entry_a_number"),
        ),
    ]
