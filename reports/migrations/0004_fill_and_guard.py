"""Give each flag its days and its time of closing, and tell a casino whose chips a save may have multiplied."""

from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations
from django.utils import timezone

GUARDS = """
SET CONSTRAINTS ALL IMMEDIATE;
CREATE TRIGGER findings_stand BEFORE UPDATE ON reports_flag FOR EACH ROW
    WHEN (OLD.state = 'closed' AND to_jsonb(OLD) - 'to_send' <> to_jsonb(NEW) - 'to_send')
    EXECUTE FUNCTION pitbook_refuse();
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
    dependencies = [("reports", "0003_incidents"), ("ledger", "0004_fill_and_guard")]
    operations = [
        migrations.RunSQL([CLOSED_AT]),
        migrations.RunPython(fill_in_days),
        migrations.RunPython(flag_multiplied_chips),
        migrations.RunSQL([GUARDS]),
    ]
