"""Read who dealt, and each refit, out of the trail. Then sign out whoever may deal no more."""

from typing import Any

from django.db import migrations
from django.db.models import Q
from django.utils import timezone

GUARDS = """
SET CONSTRAINTS ALL IMMEDIATE;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_refit
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();

CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON ledger_stint
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER only_ended BEFORE UPDATE ON ledger_stint FOR EACH ROW
    WHEN (OLD.ended_at IS NOT NULL OR to_jsonb(OLD) - 'ended_at' <> to_jsonb(NEW) - 'ended_at')
    EXECUTE FUNCTION pitbook_refuse();

CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON ledger_largewin
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER only_grows BEFORE UPDATE ON ledger_largewin FOR EACH ROW
    WHEN (NEW.amount < OLD.amount OR to_jsonb(OLD) - 'amount' <> to_jsonb(NEW) - 'amount')
    EXECUTE FUNCTION pitbook_refuse();

DROP TRIGGER append_only ON ledger_limit;
CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON ledger_limit
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER only_withdrawn BEFORE UPDATE ON ledger_limit
    FOR EACH ROW EXECUTE FUNCTION pitbook_allow_withdrawal('starts_at');
SET CONSTRAINTS ALL DEFERRED;
"""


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
    dependencies = [("ledger", "0003_stints_refits_and_withdrawals"), ("casino", "0004_fill_and_guard")]
    operations = [
        migrations.RunPython(fill_in_stints),
        migrations.RunPython(fill_in_refits),
        migrations.RunPython(sign_out_leavers),
        migrations.RunSQL([GUARDS]),
    ]
