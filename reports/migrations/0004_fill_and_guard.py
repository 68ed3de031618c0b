"""Give each flag its days, its time of closing and its player, and tell a casino whose chips a save may have multiplied.

The roll-ups are cleared, for the jobs to make again with all that they now hold.
"""

from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations
from django.utils import timezone

from casino.codes import folded

GUARDS = """
SET CONSTRAINTS ALL IMMEDIATE;
CREATE TRIGGER findings_stand BEFORE UPDATE ON reports_flag FOR EACH ROW
    WHEN (OLD.state = 'closed' AND to_jsonb(OLD) - 'to_send' <> to_jsonb(NEW) - 'to_send')
    EXECUTE FUNCTION pitbook_refuse();
DO $$
DECLARE name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['coding', 'ratesfile', 'closedmonth'] LOOP
        EXECUTE format(
            'CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I
                FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse()', 'reports_' || name);
    END LOOP;
END $$;
SET CONSTRAINTS ALL DEFERRED;
"""
CLOSED_AT = """
UPDATE reports_flag f SET closed_at = coalesce(
    (SELECT max(at) FROM reports_note WHERE flag_id = f.id AND text = 'Closed: ' || f.finding), raised_at
) WHERE state = 'closed'
"""


def fill_in_days(apps: Any, _: Any) -> None:
    """So that what a flag has already weighed raises no other."""
    flags = apps.get_model("reports", "Flag").objects
    for flag in flags.filter(kind__in=["hold", "cards"]):
        totals = apps.get_model("reports", "DayTotal").objects.filter(table=flag.table_id)
        played = totals.filter(day__range=(flag.first_day, flag.last_day)).values_list("day", flat=True)
        flags.filter(pk=flag.pk).update(days=dict.fromkeys(map(str, played), flag.strength))
    flags.filter(kind="advantage_play").update(period="life")  # it weighed every hand up to its day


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


def flag_multiplied_chips(apps: Any, _: Any) -> None:
    """They are not put right unasked, as floats may since have been counted in them."""
    saves = apps.get_model("casino", "TrailEntry").objects.filter(action="Casino changed", after__has_key="chips")
    if (first := saves.order_by("id").first()) is None:
        return
    casino, now = apps.get_model("casino", "Casino").objects.get(), timezone.now()
    day, chips = _gaming_day(casino, first.at), [f"{chip // 100}.{chip % 100:02}" for chip in casino.chips]
    reason = (
        f"Saving the Casino page on {day:%-d %b %Y} may have multiplied the chips by 100. Before, they were "
        f"{', '.join(first.before['chips'])}. They are now {', '.join(chips)}. Correct them on the Casino page, and "
        "check the openers, closers and slips since."
    )
    apps.get_model("reports", "Flag").objects.create(
        kind="chips",
        cause="denominations",
        reason=reason,
        first_day=day,
        last_day=_gaming_day(casino, now),
        raised_at=now,
    )


def _gaming_day(casino: Any, moment: datetime) -> date:
    local = moment.astimezone(ZoneInfo(casino.time_zone))
    return local.date() - timedelta(days=local.time() < casino.day_starts)


class Migration(migrations.Migration):
    dependencies = [("reports", "0003_the_whole_floor"), ("ledger", "0006_more_guards")]
    operations = [
        migrations.RunSQL([CLOSED_AT]),
        migrations.RunPython(fill_in_days),
        migrations.RunPython(tie_peeks_to_players),
        migrations.RunPython(flag_multiplied_chips),
        migrations.RunSQL([f"DELETE FROM reports_{name}" for name in ("mark", "daytotal", "accounttotal")]),
        migrations.RunSQL([GUARDS]),
    ]
