import django.contrib.postgres.fields
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0003_stints_refits_and_withdrawals"),
        ("reports", "0002_guards"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="flag",
            name="one_flag_to_a_cause",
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
            name="incident",
            field=models.PositiveIntegerField(
                default=1, help_text="A cause that can come again has a flag for each time."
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
            model_name="watch",
            name="first_day",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="watch",
            name="incident",
            field=models.PositiveIntegerField(default=1, help_text="It starts afresh when its flag is closed."),
        ),
        migrations.AlterField(
            model_name="flag",
            name="cause",
            field=models.CharField(
                help_text="What was found, or where: a hand, a count, a table's cards.", max_length=200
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
                    ("chips", "Chips"),
                    ("books", "Books"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(fields=("kind", "cause", "incident"), name="one_flag_to_an_incident"),
        ),
    ]
