"""The accountant's tables. The roll-ups are made again, now with takings."""

import datetime

import django.db.models.deletion
from django.db import migrations, models

import casino.fields

ROLL_UPS = ("mark", "daytotal", "accounttotal", "shoetotal", "playerday", "hourtotal", "sitting")
GUARD = """
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON reports_{}
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse()
"""


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "0008_month_end"),
        ("ledger", "0010_the_course_of_a_round"),
        ("reports", "0010_follow_afresh"),
    ]

    operations = [
        migrations.CreateModel(
            name="Coding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
            name="MorningMail",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                ("is_final", models.BooleanField()),
                ("sent_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="RatesFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
        migrations.AddField(
            model_name="export",
            name="is_final",
            field=models.BooleanField(help_text="Empty for a report that does not say.", null=True),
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
                    models.DateField(db_index=True, help_text="The gaming day of the count, the reading or the round."),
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
        migrations.RunSQL([GUARD.format(name) for name in ("coding", "ratesfile", "closedmonth")]),
        migrations.RunSQL([f"DELETE FROM reports_{name}" for name in ROLL_UPS]),
    ]
