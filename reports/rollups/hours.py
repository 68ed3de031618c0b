"""Keeping each hour's play, for the floor and the figures of yield."""

from collections.abc import Iterable
from datetime import date, datetime

import msgspec

from casino import sql
from casino.days.calendar import Calendar
from casino.money import Pence
from ledger.journal.events import RoundSettled
from reports.rollups.players import SPELL
from reports.statistics.tally import Worth

_SUMS = ", ".join(
    f"{name} = kept.{name} + excluded.{name}" for name in ("rounds", "hands", "laid", "win", "theoretical")
)
_ADD = f"""
INSERT INTO reports_hourtotal AS kept SELECT * FROM json_populate_recordset(NULL::reports_hourtotal, %s)
ON CONFLICT (table_id, day, hour) DO UPDATE SET {_SUMS}, spells = kept.spells | excluded.spells
"""


class _Hour(msgspec.Struct, gc=False):
    table_id: int
    day: date
    hour: datetime
    spells: int = 0
    rounds: int = 0
    hands: int = 0
    laid: Pence = 0
    win: Pence = 0
    theoretical: int = 0


class Hours:
    def __init__(self, table_id: int, calendar: Calendar) -> None:
        self.table_id, self.calendar = table_id, calendar
        self._hours: dict[tuple[date, datetime], _Hour] = {}

    def add(self, round: RoundSettled, worths: Iterable[Worth], *, is_new: bool) -> None:
        """A void takes out the win and the theoretical. The seats were taken and the time was spent all the same."""
        place = round.played_on, self.calendar.hour_of(round.played_at)
        hour = self._hours.get(place) or self._hours.setdefault(place, _Hour(self.table_id, *place))
        for worth in worths:
            hour.win, hour.theoretical = hour.win + worth.win, hour.theoretical + worth.theoretical
            if is_new:
                hour.hands, hour.laid = hour.hands + 1, hour.laid + worth.laid
        if is_new and round.deal.hands:
            hour.rounds, hour.spells = hour.rounds + 1, hour.spells | 1 << (round.played_at - hour.hour) // SPELL

    def save(self) -> None:
        if self._hours:
            sql.execute(_ADD, [msgspec.json.encode([*self._hours.values()]).decode()])
