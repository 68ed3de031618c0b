from django.db import migrations, models

CLAIM = """
DROP TRIGGER moved_only_by_entries ON ledger_book;
CREATE TRIGGER moved_only_by_entries BEFORE UPDATE OF id, name, kind, table_id, pool_id, length, head ON ledger_book
    FOR EACH ROW WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION pitbook_refuse();

-- The locks of `lock_book`, for a table that was read without them. Each statement here sees what the one before
-- it waited for.
CREATE FUNCTION pitbook_claim(book bigint, seen_turn bigint, last_closed date, players text[], at timestamptz)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('lock_timeout', '2s', true), pg_advisory_xact_lock_shared(2440757250);
    UPDATE ledger_book SET turn = turn + 1 WHERE id = book AND turn = seen_turn
        AND last_closed IS NOT DISTINCT FROM (SELECT max(day) FROM casino_closedday);
    IF FOUND THEN
        IF players = '{}' THEN
            RETURN;
        ELSIF NOT EXISTS (SELECT FROM ledger_bar WHERE key = ANY(players) AND starts_at <= at AND at < ends_at) THEN
            RETURN;
        END IF;
    END IF;
    RAISE EXCEPTION 'book % was overtaken', book USING ERRCODE = 'serialization_failure';
END $$;
"""


class Migration(migrations.Migration):
    dependencies = [("ledger", "0010_the_course_of_a_round")]
    operations = [
        migrations.AddField(
            "book", "turn", models.BigIntegerField(db_default=0, help_text="How often its table has been locked.")
        ),
        migrations.AlterField(
            "receipt", "answer", models.TextField(db_default="", help_text="As release 1.0.0 kept it.")
        ),
        migrations.AddField("receipt", "packed", models.BinaryField(null=True, help_text="The answer, deflated.")),
        migrations.RunSQL([CLAIM]),
    ]
