"""Keeping what each player's hands were worth, day by day."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

import msgspec

from casino import sql
from casino.codes import folded
from casino.days.calendar import Calendar
from casino.money import Pence
from ledger.journal.events import RoundSettled
from ledger.players.meeting import meet_many
from reports.statistics.tally import Worth

SPELL = timedelta(minutes=5)
SPELLS = 300
BETS_KEPT = 10  # at each end of a day, to see whether they climb

_SUMS = ("hands", "laid", "staked", "win", "payout_errors", "theoretical", "decisions")
_ADD = f"""
INSERT INTO reports_playerday AS kept SELECT * FROM json_populate_recordset(NULL::reports_playerday, %s)
ON CONFLICT (key, day, table_id, version_id) DO UPDATE SET
    {", ".join(f"{name} = kept.{name} + excluded.{name}" for name in _SUMS)},
    first_at = least(kept.first_at, excluded.first_at),
    last_at = greatest(kept.last_at, excluded.last_at),
    spells = kept.spells | excluded.spells,
    first_bets = (kept.first_bets || excluded.first_bets)[1:{BETS_KEPT}],
    last_bets = (excluded.last_bets || kept.last_bets)[1:{BETS_KEPT}]
"""


class _Day(msgspec.Struct, gc=False):
    first_at: datetime
    last_at: datetime
    hands: int = 0
    laid: Pence = 0
    staked: Pence = 0
    win: Pence = 0
    payout_errors: Pence = 0
    theoretical: int = 0
    decisions: int = 0
    spells: int = 0
    bets: list[Pence] = []


class PlayerDays:
    def __init__(self, table_id: int, calendar: Calendar) -> None:
        self.table_id, self.calendar = table_id, calendar
        self._days: dict[tuple[str, date, int], _Day] = {}
        self._keys: dict[str, str] = {}

    def add(self, round: RoundSettled, version_id: int, worths: Iterable[Worth], *, is_new: bool) -> None:
        """A void changes the money, but not when they played or how they bet."""
        at, keys = round.played_at, self._keys
        spell = 1 << min(max(0, (at - self.calendar.start_of(round.played_on)) // SPELL), SPELLS - 1)
        for worth in worths:
            if (key := keys.get(worth.player)) is None:
                key = keys[worth.player] = folded(worth.player)
            if (day := self._days.get(place := (key, round.played_on, version_id))) is None:
                day = self._days[place] = _Day(at, at)
            day.hands += worth.hands
            day.laid += worth.laid
            day.staked += worth.staked
            day.win += worth.win
            day.payout_errors += worth.payout_errors
            day.theoretical += worth.theoretical
            day.decisions += worth.decisions
            if is_new:
                day.first_at, day.last_at, day.spells = min(day.first_at, at), max(day.last_at, at), day.spells | spell
                day.bets.append(worth.laid)

    def save(self) -> None:
        rows = [
            {
                **msgspec.structs.asdict(day),
                "key": key,
                "day": played_on,
                "table_id": self.table_id,
                "version_id": version_id,
                "first_bets": day.bets[:BETS_KEPT],
                "last_bets": day.bets[: -BETS_KEPT - 1 : -1],
                "spells": f"{day.spells:0{SPELLS}b}",
                "bets": None,
            }
            for (key, played_on, version_id), day in self._days.items()
        ]
        if rows:
            sql.execute(_ADD, [msgspec.json.encode(rows).decode()])
            meet_many(reversed(self._keys))  # the first spelling is the one that stays
