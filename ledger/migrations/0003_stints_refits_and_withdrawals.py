import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import casino.fields


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_withdrawals"),
        ("ledger", "0002_guards"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LargeWin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reference", models.CharField(max_length=100)),
                ("seat", models.SmallIntegerField()),
                ("played_on", models.DateField()),
                ("player", models.CharField(blank=True, max_length=100)),
                ("dealer", models.CharField(blank=True, max_length=150)),
                ("amount", casino.fields.PenceField(help_text="The most that it stood at.")),
                ("cap", casino.fields.PenceField()),
            ],
        ),
        migrations.CreateModel(
            name="Refit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                ("by", models.CharField(max_length=200)),
                (
                    "dealt_by",
                    models.CharField(choices=[("hand", "By hand"), ("server", "By the server")], max_length=10),
                ),
            ],
            options={
                "ordering": ["-at", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Stint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("began_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-began_at", "-id"],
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
            model_name="largewin",
            name="table",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.table"
            ),
        ),
        migrations.AddField(
            model_name="refit",
            name="paytable",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="games.paytable"),
        ),
        migrations.AddField(
            model_name="refit",
            name="pool",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.pool"
            ),
        ),
        migrations.AddField(
            model_name="refit",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="refits", to="ledger.table"
            ),
        ),
        migrations.AddField(
            model_name="stint",
            name="dealer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="stint",
            name="table",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="stints", to="ledger.table"
            ),
        ),
        migrations.AddConstraint(
            model_name="largewin",
            constraint=models.UniqueConstraint(fields=("reference", "seat"), name="one_large_win_to_a_hand"),
        ),
        migrations.AddIndex(
            model_name="stint",
            index=models.Index(fields=["table", "ended_at"], name="ledger_stin_table_i_3b50c1_idx"),
        ),
        migrations.AddConstraint(
            model_name="stint",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("table",), name="one_dealer_at_a_time"
            ),
        ),
    ]
