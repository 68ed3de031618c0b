import datetime

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import casino.fields
import casino.models


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "0002_guards"),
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
        migrations.CreateModel(
            name="CapChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                ("by", models.CharField(max_length=200)),
                ("was", casino.fields.PenceField()),
                ("cap", casino.fields.PenceField()),
            ],
            options={
                "ordering": ["at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("at", models.DateTimeField(db_index=True)),
                ("outcome", models.TextField()),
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
            name="comp_share",
            field=models.PositiveIntegerField(
                default=20,
                help_text="The share of a player's theoretical win that may be given back.",
                validators=[django.core.validators.MaxValueValidator(100)],
                verbose_name="comps, in per cent",
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="id_threshold",
            field=casino.fields.PenceField(
                default=200000,
                help_text="A player's identity is checked before their buy-ins, or cash-outs, reach this in a gaming day.",
                verbose_name="identity threshold",
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="keep_years",
            field=models.PositiveIntegerField(
                default=5,
                help_text="From their last visit. Then it may be erased.",
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(50)],
                verbose_name="years that a player's record is kept",
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="large_loss",
            field=casino.fields.PenceField(
                default=200000, help_text="The pit is told when a player has lost this much in a visit."
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="little_play_from",
            field=casino.fields.PenceField(
                default=100000, help_text="A cash-out this large, after little play, opens a case."
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="long_visit",
            field=models.PositiveIntegerField(
                default=5,
                help_text="The pit is told when a player has played for this long in a visit.",
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(24)],
                verbose_name="hours in a long visit",
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="morning_at",
            field=models.TimeField(
                default=datetime.time(9, 0),
                help_text="If the day is still open then, it is sent again once that day is closed.",
                verbose_name="send the morning report at",
            ),
        ),
        migrations.AddField(
            model_name="casino",
            name="morning_emails",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.EmailField(max_length=254), blank=True, default=list, size=None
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
            name="rounds_to_a_void",
            field=models.PositiveIntegerField(
                default=30,
                help_text="Honest play has at most one void or misdeal in so many rounds. Far more than that is flagged.",
                validators=[
                    django.core.validators.MinValueValidator(2),
                    django.core.validators.MaxValueValidator(10000),
                ],
                verbose_name="rounds to an honest void",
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
        migrations.AddField(
            model_name="staff",
            name="shut_outs",
            field=models.PositiveIntegerField(default=0, editable=False),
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
                        ("close_month", "close the month"),
                        ("keep_accounts", "set account codes or the rates of duty"),
                        ("import", "import files"),
                        ("keep_cage", "work the cage, count the drop or sign as a cashier"),
                        ("witness", "witness a payment at the cage"),
                        ("correct", "ask for a count to be put right"),
                        ("tend_machines", "read meters or pull a machine's cash box"),
                        ("see_players", "see players"),
                        ("enrol", "enrol a player, correct or verify a record, or enter an exclusion"),
                        ("keep_records", "merge players' records, or end an exclusion"),
                        ("comply", "do the compliance officer's work"),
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
            model_name="casino",
            name="totp_roles",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(
                    choices=[
                        ("dealer", "Dealer"),
                        ("pit_boss", "Pit boss"),
                        ("shift_manager", "Shift manager"),
                        ("cashier", "Cashier"),
                        ("auditor", "Auditor"),
                        ("compliance_officer", "Compliance officer"),
                        ("accountant", "Accountant"),
                    ],
                    max_length=20,
                ),
                blank=True,
                default=list,
                size=None,
            ),
        ),
        migrations.AlterField(
            model_name="pulse",
            name="job",
            field=models.CharField(
                choices=[
                    ("flag_large_payouts", "Flag large payouts"),
                    ("roll_up", "Roll up play"),
                    ("reconcile", "Reconcile"),
                    ("settle_abandoned_rounds", "Settle abandoned rounds"),
                    ("review_visits", "Review visits"),
                ],
                max_length=60,
                primary_key=True,
                serialize=False,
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
                    ("close_month", "close the month"),
                    ("keep_accounts", "set account codes or the rates of duty"),
                    ("import", "import files"),
                    ("keep_cage", "work the cage, count the drop or sign as a cashier"),
                    ("witness", "witness a payment at the cage"),
                    ("correct", "ask for a count to be put right"),
                    ("tend_machines", "read meters or pull a machine's cash box"),
                    ("see_players", "see players"),
                    ("enrol", "enrol a player, correct or verify a record, or enter an exclusion"),
                    ("keep_records", "merge players' records, or end an exclusion"),
                    ("comply", "do the compliance officer's work"),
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
        migrations.AlterField(
            model_name="staff",
            name="roles",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(
                    choices=[
                        ("dealer", "Dealer"),
                        ("pit_boss", "Pit boss"),
                        ("shift_manager", "Shift manager"),
                        ("cashier", "Cashier"),
                        ("auditor", "Auditor"),
                        ("compliance_officer", "Compliance officer"),
                        ("accountant", "Accountant"),
                    ],
                    max_length=20,
                ),
                blank=True,
                default=list,
                size=None,
            ),
        ),
        migrations.AddIndex(
            model_name="approval",
            index=models.Index(fields=["kind"], name="casino_appr_kind_fe5d69_idx"),
        ),
        migrations.AddIndex(
            model_name="approval",
            index=models.Index(fields=["decided_at"], name="casino_appr_decided_03471e_idx"),
        ),
    ]
