"""Read the cap's history out of the trail, and end the access that staff had kept by mistake."""

from decimal import Decimal
from typing import Any

from django.db import migrations
from django.db.models import Q

GUARDS = """
SET CONSTRAINTS ALL IMMEDIATE;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON casino_capchange
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();

-- For a row that is scheduled. The trigger's argument names the column that says when it takes effect.
CREATE FUNCTION pitbook_allow_withdrawal() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE withdrawal text[] := ARRAY['withdrawn_at', 'withdrawn_by', 'withdrawn_because'];
BEGIN
    IF OLD.withdrawn_at IS NULL AND NEW.withdrawn_at < (to_jsonb(OLD) ->> TG_ARGV[0])::timestamptz
        AND to_jsonb(OLD) - withdrawal = to_jsonb(NEW) - withdrawal THEN
        RETURN NEW;
    END IF;
    RAISE EXCEPTION '% on % is refused: the record stands', TG_OP, TG_TABLE_NAME USING ERRCODE = 'restrict_violation';
END $$;
SET CONSTRAINTS ALL DEFERRED;
"""


def fill_in_the_cap(apps: Any, _: Any) -> None:
    trail, changes = (apps.get_model("casino", name).objects for name in ("TrailEntry", "CapChange"))
    for entry in trail.filter(action="Casino changed", after__has_key="cap").order_by("id"):
        was, cap = (int(100 * Decimal(values["cap"])) for values in (entry.before, entry.after))
        changes.create(at=entry.at, by=entry.who, was=was, cap=cap)


def end_stale_access(apps: Any, _: Any) -> None:
    staff = apps.get_model("casino", "Staff").objects
    staff.filter(is_active=False).update(shut_outs=1, token_digest="")
    staff.exclude(Q(is_superuser=True) | Q(roles__overlap=["auditor", "shift_manager"])).update(token_digest="")
    # A name that is nobody's may be a password.
    attempts = apps.get_model("axes", "AccessAttempt").objects
    attempts.exclude(username__in=staff.values("username")).delete()


class Migration(migrations.Migration):
    dependencies = [("casino", "0003_the_whole_floor"), ("axes", "0010_accessattemptexpiration")]
    operations = [
        migrations.RunPython(fill_in_the_cap),
        migrations.RunPython(end_stale_access),
        migrations.RunSQL([GUARDS]),
    ]
