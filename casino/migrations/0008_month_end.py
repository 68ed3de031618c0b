import datetime

import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("casino", "0007_rounds_to_a_void"),
    ]

    operations = [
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
    ]
