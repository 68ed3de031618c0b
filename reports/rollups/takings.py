"""Revenue, which comes from counts, meters and the rounds of Pitbook's own machines, and from nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from ledger.journal import accounts, events
from ledger.journal.events import Line
from ledger.journal.movements import moved
from ledger.models import Book
from reports.models import ClosedMonth, Takings

FIGURES = ("entries", "drop", "win", "found", "variances")


class Place(NamedTuple):
    day: date
    of_day: date
    game: str = ""
    is_past: bool = False


def add_takings(book: Book, lines: Iterable[Line]) -> None:
    if not (sums := takings_in(book, lines)):
        return
    for row in Takings.objects.filter(table=book.table_id, day__in={place.day for place in sums}):
        if (place := Place(row.day, row.of_day, row.game, row.is_past)) in sums:
            sums[place].update({name: getattr(row, name) for name in FIGURES})
    rows = (
        Takings(table_id=book.table_id, **place._asdict(), **{name: figures[name] for name in FIGURES})
        for place, figures in sums.items()
    )
    Takings.objects.bulk_create(
        rows, 1000, update_conflicts=True, unique_fields=["table", *Place._fields], update_fields=FIGURES
    )


def takings_in(book: Book, lines: Iterable[Line]) -> dict[Place, Counter[str]]:
    """An entry is revenue on the day that it was booked, so a closed day's never changes.

    History is booked when it is imported. It goes to its own day, unless that month had been closed by then.
    """
    is_past, sums = book.kind == Book.Kind.HISTORY, defaultdict[Place, Counter[str]](Counter)
    closed = dict(ClosedMonth.objects.values_list("month", "history")) if is_past else {}
    for line in lines:
        is_reversal = isinstance(line.event, events.Reversed)
        said = events.read_line(bytes(line.event.corrects)) if isinstance(line.event, events.Reversed) else line
        if taken := _taken(said):
            day, figures = taken
            lengths = closed.get(day.replace(day=1))
            is_in_time = is_past and (lengths is None or line.number <= lengths.get(book.name, 0))
            game = said.event.game if isinstance(said.event, events.PastCounted) else ""
            total = sums[Place(day if is_in_time else line.booked_on, day, game, is_past)]
            (total.subtract if is_reversal else total.update)(figures)
    return sums


def _taken(line: Line) -> tuple[date, dict[str, int]] | None:
    match event := line.event:
        case events.RoundSettled(till=accounts.CREDIT):
            return event.played_on, {"entries": 1, "win": _won(line)}
        case events.HandsVoided() if (voided := events.round_in(bytes(event.corrects))).till == accounts.CREDIT:
            return voided.played_on, {"win": _won(line)}
        case events.Transfer(purpose="credit_in"):
            return line.booked_on, {"drop": event.amount}
        case events.Transfer() if accounts.OVER_SHORT in line.postings:
            return line.booked_on, {"variances": -line.postings[accounts.OVER_SHORT]}
        case events.DropCounted():
            found = event.over + event.unrecorded
            return event.gaming_day, {"entries": 1, "drop": event.drop, "win": event.win, "found": found}
        case events.PastCounted():
            return event.gaming_day, {"entries": 1, "drop": event.drop, "win": event.win}
        case events.MetersRead():
            run = moved(event.since, event.meters, event.restart)
            return event.gaming_day, {"entries": 1, "drop": run.cash_in, "win": run.win}
    return None


def _won(line: Line) -> int:
    return -sum(amount for account, amount in line.postings.items() if accounts.is_won(account))
