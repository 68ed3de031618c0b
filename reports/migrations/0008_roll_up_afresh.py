"""The roll-ups are made again from the journal, now with each player's part in them."""

from django.db import migrations

ROLL_UPS = ("mark", "daytotal", "accounttotal", "shoetotal", "watch")


class Migration(migrations.Migration):
    dependencies = [("reports", "0007_players")]
    operations = [migrations.RunSQL([f"DELETE FROM reports_{name}" for name in ROLL_UPS])]
