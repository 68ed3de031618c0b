"""Make a player of each reference in the books, and find the money that machines have taken and paid."""

from typing import Any

from django.db import migrations

from casino.codes import folded

EXCHANGES = """
INSERT INTO ledger_exchange (entry_id, key, way, amount, table_id, day, at)
SELECT e.id, '', CASE WHEN p.amount > 0 THEN 'buy_in' ELSE 'cash_out' END, abs(p.amount), b.table_id, e.booked_on, e.at
FROM ledger_posting p JOIN ledger_entry e ON e.id = p.entry_id JOIN ledger_book b ON b.id = e.book_id
WHERE p.account = 'machine_cash' AND e.line::json #>> '{event,purpose}' IN ('credit_in', 'cash_out');
SET CONSTRAINTS ALL IMMEDIATE;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_exchange
    FOR EACH STATEMENT EXECUTE FUNCTION pitbook_refuse();
SET CONSTRAINTS ALL DEFERRED;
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
    dependencies = [("ledger", "0008_players")]
    operations = [migrations.RunPython(meet_the_players), migrations.RunSQL([EXCHANGES])]
