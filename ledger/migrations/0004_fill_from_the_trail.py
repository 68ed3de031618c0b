"""Read who dealt, and each refit, out of the trail. Then sign out whoever may deal no more."""

from typing import Any

from django.db import migrations
from django.db.models import Q
from django.utils import timezone


def fill_in_stints(apps: Any, _: Any) -> None:
    stint = apps.get_model("ledger", "Stint")
    tables = apps.get_model("ledger", "Table").objects.in_bulk(field_name="code")
    staff = apps.get_model("casino", "Staff").objects.in_bulk(field_name="username")
    changes = apps.get_model("casino", "TrailEntry").objects.filter(
        action__in=["Dealer signed in", "Dealer signed out", "Table closed"], subject__in=tables
    )
    stints: list[Any] = []
    at_table: dict[str, Any] = {}
    for entry in changes.order_by("id").iterator():
        if last := at_table.pop(entry.subject, None):
            last.ended_at = max(entry.at, last.began_at)
        if entry.action == "Dealer signed in" and entry.who in staff:
            at_table[entry.subject] = stint(table=tables[entry.subject], dealer=staff[entry.who], began_at=entry.at)
            stints.append(at_table[entry.subject])
    stint.objects.bulk_create(stints, batch_size=1000)


def fill_in_refits(apps: Any, _: Any) -> None:
    tables, pools, refits = (apps.get_model("ledger", name).objects for name in ("Table", "Pool", "Refit"))
    paytables = apps.get_model("games", "Paytable").objects
    for entry in apps.get_model("casino", "TrailEntry").objects.filter(action="Table changed").order_by("id"):
        if entry.before != entry.after:
            refits.create(
                table=tables.get(code=entry.subject),
                at=entry.at,
                by=entry.who,
                paytable=paytables.get(name=entry.before["paytable"]),
                dealt_by=entry.before["dealt_by"],
                pool=pools.filter(code=entry.before["pool"]).first(),
            )


def sign_out_leavers(apps: Any, _: Any) -> None:
    may_deal = Q(dealer__is_active=True) & (Q(dealer__is_superuser=True) | Q(dealer__roles__contains=["dealer"]))
    now = timezone.now()
    for table in apps.get_model("ledger", "Table").objects.exclude(dealer=None).exclude(may_deal):
        apps.get_model("casino", "TrailEntry").objects.create(
            at=now,
            who="Pitbook",
            action="Dealer signed out",
            subject=table.code,
            before={"dealer": table.dealer.username},
        )
        table.stints.filter(ended_at=None).update(ended_at=now)
        table.dealer = None
        table.save(update_fields=["dealer"])


class Migration(migrations.Migration):
    dependencies = [("ledger", "0003_the_whole_floor"), ("casino", "0004_fill_and_guard")]
    operations = [
        migrations.RunPython(fill_in_stints),
        migrations.RunPython(fill_in_refits),
        migrations.RunPython(sign_out_leavers),
    ]
