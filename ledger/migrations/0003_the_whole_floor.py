from decimal import Decimal

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import casino.fields
from casino.postgresql.operations import Together


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "__first__"),
        ("games", "0003_the_whole_floor"),
        ("ledger", "0002_guards"),
    ]

    operations = [
        Together(
            migrations.CreateModel(
                name="Player",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("reference", models.CharField(max_length=100)),
                    ("key", models.TextField(help_text="The reference, whatever its case.", unique=True)),
                    (
                        "person",
                        models.TextField(
                            db_index=True, help_text="Its own key, or that of the record that it is merged into."
                        ),
                    ),
                    ("name", models.CharField(db_default="", max_length=100)),
                    ("name_key", models.TextField(db_default="")),
                    ("born", models.DateField(db_index=True, null=True)),
                    ("verified_on", models.DateField(null=True)),
                    ("verified_by", models.CharField(db_default="", max_length=200)),
                    ("document", models.CharField(db_default="", help_text="What was shown.", max_length=100)),
                    (
                        "withdrawn_on",
                        models.DateField(help_text="No list brings back a check from this day or before.", null=True),
                    ),
                    ("enrolled_on", models.DateField(null=True)),
                    (
                        "erased_on",
                        models.DateField(help_text="No list brings them back, until they enrol again.", null=True),
                    ),
                    (
                        "merged_on",
                        models.DateField(
                            help_text="The rules then look again at all of the person's money.", null=True
                        ),
                    ),
                ],
                options={
                    "indexes": [
                        models.Index(
                            condition=models.Q(("person", models.F("key")), _negated=True),
                            fields=["key", "person"],
                            name="merged_records",
                        )
                    ],
                },
            ),
            migrations.CreateModel(
                name="Attempt",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("code", models.CharField(max_length=20)),
                    ("player", models.CharField(blank=True, max_length=100)),
                    ("key", models.TextField(blank=True)),
                    ("what", models.CharField(max_length=200)),
                    ("amount", casino.fields.PenceField(null=True)),
                    ("day", models.DateField(db_index=True)),
                    ("at", models.DateTimeField()),
                ],
            ),
            migrations.CreateModel(
                name="Bar",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("key", models.TextField(db_index=True)),
                    (
                        "why",
                        models.CharField(
                            choices=[
                                ("self", "Self-exclusion"),
                                ("house", "Barred by the house"),
                                ("under_age", "Under 18"),
                            ],
                            max_length=10,
                        ),
                    ),
                    ("starts_at", models.DateTimeField()),
                    ("ends_at", models.DateTimeField()),
                ],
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
                        models.DateTimeField(
                            help_text="Empty if it was there before Pitbook kept collections.", null=True
                        ),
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
                name="Collection",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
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
                name="Exchange",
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
                    ("key", models.TextField(blank=True)),
                    (
                        "way",
                        models.CharField(
                            choices=[("buy_in", "Buy-in"), ("cash_out", "Cash-out"), ("chips_out", "Chips Out")],
                            max_length=10,
                        ),
                    ),
                    ("amount", casino.fields.PenceField()),
                    ("day", models.DateField(db_index=True)),
                    ("at", models.DateTimeField()),
                    (
                        "table",
                        models.ForeignKey(
                            db_index=False,
                            null=True,
                            on_delete=django.db.models.deletion.PROTECT,
                            related_name="+",
                            to="ledger.table",
                        ),
                    ),
                ],
                options={
                    "indexes": [models.Index(fields=["key", "day"], name="ledger_exch_key_f58e0d_idx")],
                },
            ),
            migrations.CreateModel(
                name="Pit",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("name", models.CharField(max_length=30, unique=True)),
                ],
                options={
                    "ordering": ["name"],
                },
            ),
            migrations.CreateModel(
                name="Intake",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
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
                name="LargeWin",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("reference", models.CharField(max_length=100)),
                    ("seat", models.SmallIntegerField()),
                    ("played_on", models.DateField()),
                    ("player", models.CharField(blank=True, max_length=100)),
                    ("dealer", models.CharField(blank=True, max_length=150)),
                    ("amount", casino.fields.PenceField(help_text="The most that it stood at.")),
                    ("cap", casino.fields.PenceField()),
                    (
                        "table",
                        models.ForeignKey(
                            db_index=False,
                            on_delete=django.db.models.deletion.PROTECT,
                            related_name="+",
                            to="ledger.table",
                        ),
                    ),
                ],
                options={
                    "constraints": [
                        models.UniqueConstraint(fields=("reference", "seat"), name="one_large_win_to_a_hand")
                    ],
                },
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
                name="Refit",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("at", models.DateTimeField()),
                    ("by", models.CharField(max_length=200)),
                    (
                        "kept_as",
                        models.CharField(
                            choices=[("recorded", "Recorded"), ("counted", "Counted"), ("metered", "Metered")],
                            default="recorded",
                            max_length=10,
                        ),
                    ),
                    (
                        "dealt_by",
                        models.CharField(choices=[("hand", "By hand"), ("server", "By the server")], max_length=10),
                    ),
                    (
                        "paytable",
                        models.ForeignKey(
                            null=True,
                            on_delete=django.db.models.deletion.PROTECT,
                            related_name="+",
                            to="games.paytable",
                        ),
                    ),
                    (
                        "pool",
                        models.ForeignKey(
                            null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.pool"
                        ),
                    ),
                    (
                        "table",
                        models.ForeignKey(
                            on_delete=django.db.models.deletion.PROTECT, related_name="refits", to="ledger.table"
                        ),
                    ),
                ],
                options={
                    "ordering": ["-at", "-id"],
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
                name="Stint",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("began_at", models.DateTimeField()),
                    ("ended_at", models.DateTimeField(null=True)),
                    (
                        "dealer",
                        models.ForeignKey(
                            on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                        ),
                    ),
                    (
                        "table",
                        models.ForeignKey(
                            db_index=False,
                            on_delete=django.db.models.deletion.PROTECT,
                            related_name="stints",
                            to="ledger.table",
                        ),
                    ),
                ],
                options={
                    "ordering": ["-began_at", "-id"],
                    "indexes": [models.Index(fields=["table", "ended_at"], name="ledger_stin_table_i_3b50c1_idx")],
                    "constraints": [
                        models.UniqueConstraint(
                            condition=models.Q(("ended_at", None)), fields=("table",), name="one_dealer_at_a_time"
                        )
                    ],
                },
            ),
            migrations.CreateModel(
                name="Comp",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("what", models.CharField(max_length=100)),
                    ("amount", casino.fields.PenceField()),
                    ("day", models.DateField(db_index=True)),
                    ("by", models.CharField(max_length=150)),
                    ("at", models.DateTimeField()),
                    ("struck_out_by", models.CharField(blank=True, max_length=150)),
                    (
                        "player",
                        models.ForeignKey(
                            on_delete=django.db.models.deletion.PROTECT, related_name="comps", to="ledger.player"
                        ),
                    ),
                ],
                options={
                    "ordering": ["-id"],
                },
            ),
            migrations.CreateModel(
                name="Dispute",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("seat", models.SmallIntegerField(null=True)),
                    ("claim", models.TextField()),
                    ("camera", models.CharField(blank=True, max_length=200)),
                    ("opened_by", models.CharField(max_length=150)),
                    ("opened_at", models.DateTimeField()),
                    ("decision", models.TextField(blank=True)),
                    ("goodwill", casino.fields.PenceField(default=0)),
                    ("is_owed", models.BooleanField(default=False, help_text="The cage has yet to pay the goodwill.")),
                    ("decided_by", models.CharField(blank=True, max_length=150)),
                    ("decided_at", models.DateTimeField(null=True)),
                    (
                        "round",
                        models.ForeignKey(
                            db_constraint=False,
                            null=True,
                            on_delete=django.db.models.deletion.DO_NOTHING,
                            related_name="disputes",
                            to="ledger.round",
                        ),
                    ),
                    (
                        "table",
                        models.ForeignKey(
                            on_delete=django.db.models.deletion.PROTECT, related_name="disputes", to="ledger.table"
                        ),
                    ),
                    (
                        "player",
                        models.ForeignKey(
                            null=True,
                            on_delete=django.db.models.deletion.PROTECT,
                            related_name="disputes",
                            to="ledger.player",
                        ),
                    ),
                ],
                options={
                    "ordering": ["-id"],
                },
            ),
            migrations.CreateModel(
                name="Exclusion",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    (
                        "kind",
                        models.CharField(
                            choices=[("self", "Self-exclusion"), ("house", "Barred by the house")], max_length=10
                        ),
                    ),
                    ("key", models.TextField(blank=True)),
                    ("name_key", models.TextField(blank=True)),
                    ("born", models.DateField(db_index=True, null=True)),
                    ("starts_at", models.DateTimeField()),
                    ("until", models.DateField(help_text="Its last day.", null=True)),
                    ("reason", models.TextField(blank=True)),
                    ("entered_by", models.CharField(max_length=200)),
                    ("entered_at", models.DateTimeField()),
                    ("lifted_by", models.CharField(blank=True, max_length=200)),
                    ("lifted_at", models.DateTimeField(null=True)),
                    ("players", models.ManyToManyField(related_name="exclusions", to="ledger.player")),
                ],
                options={
                    "ordering": ["-starts_at", "-id"],
                },
            ),
            migrations.CreateModel(
                name="Rating",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("day", models.DateField(db_index=True)),
                    (
                        "state",
                        models.CharField(
                            choices=[
                                ("open", "Open"),
                                ("paused", "Paused"),
                                ("closed", "Closed"),
                                ("struck_out", "Struck Out"),
                            ],
                            default="open",
                            max_length=10,
                        ),
                    ),
                    ("average_bet", casino.fields.PenceField()),
                    ("pace", models.PositiveSmallIntegerField()),
                    ("edge", models.DecimalField(decimal_places=6, max_digits=7)),
                    ("began_at", models.DateTimeField()),
                    ("ended_at", models.DateTimeField(null=True)),
                    ("by", models.CharField(max_length=150)),
                    (
                        "player",
                        models.ForeignKey(
                            on_delete=django.db.models.deletion.PROTECT, related_name="ratings", to="ledger.player"
                        ),
                    ),
                    (
                        "table",
                        models.ForeignKey(
                            on_delete=django.db.models.deletion.PROTECT, related_name="ratings", to="ledger.table"
                        ),
                    ),
                ],
                options={
                    "ordering": ["-began_at", "-id"],
                    "constraints": [
                        models.UniqueConstraint(
                            condition=models.Q(("state__in", ("open", "paused"))),
                            fields=("player",),
                            name="one_slip_at_a_time",
                        )
                    ],
                },
            ),
            migrations.CreateModel(
                name="Talk",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("said", models.TextField()),
                    ("done", models.TextField()),
                    ("by", models.CharField(max_length=150)),
                    ("at", models.DateTimeField()),
                    (
                        "player",
                        models.ForeignKey(
                            on_delete=django.db.models.deletion.PROTECT, related_name="talks", to="ledger.player"
                        ),
                    ),
                ],
                options={
                    "ordering": ["-id"],
                },
            ),
            migrations.CreateModel(
                name="Handover",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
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
            migrations.CreateModel(
                name="Alert",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("day", models.DateField()),
                    ("cause", models.CharField(max_length=10)),
                    ("reason", models.TextField()),
                    ("at", models.DateTimeField()),
                    (
                        "table",
                        models.ForeignKey(
                            db_index=False,
                            null=True,
                            on_delete=django.db.models.deletion.PROTECT,
                            related_name="+",
                            to="ledger.table",
                        ),
                    ),
                    (
                        "player",
                        models.ForeignKey(
                            db_index=False,
                            on_delete=django.db.models.deletion.PROTECT,
                            related_name="alerts",
                            to="ledger.player",
                        ),
                    ),
                    (
                        "talk",
                        models.ForeignKey(
                            null=True,
                            on_delete=django.db.models.deletion.CASCADE,
                            related_name="alerts",
                            to="ledger.talk",
                        ),
                    ),
                ],
                options={
                    "ordering": ["-id"],
                    "constraints": [
                        models.UniqueConstraint(fields=("player", "day", "cause"), name="one_alert_to_a_cause")
                    ],
                },
            ),
            migrations.RemoveIndex(
                model_name="round",
                name="rounds_by_dealer",
            ),
            migrations.RemoveIndex(
                model_name="wager",
                name="wagers_by_player",
            ),
            migrations.AddField(
                model_name="book",
                name="turn",
                field=models.BigIntegerField(db_default=0, help_text="How often its table has been locked."),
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
                model_name="limit",
                name="withdrawn_at",
                field=models.DateTimeField(null=True),
            ),
            migrations.AddField(
                model_name="limit",
                name="withdrawn_because",
                field=models.TextField(blank=True),
            ),
            migrations.AddField(
                model_name="limit",
                name="withdrawn_by",
                field=models.CharField(blank=True, max_length=200),
            ),
            migrations.AddField(
                model_name="openround",
                name="course",
                field=models.JSONField(db_default={}),
            ),
            migrations.AddField(
                model_name="receipt",
                name="packed",
                field=models.BinaryField(help_text="The answer, deflated.", null=True),
            ),
            migrations.AddField(
                model_name="round",
                name="outcome",
                field=models.CharField(blank=True, max_length=20),
            ),
            migrations.AddField(
                model_name="round",
                name="shoe",
                field=models.CharField(blank=True, max_length=100),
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
                field=models.CharField(
                    default="", help_text="One of Pitbook's, or the name of any other.", max_length=60
                ),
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
                name="seated",
                field=django.contrib.postgres.fields.ArrayField(
                    base_field=models.TextField(),
                    db_default=[],
                    help_text="The keys of those who have lately had them.",
                    size=None,
                ),
            ),
            migrations.AddField(
                model_name="table",
                name="stated_edge",
                field=models.DecimalField(blank=True, decimal_places=5, max_digits=6, null=True),
            ),
            migrations.AddField(
                model_name="void",
                name="owing",
                field=casino.fields.PenceField(
                    default=0, help_text="What it left due from the player. Negative where the house owes it."
                ),
            ),
            migrations.AddField(
                model_name="wager",
                name="bet_on",
                field=models.CharField(blank=True, max_length=40),
            ),
            migrations.AlterField(
                model_name="book",
                name="kind",
                field=models.CharField(
                    choices=[("table", "Table"), ("history", "History"), ("pool", "Pool"), ("cage", "Cage")],
                    max_length=10,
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
                model_name="limit",
                name="wager",
                field=models.CharField(max_length=30),
            ),
            migrations.AlterField(
                model_name="openround",
                name="pool",
                field=models.ForeignKey(
                    db_constraint=False,
                    db_index=False,
                    null=True,
                    on_delete=django.db.models.deletion.DO_NOTHING,
                    related_name="+",
                    to="ledger.pool",
                ),
            ),
            migrations.AlterField(
                model_name="openround",
                name="reference",
                field=models.CharField(max_length=100),
            ),
            migrations.RunSQL(  # in one rewriting of the table
                sql="""ALTER TABLE ledger_receipt
                ALTER key TYPE uuid USING left(encode(sha256(convert_to(key, 'UTF8')), 'hex'), 32)::uuid,
                ALTER fingerprint TYPE bytea USING decode(left(fingerprint, 24), 'hex')""",
                state_operations=[
                    migrations.AlterField(
                        model_name="receipt",
                        name="key",
                        field=models.UUIDField(help_text="The first half of its SHA-256."),
                    ),
                    migrations.AlterField(
                        model_name="receipt",
                        name="fingerprint",
                        field=models.BinaryField(help_text="Of the request."),
                    ),
                ],
            ),
            migrations.RemoveField(model_name="entry", name="previous"),
            migrations.RemoveField(model_name="entry", name="digest"),
            migrations.AlterField(
                model_name="receipt",
                name="answer",
                field=models.TextField(db_default="", help_text="As release 1.0.0 kept it."),
            ),
            migrations.AlterField(
                model_name="round",
                name="house_cards",
                field=models.TextField(blank=True),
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
            migrations.AlterField(
                model_name="wager",
                name="cards",
                field=models.TextField(blank=True),
            ),
            migrations.RunSQL(  # Django cannot change a composite key
                sql="ALTER TABLE ledger_wager DROP CONSTRAINT ledger_wager_pkey,\n    ADD CONSTRAINT ledger_wager_pkey PRIMARY KEY (entry_id, seat, wager, bet_on)",
                state_operations=[
                    migrations.AlterField(
                        model_name="wager",
                        name="pk",
                        field=models.CompositePrimaryKey(
                            "entry_id",
                            "seat",
                            "wager",
                            "bet_on",
                            blank=True,
                            editable=False,
                            primary_key=True,
                            serialize=False,
                        ),
                    )
                ],
            ),
            migrations.AlterField(
                model_name="wager",
                name="wager",
                field=models.CharField(max_length=30),
            ),
            migrations.AddIndex(
                model_name="entry",
                index=models.Index(fields=["at", "id"], name="entries_by_time"),
            ),
            migrations.AddIndex(
                model_name="round",
                index=models.Index(
                    django.db.models.functions.text.Lower("dealer"),
                    models.F("played_on"),
                    condition=models.Q(("dealer", ""), _negated=True),
                    name="rounds_by_dealer",
                ),
            ),
            migrations.AddIndex(
                model_name="wager",
                index=models.Index(
                    django.db.models.functions.text.Lower("player"),
                    models.F("round"),
                    condition=models.Q(("player", ""), _negated=True),
                    name="wagers_by_player",
                ),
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
            migrations.AddIndex(
                model_name="entry",
                index=models.Index(
                    condition=models.Q(("kind__in", ("misdeal", "reversal", "void"))),
                    fields=["booked_on"],
                    name="taken_back",
                ),
            ),
            migrations.AddIndex(
                model_name="slip",
                index=models.Index(fields=["at"], name="ledger_slip_at_9d6137_idx"),
            ),
        )
    ]
