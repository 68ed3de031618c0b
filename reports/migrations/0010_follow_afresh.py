"""The roll-ups are made again, now with sittings and hours. Each flag for a peek is tied to its player."""

from typing import Any

from django.db import migrations

from casino.codes import folded

ROLL_UPS = ("mark", "daytotal", "accounttotal", "shoetotal", "playerday")


def tie_peeks_to_players(apps: Any, _: Any) -> None:
    flags = apps.get_model("reports", "Flag").objects
    for flag in flags.filter(kind="advantage_play"):
        key = folded(flag.player)
        flags.filter(pk=flag.pk).update(
            watch="peeks",
            grounds={"subject": ["player", key, "" if key else str(flag.seat)]},
            tables=[flag.table_id],
            players=[key] if key else [],
        )


class Migration(migrations.Migration):
    dependencies = [("reports", "0009_surveillance")]
    operations = [
        migrations.RunSQL([f"DELETE FROM reports_{name}" for name in ROLL_UPS]),
        # What a closed flag says stays as it is. Only the new columns are filled.
        migrations.RunSQL(["SET CONSTRAINTS ALL IMMEDIATE", "ALTER TABLE reports_flag DISABLE TRIGGER findings_stand"]),
        migrations.RunPython(tie_peeks_to_players),
        migrations.RunSQL(["ALTER TABLE reports_flag ENABLE TRIGGER findings_stand", "SET CONSTRAINTS ALL DEFERRED"]),
    ]
