"""Give each table its game, each machine its cabinet, each void its debt and each prize its round. Guard the rest."""

from django.db import migrations

FILL = """
UPDATE ledger_table t SET game = p.game FROM games_paytable p WHERE p.id = t.paytable_id;
INSERT INTO ledger_cabinet (table_id, category, top_stake, top_prize, volatility)
    SELECT id, 'B1', 500, 1000000, 8 FROM ledger_table WHERE game = 'video_poker';

-- A prize's slip has the time of its round. If it was held, it has its payout's approval too.
UPDATE ledger_slip s SET round_id = p.round_id, seat = p.seat FROM ledger_largepayout p WHERE p.approval_id = s.approval_id;
UPDATE ledger_slip s SET round_id = (
    SELECT r.entry_id FROM ledger_round r JOIN ledger_posting p ON p.entry_id = r.entry_id AND p.account = 'cage'
    WHERE r.table_id = s.table_id AND r.played_at = s.at AND r.played_on BETWEEN s.at::date - 2 AND s.at::date + 1
    ORDER BY abs(p.amount + s.amount) LIMIT 1
) WHERE kind = 'payout' AND approval_id IS NULL;

-- What an earlier void left owing is known only for its hands together, so the first of them takes it.
ALTER TABLE ledger_void DISABLE TRIGGER append_only;
UPDATE ledger_void v SET owing = p.amount FROM ledger_posting p
    WHERE p.entry_id = v.entry_id AND p.account = 'players'
    AND v.id IN (SELECT min(id) FROM ledger_void GROUP BY entry_id);
SET CONSTRAINTS ALL IMMEDIATE;
ALTER TABLE ledger_void ENABLE TRIGGER append_only;
"""
GUARDS = """
SET CONSTRAINTS ALL IMMEDIATE;
DO $$
DECLARE name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['reversal', 'pitnote', 'handover', 'settlement', 'reading', 'pastcount'] LOOP
        EXECUTE format(
            'CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %I
                FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse()', 'ledger_' || name);
    END LOOP;
END $$;

CREATE TRIGGER never_deleted BEFORE DELETE OR TRUNCATE ON ledger_cage
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
CREATE TRIGGER counts_stand BEFORE UPDATE OR DELETE ON ledger_collection
    FOR EACH ROW WHEN (OLD.entry_id IS NOT NULL) EXECUTE FUNCTION pitbook_refuse();

-- A counted session changes only by taking a later count, which `verify` holds it to.
DROP TRIGGER counts_stand ON ledger_session;
CREATE TRIGGER counts_stand BEFORE UPDATE ON ledger_session FOR EACH ROW
    WHEN (OLD.counted_at IS NOT NULL AND (NEW.count_entry_id > OLD.count_entry_id) IS NOT TRUE)
    EXECUTE FUNCTION pitbook_refuse();
SET CONSTRAINTS ALL DEFERRED;
"""


class Migration(migrations.Migration):
    dependencies = [("ledger", "0006_the_whole_floor")]
    operations = [migrations.RunSQL([FILL]), migrations.RunSQL([GUARDS])]
