import datetime
import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.contrib.postgres.fields
import django.core.serializers.json
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import casino.fields
import casino.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pulse",
            fields=[
                (
                    "job",
                    models.CharField(
                        choices=[
                            ("flag_large_payouts", "Flag large payouts"),
                            ("roll_up", "Roll up play"),
                            ("reconcile", "Reconcile"),
                            ("settle_abandoned_rounds", "Settle abandoned rounds"),
                        ],
                        max_length=60,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Shift",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=30, unique=True)),
                ("starts", models.TimeField(help_text="Local time. It runs until the next shift starts.", unique=True)),
            ],
            options={
                "ordering": ["starts"],
            },
        ),
        migrations.CreateModel(
            name="TrailEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True)),
                ("who", models.CharField(max_length=200)),
                ("action", models.CharField(max_length=60)),
                ("subject", models.TextField()),
                ("before", models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ("after", models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
            ],
            options={
                "verbose_name_plural": "trail",
                "ordering": ["-at", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Staff",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "roles",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("dealer", "Dealer"),
                                ("pit_boss", "Pit boss"),
                                ("shift_manager", "Shift manager"),
                                ("cashier", "Cashier"),
                                ("auditor", "Auditor"),
                            ],
                            max_length=20,
                        ),
                        blank=True,
                        default=list,
                        size=None,
                    ),
                ),
                ("token_digest", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "member of staff",
                "verbose_name_plural": "staff",
                "ordering": ["username"],
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Approval",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=30)),
                (
                    "subject",
                    models.CharField(help_text="Only one approval at a time may wait for a subject.", max_length=200),
                ),
                ("title", models.TextField()),
                ("terms", models.JSONField()),
                ("asked_at", models.DateTimeField()),
                (
                    "barred",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=150),
                        help_text="Who asked, dealt, drafted or has signed.",
                        size=None,
                    ),
                ),
                (
                    "awaits",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("deal", "deal or sign as a dealer"),
                                ("ask", "ask for a void, a fill or a credit"),
                                ("run_tables", "run tables or sign as a pit boss"),
                                ("set_limits", "set limits"),
                                ("draft", "propose a change to a paytable or a jackpot"),
                                ("work_flags", "work flags"),
                                ("note_flags", "add notes to flags"),
                                ("approve", "approve paytables, payouts or jackpot changes"),
                                ("close_day", "close the gaming day"),
                                ("import", "import hand logs"),
                                ("keep_cage", "count the drop or sign as a cashier"),
                                ("see_approvals", "see approvals"),
                                ("see_chips", "see slips and counts"),
                                ("see_floor", "see the floor"),
                                ("audit", "see the journal and the trail, or export reports"),
                                ("see_set_up", "see the casino's set-up"),
                                ("set_up", "set up the casino"),
                            ],
                            max_length=20,
                        ),
                        size=None,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("approved", "Approved"),
                            ("refused", "Refused"),
                            ("lapsed", "Lapsed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                ("reason", models.TextField(blank=True)),
                (
                    "asked_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Casino",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("identity", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("name", models.CharField(default="New casino", max_length=100)),
                (
                    "time_zone",
                    models.CharField(
                        default="Europe/London", max_length=60, validators=[casino.models.known_time_zone]
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        choices=[
                            ("GBP", "GBP"),
                            ("EUR", "EUR"),
                            ("USD", "USD"),
                            ("CAD", "CAD"),
                            ("AUD", "AUD"),
                            ("NZD", "NZD"),
                            ("CHF", "CHF"),
                            ("ZAR", "ZAR"),
                        ],
                        default="GBP",
                        max_length=3,
                    ),
                ),
                (
                    "cap",
                    casino.fields.PenceField(
                        default=5000000, help_text="A payout over this is flagged, and held for a second person."
                    ),
                ),
                ("day_starts", models.TimeField(default=datetime.time(6, 0), verbose_name="gaming day starts at")),
                (
                    "chips",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=casino.fields.PenceField(), default=casino.models.usual_chips, size=None
                    ),
                ),
                (
                    "day_first",
                    models.BooleanField(
                        default=True,
                        help_text="How to read 03/04/2026 when a hand log gives no clue.",
                        verbose_name="dates are day first",
                    ),
                ),
                (
                    "abandon_after",
                    models.PositiveIntegerField(
                        default=600,
                        help_text="Where the server deals, a round with no action for this long is settled by the default choices.",
                        validators=[
                            django.core.validators.MinValueValidator(10),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="seconds until a hand is abandoned",
                    ),
                ),
                (
                    "idle_minutes",
                    models.PositiveIntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="idle minutes until sign-out",
                    ),
                ),
                (
                    "totp_roles",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("dealer", "Dealer"),
                                ("pit_boss", "Pit boss"),
                                ("shift_manager", "Shift manager"),
                                ("cashier", "Cashier"),
                                ("auditor", "Auditor"),
                            ],
                            max_length=20,
                        ),
                        blank=True,
                        default=list,
                        size=None,
                    ),
                ),
                (
                    "false_alarm_years",
                    models.PositiveIntegerField(
                        default=10,
                        help_text="An honest table raises a statistical flag at most this often.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="years between false alarms",
                    ),
                ),
                (
                    "drop_hold_gap",
                    models.PositiveIntegerField(
                        default=3,
                        help_text="A month this far from the table's past year calls for an investigation.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="drop hold gap, in points",
                    ),
                ),
                (
                    "flag_emails",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.EmailField(max_length=254), blank=True, default=list, size=None
                    ),
                ),
                ("is_demo", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name_plural": "casino",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_casino"),
                    models.CheckConstraint(condition=models.Q(("cap__gt", 0)), name="cap_is_positive"),
                ],
            },
        ),
        migrations.CreateModel(
            name="ClosedDay",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                ("closed_at", models.DateTimeField()),
                (
                    "closed_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-day"],
            },
        ),
        migrations.CreateModel(
            name="Signature",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "duty",
                    models.CharField(
                        choices=[
                            ("deal", "deal or sign as a dealer"),
                            ("ask", "ask for a void, a fill or a credit"),
                            ("run_tables", "run tables or sign as a pit boss"),
                            ("set_limits", "set limits"),
                            ("draft", "propose a change to a paytable or a jackpot"),
                            ("work_flags", "work flags"),
                            ("note_flags", "add notes to flags"),
                            ("approve", "approve paytables, payouts or jackpot changes"),
                            ("close_day", "close the gaming day"),
                            ("import", "import hand logs"),
                            ("keep_cage", "count the drop or sign as a cashier"),
                            ("see_approvals", "see approvals"),
                            ("see_chips", "see slips and counts"),
                            ("see_floor", "see the floor"),
                            ("audit", "see the journal and the trail, or export reports"),
                            ("see_set_up", "see the casino's set-up"),
                            ("set_up", "set up the casino"),
                        ],
                        max_length=20,
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "approval",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="signatures", to="casino.approval"
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddIndex(
            model_name="approval",
            index=models.Index(fields=["subject"], name="casino_appr_subject_5daa6d_idx"),
        ),
        migrations.AddConstraint(
            model_name="approval",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "waiting")), fields=("subject",), name="one_waiting_approval"
            ),
        ),
        migrations.AddConstraint(
            model_name="signature",
            constraint=models.UniqueConstraint(fields=("approval", "by"), name="one_signature_each"),
        ),
    ]
