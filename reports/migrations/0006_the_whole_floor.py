"""Flags for the cage and for machines."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reports", "0005_shoes_and_all_bets"),
    ]

    operations = [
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
                    ("chips", "Chips"),
                    ("cage", "Cage"),
                    ("machine", "Machine"),
                    ("books", "Books"),
                ],
                max_length=20,
            ),
        ),
    ]
