import datetime

import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

import casino.fields
import reports.rollups.models
from casino.postgresql.operations import Together


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "0003_the_whole_floor"),
        ("casino", "__first__"),
        ("games", "0003_the_whole_floor"),
        ("ledger", "0003_the_whole_floor"),
        ("reports", "0002_guards"),
    ]

    operations = [
        Together(
            migrations.CreateModel(
                name="Case",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    (
                        "kind",
                        models.CharField(
                            choices=[
                                ("threshold", "Threshold"),
                                ("structuring", "Structuring"),
                                ("little_play", "Little play"),
                                ("barred", "Barred"),
                                ("safer_gambling", "Safer gambling"),
                            ],
                            max_length=20,
                        ),
                    ),
                    ("cause", models.TextField(help_text="What tells it from the others of its kind and day.")),
                    ("day", models.DateField(db_index=True)),
                    ("amount", casino.fields.PenceField(null=True)),
                    ("reason", models.TextField()),
                    ("opened_at", models.DateTimeField()),
                    (
                        "state",
                        models.CharField(
                            choices=[("open", "Open"), ("taken", "Taken"), ("closed", "Closed")],
                            db_index=True,
                            default="open",
                            max_length=10,
                        ),
                    ),
                    ("owner", models.CharField(blank=True, max_length=150)),
                    ("finding", models.TextField(blank=True)),
                    ("closed_at", models.DateTimeField(null=True)),
                    (
                        "player",
                        models.ForeignKey(
                            null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.player"
                        ),
                    ),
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
                    "ordering": ["-id"],
                    "constraints": [
                        models.UniqueConstraint(fields=("kind", "day", "cause"), name="one_case_to_a_cause")
                    ],
                },
            ),
            migrations.CreateModel(
                name="ClosedMonth",
                fields=[
                    ("month", models.DateField(help_text="Its first day.", primary_key=True, serialize=False)),
                    ("duty", models.BigIntegerField(help_text="What it added, as it was then worked out.")),
                    ("history", models.JSONField(help_text="How long each book of imported history was.")),
                    ("machines", models.JSONField(help_text="Each machine's top stake and top prize, by its id.")),
                    (
                        "approval",
                        models.OneToOneField(
                            on_delete=django.db.models.deletion.PROTECT, related_name="+", to="casino.approval"
                        ),
                    ),
                    (
                        "pack",
                        models.OneToOneField(
                            on_delete=django.db.models.deletion.PROTECT, related_name="+", to="reports.export"
                        ),
                    ),
                ],
                options={
                    "ordering": ["month"],
                },
            ),
            migrations.CreateModel(
                name="Coding",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("account", models.CharField(max_length=40)),
                    (
                        "type",
                        models.CharField(
                            choices=[
                                ("Asset", "Asset"),
                                ("Liability", "Liability"),
                                ("Equity", "Equity"),
                                ("Income", "Income"),
                                ("Expense", "Expense"),
                            ],
                            max_length=10,
                        ),
                    ),
                    ("code", models.CharField(blank=True, max_length=10)),
                    ("tax_rate", models.CharField(max_length=50)),
                    (
                        "from_day",
                        models.DateField(
                            default=datetime.date(1, 1, 1),
                            help_text="Earlier days keep the code that they were exported with.",
                        ),
                    ),
                ],
                options={
                    "ordering": ["id"],
                },
            ),
            migrations.CreateModel(
                name="HourTotal",
                fields=[
                    (
                        "pk",
                        models.CompositePrimaryKey(
                            "table_id", "day", "hour", blank=True, editable=False, primary_key=True, serialize=False
                        ),
                    ),
                    ("day", models.DateField(db_index=True)),
                    ("hour", models.DateTimeField(help_text="When it began.")),
                    (
                        "spells",
                        models.SmallIntegerField(help_text="A bit for each five minutes in which a round was played."),
                    ),
                    ("rounds", models.IntegerField()),
                    ("hands", models.IntegerField()),
                    ("laid", casino.fields.PenceField(help_text="Before any raise, double or playoff.")),
                    ("win", casino.fields.PenceField()),
                    (
                        "theoretical",
                        models.DecimalField(decimal_places=0, help_text="In millionths of a penny.", max_digits=30),
                    ),
                    (
                        "table",
                        models.ForeignKey(
                            db_constraint=False,
                            db_index=False,
                            on_delete=django.db.models.deletion.DO_NOTHING,
                            related_name="+",
                            to="ledger.table",
                        ),
                    ),
                ],
            ),
            migrations.CreateModel(
                name="MorningMail",
                fields=[
                    ("day", models.DateField(primary_key=True, serialize=False)),
                    ("is_final", models.BooleanField()),
                    ("sent_at", models.DateTimeField()),
                ],
            ),
            migrations.CreateModel(
                name="PlayerDay",
                fields=[
                    (
                        "pk",
                        models.CompositePrimaryKey(
                            "key",
                            "day",
                            "table_id",
                            "version_id",
                            blank=True,
                            editable=False,
                            primary_key=True,
                            serialize=False,
                        ),
                    ),
                    ("key", models.TextField()),
                    ("day", models.DateField(db_index=True)),
                    ("hands", models.IntegerField()),
                    ("laid", casino.fields.PenceField(help_text="Before any raise, double or playoff.")),
                    ("staked", casino.fields.PenceField()),
                    ("win", casino.fields.PenceField()),
                    ("payout_errors", casino.fields.PenceField()),
                    (
                        "theoretical",
                        models.DecimalField(decimal_places=0, help_text="In millionths of a penny.", max_digits=30),
                    ),
                    ("decisions", models.DecimalField(decimal_places=0, help_text="The same.", max_digits=30)),
                    ("first_at", models.DateTimeField()),
                    ("last_at", models.DateTimeField()),
                    ("spells", reports.rollups.models.SpellsField(help_text="When they played.")),
                    (
                        "first_bets",
                        django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                    ),
                    (
                        "last_bets",
                        django.contrib.postgres.fields.ArrayField(
                            base_field=models.BigIntegerField(), help_text="From the latest.", size=None
                        ),
                    ),
                    (
                        "table",
                        models.ForeignKey(
                            db_constraint=False,
                            db_index=False,
                            on_delete=django.db.models.deletion.DO_NOTHING,
                            related_name="+",
                            to="ledger.table",
                        ),
                    ),
                    (
                        "version",
                        models.ForeignKey(
                            db_constraint=False,
                            db_index=False,
                            on_delete=django.db.models.deletion.DO_NOTHING,
                            related_name="+",
                            to="games.paytableversion",
                        ),
                    ),
                ],
            ),
            migrations.CreateModel(
                name="PlaySpan",
                fields=[
                    (
                        "pk",
                        models.CompositePrimaryKey(
                            "book_id", "day", blank=True, editable=False, primary_key=True, serialize=False
                        ),
                    ),
                    ("day", models.DateField(db_index=True, verbose_name="played on")),
                    ("first", models.BigIntegerField()),
                    ("last", models.BigIntegerField()),
                    ("last_change", models.BigIntegerField(help_text="That, or a later void of one of them.")),
                    (
                        "book",
                        models.ForeignKey(
                            db_constraint=False,
                            db_index=False,
                            on_delete=django.db.models.deletion.DO_NOTHING,
                            related_name="+",
                            to="ledger.book",
                        ),
                    ),
                ],
            ),
            migrations.CreateModel(
                name="RatesFile",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("source", models.TextField(blank=True, help_text="Empty where the casino has no duty.")),
                    (
                        "is_shipped",
                        models.BooleanField(default=False, help_text="It follows the file that each release brings."),
                    ),
                    ("by", models.CharField(max_length=200)),
                    ("at", models.DateTimeField()),
                ],
                options={
                    "ordering": ["id"],
                },
            ),
            migrations.CreateModel(
                name="ShoeTotal",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("shoe", models.CharField(max_length=100)),
                    ("day", models.DateField(help_text="Of its latest round.")),
                    (
                        "version",
                        models.CharField(help_text="The digest of that round's paytable version.", max_length=64),
                    ),
                    ("cards", models.JSONField(help_text="How often each has been seen.")),
                    ("count", models.JSONField(default=dict, help_text="At blackjack, a ShoeCount.")),
                    (
                        "table",
                        models.ForeignKey(
                            db_index=False,
                            on_delete=django.db.models.deletion.CASCADE,
                            related_name="+",
                            to="ledger.table",
                        ),
                    ),
                ],
                options={
                    "constraints": [models.UniqueConstraint(fields=("table", "shoe"), name="one_total_a_shoe")],
                },
            ),
            migrations.CreateModel(
                name="Sitting",
                fields=[
                    (
                        "pk",
                        models.CompositePrimaryKey(
                            "table_id",
                            "day",
                            "role",
                            "name",
                            "detail",
                            blank=True,
                            editable=False,
                            primary_key=True,
                            serialize=False,
                        ),
                    ),
                    ("day", models.DateField()),
                    ("role", models.TextField()),
                    ("name", models.TextField()),
                    ("detail", models.TextField()),
                    ("crowd", models.IntegerField(help_text="How many had this role at the table that day.")),
                    ("record", models.JSONField(help_text="A Record.")),
                    ("unchecked_since", models.BigIntegerField(help_text="As for a DayTotal.", null=True)),
                    (
                        "table",
                        models.ForeignKey(
                            db_constraint=False,
                            db_index=False,
                            on_delete=django.db.models.deletion.DO_NOTHING,
                            related_name="+",
                            to="ledger.table",
                        ),
                    ),
                ],
                options={
                    "indexes": [
                        models.Index(
                            condition=models.Q(("name", ""), _negated=True),
                            fields=["name", "role", "day"],
                            name="sittings_by_name",
                        ),
                        models.Index(
                            condition=models.Q(("name", "")), fields=["table", "day"], name="unnamed_sittings"
                        ),
                        models.Index(
                            condition=models.Q(("unchecked_since__isnull", False)),
                            fields=["table"],
                            name="unchecked_sittings",
                        ),
                    ],
                },
            ),
            migrations.CreateModel(
                name="Takings",
                fields=[
                    (
                        "pk",
                        models.CompositePrimaryKey(
                            "table_id",
                            "day",
                            "of_day",
                            "game",
                            "is_past",
                            blank=True,
                            editable=False,
                            primary_key=True,
                            serialize=False,
                        ),
                    ),
                    ("day", models.DateField(db_index=True, help_text="Whose revenue it is.")),
                    (
                        "of_day",
                        models.DateField(
                            db_index=True, help_text="The gaming day of the count, the reading or the round."
                        ),
                    ),
                    ("game", models.TextField(help_text="As an imported count named it. Empty is the table's own.")),
                    ("is_past", models.BooleanField(help_text="An earlier system booked it.")),
                    ("entries", models.IntegerField(help_text="How many counts, readings or rounds stand.")),
                    ("drop", casino.fields.PenceField()),
                    ("win", casino.fields.PenceField()),
                    (
                        "found",
                        casino.fields.PenceField(
                            help_text="The part of a count's win that its rounds and prizes did not give."
                        ),
                    ),
                    (
                        "variances",
                        casino.fields.PenceField(
                            help_text="Chips found over or short outside any count. They are no part of the win."
                        ),
                    ),
                    (
                        "table",
                        models.ForeignKey(
                            db_constraint=False,
                            db_index=False,
                            on_delete=django.db.models.deletion.DO_NOTHING,
                            related_name="+",
                            to="ledger.table",
                        ),
                    ),
                ],
            ),
            migrations.CreateModel(
                name="CaseNote",
                fields=[
                    (
                        "id",
                        models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID"),
                    ),
                    ("who", models.CharField(max_length=150)),
                    ("at", models.DateTimeField()),
                    ("text", models.TextField()),
                    (
                        "case",
                        models.ForeignKey(
                            on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="reports.case"
                        ),
                    ),
                ],
                options={
                    "ordering": ["id"],
                },
            ),
            migrations.RemoveConstraint(
                model_name="flag",
                name="one_flag_to_a_cause",
            ),
            migrations.AddField(
                model_name="accounttotal",
                name="balances",
                field=models.JSONField(default=dict, help_text="After its last entry."),
            ),
            migrations.AddField(
                model_name="accounttotal",
                name="first",
                field=models.BigIntegerField(default=0, help_text="The number of the day's first entry."),
            ),
            migrations.AddField(
                model_name="accounttotal",
                name="last",
                field=models.BigIntegerField(default=0),
            ),
            migrations.AddField(
                model_name="daytotal",
                name="all_bets",
                field=models.JSONField(default=dict, help_text="Where they all hang on one result, as a Together."),
            ),
            migrations.AddField(
                model_name="export",
                name="is_final",
                field=models.BooleanField(help_text="Empty for a report that does not say.", null=True),
            ),
            migrations.AddField(
                model_name="flag",
                name="closed_at",
                field=models.DateTimeField(null=True),
            ),
            migrations.AddField(
                model_name="flag",
                name="days",
                field=models.JSONField(default=dict, help_text="Each day weighed, with its strength if it stands out."),
            ),
            migrations.AddField(
                model_name="flag",
                name="grounds",
                field=models.JSONField(default=dict, help_text="Those events, as that watch keeps them."),
            ),
            migrations.AddField(
                model_name="flag",
                name="incident",
                field=models.PositiveIntegerField(
                    default=1, help_text="A cause that can come again has a flag for each time."
                ),
            ),
            migrations.AddField(
                model_name="flag",
                name="players",
                field=django.contrib.postgres.fields.ArrayField(
                    base_field=models.TextField(),
                    default=list,
                    help_text="The keys of those whom it concerns.",
                    size=None,
                ),
            ),
            migrations.AddField(
                model_name="flag",
                name="signs",
                field=django.contrib.postgres.fields.ArrayField(
                    base_field=models.TextField(),
                    default=list,
                    help_text="The cards that are out, or who is ahead.",
                    size=None,
                ),
            ),
            migrations.AddField(
                model_name="flag",
                name="staff",
                field=django.contrib.postgres.fields.ArrayField(
                    base_field=models.TextField(),
                    default=list,
                    help_text="Who dealt, asked or signed, and may not work it.",
                    size=None,
                ),
            ),
            migrations.AddField(
                model_name="flag",
                name="tables",
                field=django.contrib.postgres.fields.ArrayField(
                    base_field=models.BigIntegerField(),
                    default=list,
                    help_text="Their ids, where it may cover several.",
                    size=None,
                ),
            ),
            migrations.AddField(
                model_name="flag",
                name="watch",
                field=models.CharField(
                    blank=True, help_text="Which raised it, if it gathers many events.", max_length=30
                ),
            ),
            migrations.AddField(
                model_name="mark",
                name="balances",
                field=models.JSONField(default=dict, help_text="After that entry."),
            ),
            migrations.AlterField(
                model_name="accounttotal",
                name="day",
                field=models.DateField(db_index=True, verbose_name="booked on"),
            ),
            migrations.AlterField(
                model_name="flag",
                name="cause",
                field=models.TextField(
                    help_text="What was found, or where: a hand, a count, a table's cards, a person."
                ),
            ),
            migrations.AlterField(
                model_name="flag",
                name="kind",
                field=models.CharField(
                    choices=[
                        ("over_cap", "Over the cap"),
                        ("hold", "Hold"),
                        ("payout_error", "Payout error"),
                        ("outside_limits", "Outside limits"),
                        ("no_session", "Table not open"),
                        ("wrong_game", "Wrong game"),
                        ("cards", "Cards"),
                        ("advantage_play", "Advantage play"),
                        ("favoured", "Favoured"),
                        ("voids", "Voids"),
                        ("wheel", "Wheel"),
                        ("chips", "Chips"),
                        ("cage", "Cage"),
                        ("machine", "Machine"),
                        ("books", "Books"),
                    ],
                    max_length=20,
                ),
            ),
            migrations.AddIndex(
                model_name="run",
                index=models.Index(
                    condition=models.Q(("failure", ""), _negated=True), fields=["started_at"], name="failed_runs"
                ),
            ),
            migrations.AddConstraint(
                model_name="flag",
                constraint=models.UniqueConstraint(
                    fields=("kind", "cause", "incident"), name="one_flag_to_an_incident"
                ),
            ),
            migrations.DeleteModel(
                name="Watch",
            ),
        )
    ]
