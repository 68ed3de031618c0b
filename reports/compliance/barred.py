"""A barred player who played, or tried to."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date

from django.db.models import Q

from casino import sql
from ledger.models import Attempt, Bar, Table
from ledger.players.gate import BARRED
from reports.compliance.leads import Lead, Review
from reports.models import Case

# On any day at all, as a log, a list of exclusions or a date of birth may come long afterwards.
_FOUND = """
SELECT * FROM (
    SELECT b.id, d.day, d.table_id, 'Played' AS did, d.staked AS amount, b.key
    FROM ledger_bar b JOIN reports_playerday d ON d.key = b.key AND d.last_at >= b.starts_at AND d.first_at < b.ends_at
    WHERE b.starts_at < b.ends_at
    UNION ALL
    SELECT b.id, x.day, x.table_id, 'Bought in', x.amount, b.key
    FROM ledger_bar b JOIN ledger_exchange x ON x.key = b.key AND x.at >= b.starts_at AND x.at < b.ends_at
    WHERE x.way = 'buy_in' AND NOT EXISTS (SELECT FROM ledger_reversal WHERE entry_id = x.entry_id)
    UNION ALL
    SELECT b.id, r.day, r.table_id, 'Was rated', 0, b.key
    FROM ledger_bar b JOIN ledger_player p ON p.key = b.key JOIN ledger_rating r ON r.player_id = p.id
    WHERE r.state <> 'struck_out' AND coalesce(r.ended_at, %s) > b.starts_at AND r.began_at < b.ends_at
        AND b.starts_at < b.ends_at
) found WHERE NOT EXISTS (
    SELECT FROM reports_case c JOIN ledger_player p ON p.id = c.player_id JOIN ledger_player own ON own.key = found.key
    WHERE c.kind = 'barred' AND c.day = found.day AND c.day < %s AND p.person = own.person
        AND (c.amount IS NOT NULL OR found.did <> 'Played')
)
ORDER BY day, did DESC, table_id
"""


def barred(review: Review) -> Iterator[Lead]:
    did: defaultdict[tuple[str, date], list[str]] = defaultdict(list)
    found, money = sql.fetch_all(_FOUND, [review.now, review.since]), review.casino.money
    bars, tables = Bar.objects.in_bulk({row[0] for row in found}), dict(Table.objects.values_list("pk", "code"))
    amounts: Counter[tuple[str, date]] = Counter()
    places: dict[tuple[str, date], tuple[int | None, str]] = {}
    for bar_id, day, table_id, what, amount, key in found:
        bar, place = bars.get(bar_id), (review.person(key), day)
        how_much = f" ({money(amount)})" if amount else ""
        if bar and (told := f"{what} at {tables.get(table_id, 'the cage')}{how_much}.") not in did[place]:
            did[place].append(told)
            amounts[place] += amount if what == "Played" else 0
            places.setdefault(place, (table_id, str(bar)))
    on_those_days = Q(day__gte=review.since) | Q(day__in={day for _, day in did})
    for attempt in Attempt.objects.filter(on_those_days, code=BARRED).order_by("pk"):
        if (place := (review.person(attempt.key), attempt.day)) in did or attempt.day >= review.since:
            did[place].append(f"Was refused {attempt.what}.")
    for place, things in did.items():
        table_id, why = places.get(place) or (None, str(Bar.objects.filter(key=place[0]).last() or "Barred"))
        reason = f"{why}. {' '.join(list(dict.fromkeys(things))[:20])}"
        yield Lead(Case.Kind.BARRED, *place, reason, amounts[place] or None, table_id)
