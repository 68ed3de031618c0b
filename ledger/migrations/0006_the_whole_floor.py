"""Counted tables, pits, notes, the cage, machines, imported figures and reversals."""

from decimal import Decimal

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import casino.fields


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_guard_withdrawals"),
        ("ledger", "0005_bets"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="void",
            name="owing",
            field=casino.fields.PenceField(
                default=0, help_text="What it left due from the player. Negative where the house owes it."
            ),
        ),
        migrations.CreateModel(
            name="Cabinet",
            fields=[
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="cabinet",
                        serialize=False,
                        to="ledger.table",
                    ),
                ),
                ("category", models.CharField(default="B1", max_length=10)),
                ("top_stake", casino.fields.PenceField(default=500)),
                ("top_prize", casino.fields.PenceField(default=1000000)),
                ("stated_return", models.DecimalField(decimal_places=5, max_digits=6, null=True)),
                ("volatility", models.DecimalField(decimal_places=2, default=Decimal("8"), max_digits=5)),
                (
                    "added_at",
                    models.DateTimeField(help_text="Empty if it was there before Pitbook kept collections.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cage",
            fields=[
                (
                    "book",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ledger.book",
                    ),
                ),
                ("balances", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Intake",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("name", models.CharField(max_length=255, verbose_name="file")),
                ("rows", models.PositiveIntegerField(default=0)),
                ("by", models.CharField(max_length=200)),
                ("at", models.DateTimeField()),
                ("taken_back_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Pit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=30, unique=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.AddField(
            model_name="dropcount",
            name="pieces",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="dropcount",
            name="subject",
            field=models.CharField(
                blank=True, db_index=True, help_text="What it is of, if not a session.", max_length=100
            ),
        ),
        migrations.AddField(
            model_name="refit",
            name="kept_as",
            field=models.CharField(
                choices=[("recorded", "Recorded"), ("counted", "Counted"), ("metered", "Metered")],
                default="recorded",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="drop_chips",
            field=casino.fields.PenceField(default=0, help_text="The part of the drop that was chips and plaques."),
        ),
        migrations.AddField(
            model_name="session",
            name="kept_as",
            field=models.CharField(
                choices=[("recorded", "Recorded"), ("counted", "Counted"), ("metered", "Metered")],
                default="recorded",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="plays_on",
            field=models.BooleanField(default=False, help_text="Its closer is also the next session's opener."),
        ),
        migrations.AddField(
            model_name="session",
            name="unrecorded",
            field=casino.fields.PenceField(
                default=0, help_text="At a counted table, the win that no round has booked."
            ),
        ),
        migrations.AddField(
            model_name="slip",
            name="is_owed",
            field=models.BooleanField(default=False, help_text="The cage has yet to hand it over."),
        ),
        migrations.AddField(
            model_name="slip",
            name="round",
            field=models.ForeignKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="slips",
                to="ledger.round",
            ),
        ),
        migrations.AddField(
            model_name="slip",
            name="seat",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="table",
            name="game",
            field=models.CharField(default="", help_text="One of Pitbook's, or the name of any other.", max_length=60),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="table",
            name="kept_as",
            field=models.CharField(
                choices=[("recorded", "Recorded"), ("counted", "Counted"), ("metered", "Metered")],
                default="recorded",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="pace",
            field=models.PositiveSmallIntegerField(blank=True, help_text="Rounds an hour.", null=True),
        ),
        migrations.AddField(
            model_name="table",
            name="stated_edge",
            field=models.DecimalField(blank=True, decimal_places=5, max_digits=6, null=True),
        ),
        migrations.AlterField(
            model_name="book",
            name="kind",
            field=models.CharField(
                choices=[("table", "Table"), ("history", "History"), ("pool", "Pool"), ("cage", "Cage")], max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="dropcount",
            name="session",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="counts", to="ledger.session"
            ),
        ),
        migrations.AlterField(
            model_name="refit",
            name="paytable",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.paytable"
            ),
        ),
        migrations.AlterField(
            model_name="table",
            name="paytable",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tables",
                to="games.paytable",
            ),
        ),
        migrations.CreateModel(
            name="Collection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("pulled_at", models.DateTimeField()),
                ("gaming_day", models.DateField(db_index=True)),
                ("last_entry", models.BigIntegerField(help_text="How long the machine's book was.")),
                (
                    "balance",
                    casino.fields.PenceField(
                        help_text="The cash that the books had in it. It may have paid out more than it took."
                    ),
                ),
                ("is_inherited", models.BooleanField(default=False)),
                ("counted", casino.fields.PenceField(default=0)),
                (
                    "entry",
                    models.OneToOneField(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.entry",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="collections", to="ledger.table"
                    ),
                ),
            ],
            options={
                "ordering": ["-last_entry", "-pulled_at", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Handover",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("gaming_day", models.DateField(db_index=True)),
                ("shift", models.CharField(max_length=30)),
                ("text", models.TextField()),
                ("at", models.DateTimeField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "pit",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.pit"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="table",
            name="pit",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tables",
                to="ledger.pit",
            ),
        ),
        migrations.CreateModel(
            name="PitNote",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ledger.entry",
                    ),
                ),
                (
                    "what",
                    models.CharField(
                        choices=[
                            ("buy_in", "Buy-in"),
                            ("chips_out", "Chips out"),
                            ("float_check", "Float check"),
                            ("headcount", "Headcount"),
                        ],
                        max_length=12,
                    ),
                ),
                ("amount", casino.fields.PenceField(help_text="For a headcount, the number of players.")),
                ("player", models.CharField(blank=True, max_length=100)),
                ("at", models.DateTimeField()),
                ("by", models.CharField(blank=True, help_text="Empty for a terminal.", max_length=150)),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="notes", to="ledger.session"
                    ),
                ),
            ],
            options={
                "ordering": ["at", "entry_id"],
            },
        ),
        migrations.CreateModel(
            name="Reversal",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="reversal",
                        serialize=False,
                        to="ledger.entry",
                    ),
                ),
                (
                    "by_entry",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.entry",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Settlement",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ledger.entry",
                    ),
                ),
                ("how", models.CharField(max_length=10)),
                ("amount", casino.fields.PenceField(help_text="Negative where it was the house that owed.")),
                (
                    "void",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="settlements", to="ledger.void"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PastCount",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ledger.entry",
                    ),
                ),
                ("gaming_day", models.DateField()),
                ("game", models.CharField(max_length=60)),
                ("drop", casino.fields.PenceField()),
                ("win", casino.fields.PenceField()),
                (
                    "intake",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="counts", to="ledger.intake"
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="past_counts",
                        to="ledger.table",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["table", "gaming_day"], name="ledger_past_table_i_9cf08d_idx")],
            },
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ledger.entry",
                    ),
                ),
                ("read_at", models.DateTimeField()),
                ("gaming_day", models.DateField(db_index=True)),
                ("restart", models.CharField(blank=True, max_length=12)),
                ("is_past", models.BooleanField()),
                ("staked", casino.fields.PenceField()),
                ("won", casino.fields.PenceField()),
                ("hand_pays", casino.fields.PenceField()),
                ("cash_in", casino.fields.PenceField()),
                ("tickets_in", casino.fields.PenceField()),
                ("tickets_out", casino.fields.PenceField()),
                (
                    "intake",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="readings",
                        to="ledger.intake",
                    ),
                ),
                (
                    "previous",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="following",
                        to="ledger.reading",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="readings",
                        to="ledger.table",
                    ),
                ),
            ],
            options={
                "ordering": ["-read_at", "is_past"],
                "indexes": [models.Index(fields=["table", "-read_at"], name="ledger_read_table_i_435b8f_idx")],
            },
        ),
    ]
