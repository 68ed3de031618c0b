"""What every writer is given."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from casino import __version__
from casino.progress import Progress, no_progress
from reports.definitions.report import Carry, Filters, Report, Row

NO_ACTIVITY = "No activity"
BATCH = 5000


@dataclass(frozen=True)
class Heading:
    casino: str
    title: str
    filters: Filters
    made_at: datetime
    made_by: str
    zone: ZoneInfo
    currency: str
    symbol: str
    notes: Mapping[str, str] = field(default_factory=dict)

    @property
    def facts(self) -> dict[str, str]:
        return {
            "Casino": self.casino,
            "Report": self.title,
            "Period": str(self.filters.period),
            "Filters": str(self.filters),
            "Currency": self.currency,
            **self.notes,
            "Made": f"{self.made_at.astimezone(self.zone):%-d %b %Y, %H:%M %Z}, by {self.made_by}",
            "Software": f"Pitbook {__version__}",
        }


class Sheet:
    """A report's rows, to be gone through once, after which the count and the totals are known."""

    def __init__(
        self, report: Report, heading: Heading, rows: Iterable[Row], progress: Progress = no_progress, expected: int = 0
    ) -> None:
        self.report, self.columns, self.heading = report, report.columns, heading
        self.count = 0
        self.totals: list[Any] = [0 if column.summed else None for column in self.columns]
        self._rows, self._progress, self._expected = iter(rows), progress, expected
        self._last: Row | None = None

    def batches(self) -> Iterator[list[tuple[Any, ...]]]:
        """Column by column, as converting a column at once is several times quicker than a cell at a time."""
        while rows := list(islice(self._rows, BATCH)):
            columns = list(zip(*rows, strict=True))
            for n, column in enumerate(self.columns):
                if column.summed:
                    self.totals[n] += sum(filter(None, columns[n]))
            if self.report.carry:
                self._take_out_what_is_carried(self.report.carry, rows)
            self.count += len(rows)
            self._progress(self.count, max(self.count, self._expected))
            yield columns

    def __iter__(self) -> Iterator[Row]:
        for columns in self.batches():
            yield from zip(*columns, strict=True)

    def _take_out_what_is_carried(self, carry: Carry, rows: list[Row]) -> None:
        """A balance that one row hands to the next neither opens nor closes the period."""
        within, opening, closing = map([column.name for column in self.columns].index, carry)
        for row in (row for row in rows if row[opening] is not None):
            if self._last and self._last[within] == row[within]:
                self.totals[opening] -= row[opening]
                self.totals[closing] -= self._last[closing]
            self._last = row
