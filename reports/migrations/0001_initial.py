import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import casino.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("games", "0001_initial"),
        ("ledger", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("made_at", models.DateTimeField()),
                ("occasion", models.CharField(max_length=100)),
                ("public_key", models.CharField(max_length=64)),
                ("document", models.TextField()),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("report", models.CharField(max_length=30)),
                ("format", models.CharField(max_length=10)),
                ("filters", models.JSONField()),
                ("who", models.CharField(max_length=200)),
                ("asked_at", models.DateTimeField()),
                (
                    "filed_for",
                    models.DateField(db_index=True, help_text="The closed gaming day that it is kept for.", null=True),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("ready", "Ready"),
                            ("delivered", "Handed over"),
                            ("expired", "Expired"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("rows", models.BigIntegerField(default=0)),
                ("expected_rows", models.BigIntegerField(default=0)),
                ("attempts", models.SmallIntegerField(default=0)),
                ("size", models.BigIntegerField(default=0)),
                ("sha256", models.CharField(blank=True, max_length=64, verbose_name="SHA-256")),
                ("failure", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                (
                    "book",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="mark",
                        serialize=False,
                        to="ledger.book",
                    ),
                ),
                ("rolled_up", models.BigIntegerField(default=0)),
                (
                    "checked",
                    models.JSONField(default=dict, help_text="The position up to which the book has been found sound."),
                ),
                (
                    "rechecked",
                    models.JSONField(
                        default=dict, help_text="Where the slow lap through its older entries has got to."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Summons",
            fields=[
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summons",
                        serialize=False,
                        to="ledger.table",
                    ),
                ),
                ("entry", models.BigIntegerField(help_text="The last entry that called for it.")),
            ],
        ),
        migrations.CreateModel(
            name="ExportPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("content", models.BinaryField()),
                (
                    "export",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="reports.export"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("over_cap", "Over the cap"),
                            ("hold", "Hold"),
                            ("payout_error", "Payout error"),
                            ("outside_limits", "Outside limits"),
                            ("cards", "Cards"),
                            ("advantage_play", "Advantage play"),
                            ("chips", "Chips"),
                            ("books", "Books"),
                        ],
                        max_length=20,
                    ),
                ),
                ("cause", models.CharField(help_text="One cause makes one flag.", max_length=200)),
                ("seat", models.SmallIntegerField(null=True)),
                ("player", models.CharField(blank=True, max_length=100)),
                ("dealer", models.CharField(blank=True, max_length=150)),
                ("amount", casino.fields.PenceField(null=True)),
                ("reason", models.TextField()),
                ("period", models.CharField(blank=True, max_length=60)),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
                ("strength", models.FloatField(default=0, help_text="Minus the log of the probability, to base ten.")),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("taken", "Taken"), ("closed", "Closed")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("finding", models.TextField(blank=True)),
                ("closed_on", models.DateField(null=True)),
                ("raised_at", models.DateTimeField()),
                ("to_send", models.BooleanField(default=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="flags",
                        to="ledger.round",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="flags", to="ledger.table"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("who", models.CharField(max_length=150)),
                ("at", models.DateTimeField()),
                ("text", models.TextField()),
                (
                    "flag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="notes", to="reports.flag"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("started_at", models.DateTimeField()),
                ("seconds", models.FloatField()),
                ("covered", models.CharField(max_length=200)),
                ("findings", models.PositiveIntegerField()),
                ("failure", models.TextField(blank=True)),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="ledger.table",
                    ),
                ),
            ],
            options={
                "verbose_name": "reconciliation run",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("who", models.CharField(max_length=110)),
                ("player", models.CharField(blank=True, max_length=100)),
                ("seat", models.SmallIntegerField()),
                ("day", models.DateField()),
                ("suspicion", models.JSONField()),
                ("peak_day", models.DateField()),
                (
                    "excess",
                    models.FloatField(
                        default=0, help_text="The strongest evidence yet, as a multiple of its threshold."
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ledger.table"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AccountTotal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField(verbose_name="booked on")),
                ("debits", models.JSONField(default=dict)),
                ("credits", models.JSONField(default=dict)),
                ("jackpot", models.JSONField(default=dict, help_text="A pool's movements, by their kind.")),
                (
                    "book",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ledger.book"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("book", "day"), name="one_account_total_a_day")],
            },
        ),
        migrations.CreateModel(
            name="DayTotal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField(null=True)),
                ("wagers", models.JSONField(help_text="A Tally for each wager.")),
                ("seen", models.JSONField(help_text="The cards, as a Seen.")),
                (
                    "unchecked_since",
                    models.BigIntegerField(
                        help_text="The entry that last changed it, until it is reconciled.", null=True
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="ledger.table"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.paytableversion",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["day"], name="reports_day_day_04b472_idx"),
                    models.Index(
                        condition=models.Q(("unchecked_since__isnull", False)),
                        fields=["table"],
                        name="unchecked_totals",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("table", "day", "version"), name="one_total_a_day", nulls_distinct=False
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(fields=["state"], name="reports_fla_state_c2e6f3_idx"),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(condition=models.Q(("to_send", True)), fields=["id"], name="flags_to_send"),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(fields=("kind", "cause"), name="one_flag_to_a_cause"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["table", "-id"], name="reports_run_table_i_1f7969_idx"),
        ),
        migrations.AddIndex(
            model_name="watch",
            index=models.Index(fields=["table", "day"], name="reports_wat_table_i_f8c473_idx"),
        ),
        migrations.AddIndex(
            model_name="watch",
            index=models.Index(condition=models.Q(("excess__gte", 1)), fields=["table"], name="suspects"),
        ),
        migrations.AddConstraint(
            model_name="watch",
            constraint=models.UniqueConstraint(fields=("table", "who"), name="one_watch_each"),
        ),
    ]
