"""A seat may hold several bets of one wager, and a round an outcome, a shoe and any number of cards."""

from django.db import migrations, models

KEY = """ALTER TABLE ledger_wager DROP CONSTRAINT ledger_wager_pkey,
    ADD CONSTRAINT ledger_wager_pkey PRIMARY KEY (entry_id, seat, wager, bet_on)"""


def text(length: int) -> models.CharField:
    return models.CharField(blank=True, max_length=length, default="")


class Migration(migrations.Migration):
    dependencies = [("ledger", "0004_fill_and_guard")]
    operations = [
        migrations.AddField("round", "outcome", text(20), preserve_default=False),
        migrations.AddField("round", "shoe", text(100), preserve_default=False),
        migrations.AddField("wager", "bet_on", text(40), preserve_default=False),
        migrations.AlterField("round", "house_cards", models.TextField(blank=True)),
        migrations.AlterField("wager", "cards", models.TextField(blank=True)),
        migrations.AlterField("wager", "wager", models.CharField(max_length=30)),
        migrations.AlterField("limit", "wager", models.CharField(max_length=30)),
        migrations.RunSQL(  # Django cannot change a composite key
            KEY,
            state_operations=[
                migrations.AlterField(
                    "wager", "pk", models.CompositePrimaryKey("entry_id", "seat", "wager", "bet_on", serialize=False)
                )
            ],
        ),
    ]
