"""A month's figures, and what stands in the way of closing it."""

import hashlib
from collections.abc import Iterator
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q

from casino.approvals.procedures import waiting
from casino.days.calendar import ONE_DAY, Period, written
from casino.models import Casino, ClosedDay
from casino.money import Pence
from casino.refusals import Refused
from casino.wording import count, listed
from ledger.cage.debts import debts
from ledger.models import Cage, Reading, Session, Slip, Table
from reports.accounts.charging import Charge
from reports.accounts.chart import Chart
from reports.accounts.duty import Wins, accrued, lack_of_rates
from reports.accounts.finality import latest_day
from reports.accounts.general_ledger import Line, ledger_lines
from reports.accounts.revenue import Revenue, revenue_by_game
from reports.accounts.tariff import tariff_in_use
from reports.accounts.ties import Proof, Tie
from reports.accounts.uncounted import on_hold_at_tables
from reports.definitions.report import Filters
from reports.models import ClosedMonth, Flag, Takings

MONTH_CLOSE = "month_end"  # the kind of its approval, and the subject
MOST_NAMED = 8


class Matter(NamedTuple):
    words: str
    page: str = ""  # where it is seen to


class Month:
    """As the roll-ups have it."""

    def __init__(self, period: Period, now: datetime) -> None:
        self.period, self.filters, self.casino = period, Filters(*period.days), Casino.get()
        self.today, self.tariff = self.casino.open_day(now), tariff_in_use()
        self.closed = ClosedMonth.objects.filter(month=period.first).select_related("approval", "pack").first()
        self.games = revenue_by_game(self.filters)
        self.revenue = Revenue.total(self.games.values())
        self.wins = Wins(min(period.last, latest_day(now)), self.tariff)
        self.all_charges = self.wins.charges_up_to(self.wins.up_to)
        self.earlier_charges = self.wins.charges_up_to(period.first - ONE_DAY)
        self.charges = [charge for charge in self.all_charges if charge.period.last >= period.first]
        self.lines: list[Line] | None = None
        self.why_no_lines = ""
        try:
            self.lines = ledger_lines(self.filters)
        except Refused as refusal:
            self.why_no_lines = refusal.message

    def __str__(self) -> str:
        return f"{self.period.first:%B %Y}"

    @cached_property
    def ties(self) -> list[Tie]:
        return Proof(self.period).ties(self.earlier_charges, self.all_charges, self.lines)

    @property
    def differences(self) -> list[Tie]:
        return [tie for tie in self.ties if tie.difference]

    @cached_property
    def first_closed(self) -> date:
        """The first month that was closed, or else this one."""
        return min([self.period.first, *ClosedMonth.objects.values_list("month", flat=True)[:1]])

    @cached_property
    def opening_charges(self) -> list[Charge]:
        """What had accrued by then. It belongs to the casino's earlier books, so no month adds it."""
        if self.first_closed == self.period.first:
            return self.earlier_charges
        return self.wins.charges_up_to(self.first_closed - ONE_DAY)

    @cached_property
    def duty_restated(self) -> Pence:
        """How far new rates or imported history have changed the duty of the months that were closed before it."""
        closed = dict(ClosedMonth.objects.filter(month__lt=self.period.first).values_list("month", "duty"))
        if self.period.before.first not in closed:
            return 0
        return accrued(self.earlier_charges) - accrued(self.opening_charges) - sum(closed.values())

    @property
    def duty(self) -> Pence:
        """What this month adds."""
        return accrued(self.all_charges) - accrued(self.earlier_charges) + self.duty_restated

    @property
    def digest(self) -> str:
        """Of all that its two signatures vouch for."""
        figures = self.period, sorted(self.games.items()), self.duty, self.lines, [tie.difference for tie in self.ties]
        return hashlib.sha256(repr(figures).encode()).hexdigest()

    def in_the_way(self) -> Iterator[Matter]:
        last_month, last_day = ClosedMonth.objects.last(), ClosedDay.objects.first()
        if last_month and last_month.month >= self.period.first:
            yield Matter(f"{self} is {'already closed' if self.closed else f'before {last_month}, which is closed'}.")
            return
        if last_month and last_month.period != self.period.before:
            yield Matter(f"{last_month.period.last + ONE_DAY:%B %Y} must be closed first.")
        if self.period.last >= self.today:
            yield Matter(f"The month has not ended. Its last gaming day is {written(self.period.last)}.")
        elif not (last_month or self.games):
            yield Matter(f"Nothing was counted or read in {self}, so it cannot be the first month to be closed.")
        first_open = max(self.period.first, last_day.day + ONE_DAY) if last_day else self.period.first
        if first_open <= (last := min(self.period.last, self.today)):
            told = f"These gaming days are still open: {Period(first_open, last)}."
            if last < self.today and not Session.objects.filter(gaming_day__range=(first_open, last)).exists():
                told += " Days with no play close along with the next day that is closed."
            yield Matter(told, "gaming_day")
        if self.why_no_lines:
            yield Matter(self.why_no_lines, "account_codes")
        for charge in (charge for charge in self.charges if charge.due is None):
            yield Matter(lack_of_rates(charge.duty, charge.period, self.tariff), "duty_rates")

    def worth_a_look(self) -> Iterator[Matter]:
        """None of these holds up the month."""
        money, (_, ends) = self.casino.money, self.period.moments(self.casino.calendar)
        earlier = Takings.objects.filter(day__lt=self.period.first, is_past=False)
        if not ClosedMonth.objects.exists():
            if earlier.exists():
                yield Matter("This would be the first month to be closed. The months before it could then never be.")
            if self.period.last < Period.of_months(self.today).before.first:
                yield Matter("Once this is closed, every month since must be closed in its turn.")
        if self.lines and Chart().is_untouched:
            yield Matter("The account codes are still Pitbook's own.", "account_codes")
        if held := on_hold_at_tables(self.period):
            told = f"Payouts of {money(held)} are on hold. They come off revenue in the count after their release."
            yield Matter(told, "casino_approval_changelist")
        if asked := waiting().filter(asked_at__lt=ends).exclude(kind=MONTH_CLOSE).count():
            told = f"{count(asked, 'approval')} still waiting. Whatever is approved now goes in a later month."
            yield Matter(told, "casino_approval_changelist")
        of_the_month = Flag.objects.covering(self.period.first, self.period.last)
        if flags := of_the_month.unclosed().count():
            yield Matter(f"{count(flags, 'flag')} on this month, not yet closed.", "reports_flag_changelist")
        if prizes := list(Slip.objects.filter(is_owed=True, at__lt=ends).values_list("amount", flat=True)):
            yield Matter(f"{count(len(prizes), 'prize')} not yet handed over: {money(sum(prizes))}.", "cage")
        if owing := [debt.size for debt in debts() if debt.void.round.played_on <= self.period.last]:
            yield Matter(f"{count(len(owing), 'void')} with money still owing: {money(sum(owing))}.", "cage")
        if unread := self._unread_machines():
            others = len(unread) - MOST_NAMED
            named = listed([*unread[:MOST_NAMED], f"{others} more"] if others > 0 else unread)
            yield Matter(f"Not read on the month's last day, so their latest play is in the next: {named}.", "machines")
        if not Cage.objects.exists():
            yield Matter("The cage has no book, so the drop is tied to nothing.", "cage")

    def _unread_machines(self) -> list[str]:
        if self.period.last >= self.today:
            return []
        readings = Reading.objects.standing()
        read = Q(pk__in=readings.filter(gaming_day__range=(self.period.before.first, self.period.last)).values("table"))
        unread = Table.objects.filter(read).exclude(pk__in=readings.filter(gaming_day=self.period.last).values("table"))
        return list(unread.values_list("code", flat=True))


def next_month_to_close(now: datetime) -> Period:
    """After the last that was closed, or else the last that has ended."""
    present, last = Period.of_months(Casino.get().open_day(now)), ClosedMonth.objects.last()
    return Period.of_months(last.period.last + ONE_DAY) if last else present.before
