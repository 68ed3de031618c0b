"""What the morning report says. It is mailed, so it names no player and knows of no case."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from django.db.models import Sum

from casino.approvals.procedures import waiting
from casino.days.calendar import ONE_DAY, Period
from casino.models import Casino
from casino.refusals import Refused
from casino.sql import total
from casino.wording import count
from ledger.journal import accounts
from ledger.journal.models import booked_in
from ledger.models import Book, LargePayout, Reading, Session, Slip, Table, Void
from ledger.rounds.models import played_in
from ledger.tables.models import title_of_game
from reports.accounts.duty import charges_up_to
from reports.accounts.finality import open_days
from reports.accounts.rates import TITLES
from reports.accounts.revenue import Revenue, revenue_by_game
from reports.accounts.tariff import tariff_in_use
from reports.accounts.uncounted import on_hold_at_tables
from reports.definitions.report import NOT_FINAL, Filters
from reports.in_use import Use, unused
from reports.models import AccountTotal, Flag, PlayerDay, Takings
from reports.statistics.tally import in_pence
from reports.writers.paper import Panel, Paper

MOST_GAMES, MOST_TABLES, MOST_FLAGS = 12, 4, 5
WEEK = timedelta(weeks=1)


def day_asked_for(days: Period, now: datetime) -> Period:
    named = {day for day in days.days if day not in (date.min, date.max)}
    if len(named) > 1:
        raise Refused("bad_period", f"The morning report is of one day, and {days} is more.", field="last")
    return Period.up_to(named.pop() if named else Casino.get().calendar.day_of(now) - ONE_DAY, 1)


def morning_paper(period: Period, now: datetime) -> Paper:
    return _Morning(period.last).paper()


class _Morning:
    def __init__(self, day: date) -> None:
        self.day, self.casino = day, Casino.get()
        self.money, self.month = self.casino.money, Period(day.replace(day=1), day)
        periods = Period(day, day), Period.up_to(day - WEEK, 1), self.month, self.month.last_year
        self.revenues = [revenue_by_game(Filters(*period.days)) for period in periods]
        self.has_play = Use.RECORDED_PLAY not in unused()
        self.metered = Table.objects.metered().count()
        self.read = Reading.objects.standing().filter(gaming_day=day).values("table").distinct().count()

    def paper(self) -> Paper:
        day, week_before, month, _ = (Revenue.total(each.values()) for each in self.revenues)
        headlines = {
            "Win": self.money(day.win),
            "Drop": self.money(day.drop),
            f"Win, last {self.day:%A}": self.money(week_before.win),
            f"Win, {self.day:%B} to date": self.money(month.win),
        }
        panels = [self._games(), self._week(), self._tables(), self._controls(), self._figures(), self._flags()]
        return Paper("Morning report", headlines, panels, self._notes(), is_one_page=True)

    def _notes(self) -> dict[str, str]:
        if not (cause := open_days(Period(self.day, self.day))):
            return {}
        if uncounted := Session.objects.filter(gaming_day=self.day, counted_at=None).count():
            cause += f" The figures leave out {count(uncounted, 'table')} not yet counted."
        if self.metered > self.read:
            cause += f" There is no reading of {count(self.metered - self.read, 'machine')}."
        return {NOT_FINAL: cause}

    def _games(self) -> Panel:
        games = {game for revenue in self.revenues[:3] for game in revenue}
        ranked = sorted(games, key=lambda game: (-self.revenues[2].get(game, Revenue()).drop, game))
        groups = [(title_of_game(game), {game}) for game in ranked[:MOST_GAMES]]
        every = {game for revenue in self.revenues for game in revenue}
        if others := every - set(ranked[:MOST_GAMES]):
            groups.append(("Other games", others))
        rows = []
        for name, some in (*groups, ("Total", every)):
            day, *beside = (Revenue.total(each[game] for game in some if game in each) for each in self.revenues)
            rows.append((name, *self._takings(day), *(self.money(each.win) for each in beside)))
        headings = (
            "Game",
            "Drop",
            "Win",
            "Drop hold",
            f"Last {self.day:%A}",
            "Month to date",
            f"Same in {self.day.year - 1}",
        )
        corrections = Revenue.total(self.revenues[0].values()).corrections
        note = f"The win has {self.money(corrections)} that puts earlier days right." * bool(corrections)
        if held := on_hold_at_tables(self.month):
            note += f" No count has yet taken off {self.money(held)} of this month's payouts, which are on hold."
        return Panel("By game", rows, headings, totals=[-1], note=note.strip())

    def _week(self) -> Panel:
        days = Takings.objects.filter(day__range=Period.up_to(self.day, 7).days).values_list("day")
        sums = days.annotate(Sum("drop"), Sum("win")).order_by("day")
        rows = [(f"{day:%a} {day.day} {day:%b}", *self._takings(Revenue(drop, win))) for day, drop, win in sums]
        return Panel(
            "The week", rows, ("Day", "Drop", "Win", "Drop hold"), note="No revenue." * (not rows), is_half=True
        )

    def _tables(self) -> Panel:
        """By the day's own play, with nothing that puts an earlier day right."""
        takings = Takings.objects.filter(day=self.day, of_day=self.day).values_list("table__code")
        tables = {
            code: Revenue(drop, win) for code, drop, win in takings.annotate(Sum("drop"), Sum("win")) if drop or win
        }
        ranked = sorted(tables, key=lambda code: (-tables[code].win, code))
        shown = ranked[:MOST_TABLES] + ranked[MOST_TABLES:][1 - MOST_TABLES :]
        rows = [(code, *self._takings(tables[code])) for code in shown]
        headings = "Table or machine", "Drop", "Win", "Drop hold"
        return Panel("Best and worst", rows, headings, note="No revenue." * (not rows), is_half=True)

    def _controls(self) -> Panel:
        over: dict[str, int] = dict.fromkeys((Book.Kind.TABLE, Book.Kind.CAGE), 0)
        for kind, debits, credits in AccountTotal.objects.filter(day=self.day, book__kind__in=over).values_list(
            "book__kind", "debits", "credits"
        ):
            over[kind] += credits.get(accounts.OVER_SHORT, 0) - debits.get(accounts.OVER_SHORT, 0)
        days = self.day, self.day
        large = played_in(LargePayout.objects.over_the_cap().exclude(approval=None), days)
        prizes = played_in(Slip.objects.filter(kind=Slip.Kind.PAYOUT, approval=None), days)
        voids = booked_in(Void.objects.all(), days).values("entry").distinct().count()
        paid = [
            (f"{count(large.count(), 'payout')} over the cap", self.money(total(large))),
            (f"{count(prizes.count(), 'other jackpot')}", self.money(total(prizes))),
        ]
        rows = [
            *(paid if self.has_play else ()),
            ("Tables and machines, over or short", self.money(over[Book.Kind.TABLE])),
            ("The cage, over or short", self.money(over[Book.Kind.CAGE])),
            ("Voids", f"{voids:,}"),
            ("Approvals waiting now", f"{waiting().count():,}"),
        ]
        return Panel("Controls", rows, is_half=True)

    def _figures(self) -> Panel:
        rows = [*self._play(), *self._duty()]
        return Panel("Play and duty", rows, note="No duty has accrued." * (not rows), is_half=True)

    def _play(self) -> Iterator[tuple[str, str]]:
        if self.has_play:
            played = PlayerDay.objects.filter(day=self.day)
            yield "Recorded play won", self.money(total(played, "win"))
            yield "Its theoretical win", self.money(in_pence(total(played, "theoretical")))
            yield "Hands recorded", f"{total(played, 'hands'):,}"
        if self.metered:
            yield "Metered machines read", f"{self.read:,} of {self.metered:,}"

    def _duty(self) -> Iterator[tuple[str, str]]:
        for charge in charges_up_to(self.day, tariff_in_use()):
            if charge.up_to == self.day:
                due = "No rates" if charge.due is None else self.money(charge.due)
                yield f"{TITLES[charge.duty]}, accrued since {charge.period.first.day} {charge.period.first:%b}", due

    def _flags(self) -> Panel:
        unclosed = Flag.objects.unclosed()
        its = unclosed.covering(self.day, self.day)
        rows = [
            (str(flag), "" if flag.amount is None else self.money(flag.amount))
            for flag in its.costliest_first().select_related("table").defer("grounds")[:MOST_FLAGS]
        ]
        note = f"{count(its.count(), 'flag')} on this day still to be closed, and {unclosed.count():,} in all."
        return Panel("Flags", rows, note=note)

    def _takings(self, revenue: Revenue) -> tuple[str, str, str]:
        hold = f"{revenue.win / revenue.drop:z.1%}" if revenue.drop > 0 else ""
        return self.money(revenue.drop), self.money(revenue.win), hold
