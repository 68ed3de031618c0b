"""Give each table its game, each machine its cabinet, each void its debt and each prize its round.

Make a player of each reference, and find the money that machines have taken and paid.
"""

from typing import Any

from django.db import migrations

from casino.codes import folded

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
EXCHANGES = """
INSERT INTO ledger_exchange (entry_id, key, way, amount, table_id, day, at)
SELECT e.id, '', CASE WHEN p.amount > 0 THEN 'buy_in' ELSE 'cash_out' END, abs(p.amount), b.table_id, e.booked_on, e.at
FROM ledger_posting p JOIN ledger_entry e ON e.id = p.entry_id JOIN ledger_book b ON b.id = e.book_id
WHERE p.account = 'machine_cash' AND e.line::json #>> '{event,purpose}' IN ('credit_in', 'cash_out');
"""


def meet_the_players(apps: Any, schema_editor: Any) -> None:
    tables, players, wagers = (apps.get_model("ledger", name) for name in ("Table", "Player", "Wager"))
    references = set(wagers.objects.values_list("player", flat=True).distinct())
    for table in tables.objects.exclude(seats={}):
        references |= set(table.seats.values())
        tables.objects.filter(pk=table.pk).update(seated=[folded(each) for each in table.seats.values() if each])
    spelt = {folded(reference): reference for reference in sorted(references, reverse=True) if reference}
    players.objects.bulk_create((players(key=key, person=key, reference=spelt[key]) for key in sorted(spelt)), 5000)


class Migration(migrations.Migration):
    dependencies = [("ledger", "0004_fill_from_the_trail")]
    operations = [migrations.RunSQL([FILL]), migrations.RunPython(meet_the_players), migrations.RunSQL([EXCHANGES])]
