import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import casino.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("casino", "0001_initial"),
        ("games", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Book",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=120, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("table", "Table"), ("history", "History"), ("pool", "Pool")], max_length=10
                    ),
                ),
                ("length", models.BigIntegerField(default=0)),
                (
                    "head",
                    models.CharField(
                        default="0000000000000000000000000000000000000000000000000000000000000000", max_length=64
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("number", models.BigIntegerField()),
                ("kind", models.CharField(max_length=10)),
                ("at", models.DateTimeField()),
                ("booked_on", models.DateField()),
                ("posting_count", models.SmallIntegerField()),
                ("previous", models.CharField(max_length=64)),
                ("digest", models.CharField(max_length=64)),
                ("line", models.TextField()),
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
            options={
                "verbose_name_plural": "journal",
            },
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=100, unique=True)),
                (
                    "dealt_by",
                    models.CharField(
                        choices=[("hand", "By hand"), ("server", "By the server")],
                        default="hand",
                        max_length=10,
                        verbose_name="cards dealt",
                    ),
                ),
                (
                    "opened_at",
                    models.DateTimeField(blank=True, help_text="Empty while the table is closed.", null=True),
                ),
                (
                    "seats",
                    models.JSONField(blank=True, default=dict, help_text="The player's reference for each taken seat."),
                ),
                ("credit", casino.fields.PenceField(default=0)),
                (
                    "dealer",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "paytable",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="tables", to="games.paytable"
                    ),
                ),
            ],
            options={
                "ordering": ["code"],
            },
        ),
        migrations.CreateModel(
            name="Pool",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.SlugField(max_length=40, unique=True)),
                ("name", models.CharField(help_text="As the wall display shows it.", max_length=60)),
                ("meter", casino.fields.PenceField(default=0)),
                (
                    "paytable",
                    models.ForeignKey(
                        help_text="It gives the seed.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.paytable",
                    ),
                ),
                (
                    "successor",
                    models.ForeignKey(
                        blank=True,
                        help_text="Where its balance went on retiring.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.pool",
                    ),
                ),
            ],
            options={
                "verbose_name": "jackpot pool",
                "ordering": ["code"],
            },
        ),
        migrations.CreateModel(
            name="Terminal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60)),
                ("token_digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("issued_at", models.DateTimeField()),
                ("revoked_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["table__code", "name"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        serialize=False,
                        to="ledger.entry",
                    ),
                ),
                ("reference", models.CharField(max_length=100, verbose_name="round")),
                (
                    "source",
                    models.CharField(
                        choices=[("live", "Live"), ("late", "Late"), ("imported", "Imported"), ("misdeal", "Misdeal")],
                        max_length=10,
                    ),
                ),
                ("played_at", models.DateTimeField()),
                ("played_on", models.DateField(verbose_name="gaming day")),
                ("dealer", models.CharField(blank=True, max_length=150)),
                ("house_cards", models.CharField(blank=True, max_length=20)),
                ("win", casino.fields.PenceField()),
            ],
        ),
        migrations.CreateModel(
            name="OpenRound",
            fields=[
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="open_round",
                        serialize=False,
                        to="ledger.table",
                    ),
                ),
                ("reference", models.CharField(max_length=100, unique=True)),
                ("began_at", models.DateTimeField()),
                ("touched_at", models.DateTimeField()),
                ("dealer", models.CharField(blank=True, max_length=150)),
                ("cap", casino.fields.PenceField()),
                ("deal", models.JSONField()),
                ("decks", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Limit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("wager", models.CharField(max_length=20)),
                ("minimum", casino.fields.PenceField()),
                ("maximum", casino.fields.PenceField()),
                ("starts_at", models.DateTimeField()),
                ("set_by", models.CharField(max_length=200)),
                ("set_at", models.DateTimeField()),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="limits",
                        to="ledger.table",
                    ),
                ),
            ],
            options={
                "ordering": ["-starts_at", "-id"],
            },
        ),
        migrations.AddField(
            model_name="book",
            name="table",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="books",
                to="ledger.table",
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="pool",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="tables",
                to="ledger.pool",
            ),
        ),
        migrations.AddField(
            model_name="book",
            name="pool",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="book", to="ledger.pool"
            ),
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "entry_id", "position", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("position", models.SmallIntegerField()),
                ("account", models.CharField(max_length=40)),
                ("amount", casino.fields.PenceField(help_text="A debit is positive.")),
                (
                    "entry",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="postings",
                        to="ledger.entry",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "table_id", "key", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("key", models.CharField(max_length=255)),
                ("fingerprint", models.CharField(max_length=64)),
                ("status", models.SmallIntegerField()),
                ("answer", models.TextField()),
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
            name="Session",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("gaming_day", models.DateField(db_index=True)),
                ("shift", models.CharField(max_length=30)),
                ("opened_at", models.DateTimeField()),
                ("opener", models.JSONField()),
                ("first_entry", models.BigIntegerField()),
                ("closed_at", models.DateTimeField(null=True)),
                ("closer", models.JSONField(null=True)),
                ("last_entry", models.BigIntegerField(null=True)),
                ("counted_at", models.DateTimeField(null=True)),
                ("fills", casino.fields.PenceField(default=0)),
                ("credits", casino.fields.PenceField(default=0)),
                ("drop", casino.fields.PenceField(default=0)),
                (
                    "over",
                    casino.fields.PenceField(
                        default=0, help_text="Counted chips less recorded play. Negative when short."
                    ),
                ),
                (
                    "count_entry",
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
                        on_delete=django.db.models.deletion.PROTECT, related_name="sessions", to="ledger.table"
                    ),
                ),
            ],
            options={
                "verbose_name": "table session",
                "ordering": ["-opened_at", "-id"],
            },
        ),
        migrations.CreateModel(
            name="DropCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("amount", casino.fields.PenceField()),
                ("at", models.DateTimeField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="counts", to="ledger.session"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Slip",
            fields=[
                ("serial", models.BigIntegerField(primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("fill", "Fill"), ("credit", "Credit"), ("payout", "Payout by the cage")],
                        max_length=10,
                    ),
                ),
                ("chips", models.JSONField(default=dict)),
                ("amount", casino.fields.PenceField()),
                ("at", models.DateTimeField(help_text="When it was asked for, or for a payout when it was won.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("booked", "Booked"),
                            ("cancelled", "Cancelled"),
                            ("void", "Void"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "approval",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="casino.approval"
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slips",
                        to="ledger.session",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="slips", to="ledger.table"
                    ),
                ),
            ],
            options={
                "ordering": ["-serial"],
            },
        ),
        migrations.CreateModel(
            name="Traffic",
            fields=[
                (
                    "terminal",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        serialize=False,
                        to="ledger.terminal",
                    ),
                ),
                ("since", models.DateTimeField()),
                ("requests", models.IntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="terminal",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="terminals", to="ledger.table"
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                ("at", models.DateTimeField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Wager",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "entry_id", "seat", "wager", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("seat", models.SmallIntegerField()),
                ("wager", models.CharField(max_length=20)),
                ("stake", casino.fields.PenceField()),
                ("net", casino.fields.PenceField(help_text="What was due to the player.")),
                ("overpaid", casino.fields.PenceField()),
                ("cards", models.CharField(blank=True, max_length=20)),
                ("player", models.CharField(blank=True, max_length=100)),
                (
                    "entry",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.entry",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ledger.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Void",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.SmallIntegerField()),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.entry"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="voids",
                        to="ledger.round",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="round",
            name="table",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="rounds",
                to="ledger.table",
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="version",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="games.paytableversion",
            ),
        ),
        migrations.CreateModel(
            name="LargePayout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.SmallIntegerField()),
                ("player", models.CharField(blank=True, max_length=100)),
                ("amount", casino.fields.PenceField()),
                ("clipped", casino.fields.PenceField()),
                ("cap", casino.fields.PenceField()),
                (
                    "approval",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="payout",
                        to="casino.approval",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="large_payouts",
                        to="ledger.round",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "id",
                        django.db.models.expressions.CombinedExpression(
                            django.db.models.expressions.CombinedExpression(
                                models.F("book"), "*", models.Value(10000000000)
                            ),
                            "+",
                            models.F("number"),
                        ),
                    ),
                    ("number__gte", 1),
                ),
                name="id_is_book_and_number",
            ),
        ),
        migrations.AddField(
            model_name="openround",
            name="pool",
            field=models.ForeignKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="ledger.pool",
            ),
        ),
        migrations.AddField(
            model_name="openround",
            name="version",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="games.paytableversion",
            ),
        ),
        migrations.AddIndex(
            model_name="limit",
            index=models.Index(fields=["table", "wager", "-starts_at", "-id"], name="ledger_limi_table_i_ea6938_idx"),
        ),
        migrations.AddConstraint(
            model_name="limit",
            constraint=models.CheckConstraint(
                condition=models.Q(("maximum__gte", models.F("minimum")), ("minimum__gt", 0)), name="limits_make_sense"
            ),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("code"), name="one_table_to_a_code"
            ),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.CheckConstraint(condition=models.Q(("credit__gte", 0)), name="credit_is_never_negative"),
        ),
        migrations.AddConstraint(
            model_name="pool",
            constraint=models.CheckConstraint(condition=models.Q(("meter__gte", 0)), name="meter_is_never_negative"),
        ),
        migrations.AddConstraint(
            model_name="book",
            constraint=models.UniqueConstraint(fields=("table", "kind"), name="one_book_of_each_kind"),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_at", None)), fields=("table",), name="one_open_session"
            ),
        ),
        migrations.AddIndex(
            model_name="wager",
            index=models.Index(
                condition=models.Q(("player", ""), _negated=True), fields=["player", "round"], name="wagers_by_player"
            ),
        ),
        migrations.AddConstraint(
            model_name="void",
            constraint=models.UniqueConstraint(fields=("round", "seat"), name="a_hand_is_voided_once"),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(fields=["played_on", "played_at"], name="rounds_by_time"),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(
                condition=models.Q(("dealer", ""), _negated=True), fields=["dealer"], name="rounds_by_dealer"
            ),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(
                condition=models.Q(("source__in", ("late", "misdeal"))), fields=["source"], name="unusual_rounds"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("reference", "table"), name="one_round_to_a_reference"),
        ),
        migrations.AddConstraint(
            model_name="largepayout",
            constraint=models.UniqueConstraint(fields=("round", "seat"), name="one_payout_to_a_hand"),
        ),
    ]
