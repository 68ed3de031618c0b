"""All that is kept of one paytable version's play at one table. Totals add."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import msgspec

from games.odds.analyst import Analyst
from reports.statistics.cards import Seen
from reports.statistics.hold import ALL_BETS, Hold
from reports.statistics.tally import Tally
from reports.statistics.together import Together

if TYPE_CHECKING:
    from reports.models import DayTotal


class Totals(msgspec.Struct):
    wagers: dict[str, Tally] = {}
    seen: Seen = msgspec.field(default_factory=Seen)
    all_bets: Together = msgspec.field(default_factory=Together)

    @classmethod
    def of(cls, row: "DayTotal") -> "Totals":
        stored = {"wagers": row.wagers, "seen": row.seen, "all_bets": row.all_bets}
        return msgspec.convert(stored, cls, str_keys=True, dec_hook=lambda _, text: Fraction(text))

    @classmethod
    def sum(cls, many: Iterable["Totals"]) -> "Totals":
        total = cls()
        for each in many:
            total.seen.add(each.seen)
            total.all_bets.add(each.all_bets)
            for wager, tally in each.wagers.items():
                total.wagers.setdefault(wager, Tally()).add(tally)
        return total

    def hold_of(self, analyst: Analyst[Any], wager: str) -> Hold | None:
        """Nothing, if it was not played."""
        if wager == ALL_BETS and analyst.has_one_result:
            parts = ("hands", "staked", "win", "payout_errors", "theoretical")
            sums: dict[str, Any] = {part: sum(getattr(each, part) for each in self.wagers.values()) for part in parts}
            tally = Tally(**sums, together=self.all_bets)
        else:
            tally = self.wagers.get(wager, Tally())
        return Hold(analyst, wager, tally) if tally.hands else None

    def as_columns(self) -> dict[str, Any]:
        columns: dict[str, Any] = msgspec.to_builtins(self, str_keys=True, enc_hook=str)
        return columns
