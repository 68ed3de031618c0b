"""Badges, and the settings for the cage and for counted tables."""

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import casino.fields
import casino.models


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "0004_fill_and_guard"),
    ]

    operations = [
        migrations.CreateModel(
            name="Badge",
            fields=[
                (
                    "staff",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="badge",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("number", models.CharField(max_length=12, unique=True)),
                ("pin_digest", models.CharField(blank=True, max_length=64)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("locked_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="casino",
            name="banknotes",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=casino.fields.PenceField(), default=casino.models.usual_banknotes, size=None
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="check_every",
            field=models.PositiveIntegerField(
                default=60,
                help_text="After this long, a counted table is overdue a check.",
                validators=[
                    django.core.validators.MinValueValidator(5),
                    django.core.validators.MaxValueValidator(1440),
                ],
                verbose_name="minutes between float checks",
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="noted_drop_gap",
            field=models.PositiveIntegerField(
                default=20,
                help_text="A drop this far from the buy-ins that were noted is flagged.",
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)],
                verbose_name="noted drop gap, in per cent",
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="signing_limit",
            field=casino.fields.PenceField(
                default=500000, help_text="The cage pays more than this only on a second signature."
            ),
        ),
        migrations.AddField(
            model_name="signature",
            name="by_badge",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="approval",
            name="awaits",
            field=django.contrib.postgres.fields.ArrayField(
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
                        ("import", "import files"),
                        ("keep_cage", "work the cage, count the drop or sign as a cashier"),
                        ("witness", "witness a payment at the cage"),
                        ("correct", "ask for a count to be put right"),
                        ("tend_machines", "read meters or pull a machine's cash box"),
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
        migrations.AlterField(
            model_name="signature",
            name="duty",
            field=models.CharField(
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
                    ("import", "import files"),
                    ("keep_cage", "work the cage, count the drop or sign as a cashier"),
                    ("witness", "witness a payment at the cage"),
                    ("correct", "ask for a count to be put right"),
                    ("tend_machines", "read meters or pull a machine's cash box"),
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
    ]
