"""A reference that the books have not held before becomes a player with no name."""

from collections.abc import Iterable

from casino import sql
from casino.codes import folded
from ledger.journal.events import write_line
from ledger.models import Player

# In order of key, so that two of these cannot wait for each other.
_MEET = """
INSERT INTO ledger_player (key, person, reference)
SELECT key, key, value FROM json_each_text(%s) met WHERE NOT EXISTS (SELECT FROM ledger_player WHERE key = met.key)
ORDER BY key ON CONFLICT DO NOTHING
"""


def meeting(references: Iterable[str]) -> tuple[str, str]:
    """The statement and its parameter, for a batch to send."""
    return _MEET, write_line({folded(reference): reference for reference in references if reference}).decode()


def meet(references: Iterable[str]) -> None:
    statement, spelt = meeting(references)
    sql.execute(statement, [spelt])


def meet_many(references: Iterable[str]) -> None:
    """It waits for any list that is being imported, as each could come to hold a new record that the other needs."""
    spelt = {folded(reference): reference for reference in references if reference}
    if Player.objects.filter(key__in=spelt).count() < len(spelt):
        sql.lock(sql.Lock.RECORDS, shared=True)
        meet(spelt.values())


def player_for(reference: str) -> Player:
    if (player := Player.objects.known_as(reference)) is None:
        meet([reference])
        return Player.objects.get(key=folded(reference))
    return player
