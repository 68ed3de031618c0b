"""The accountant's reports: revenue, duty and the general ledger."""

from collections.abc import Iterator
from datetime import date

from django.utils import timezone

from casino.days.calendar import Period, written
from casino.models import Casino
from casino.refusals import Refused
from casino.wording import count
from games.paytables.terms import percent
from ledger.tables.models import title_of_game
from reports.accounts.charging import Charge, Line
from reports.accounts.chart import GENERAL_LEDGER
from reports.accounts.duty import NO_ADVICE, NO_DUTY, charges_up_to, lack_of_rates, rates_used
from reports.accounts.finality import finality, first_open_month, latest_day, open_days, open_months
from reports.accounts.general_ledger import ledger_lines
from reports.accounts.rates import GAMING, MACHINE_GAMES, TITLES, Tariff
from reports.accounts.revenue import Revenue, revenue_by, revenue_by_game
from reports.accounts.tariff import tariff_in_use
from reports.definitions.report import NOT_FINAL, Column, Filters, Kind, Report, Row, codes, money, of_kind, text

# Revenue


def revenue_rows(filters: Filters) -> Iterator[Row]:
    now, state = revenue_by_game(filters), _state(not open_months(filters.period))
    earlier = [revenue_by_game(filters.within(period)) for period in _comparisons(filters.period).values()]
    for game in sorted({game for revenue in (now, *earlier) for game in revenue}, key=title_of_game):
        its = now.get(game, Revenue())
        beside: list[int | None] = [figure for revenue in earlier for figure in revenue.get(game, Revenue())[:2]]
        beside = beside or [None] * 4
        yield (
            *(game, its.drop, its.win, its.win / its.drop if its.drop else None, its.tables, its.machines),
            *(*beside, its.corrections, its.imported, state),
        )


def revenue_notes(filters: Filters) -> dict[str, str]:
    worked = revenue_by("table__code", filters).values()
    tables, machines = sum(each.tables for each in worked), sum(each.machines for each in worked)
    compared = {name: str(period) for name, period in _comparisons(filters.period).items()}
    notes = {NOT_FINAL: cause} if (cause := open_months(filters.period)) else {}
    return notes | {"Floor": f"{count(tables, 'table')} and {count(machines, 'machine')}", **compared}


def _comparisons(period: Period) -> dict[str, Period]:
    return {"Previous": period.before, "Last year": period.last_year} if period.is_bounded else {}


def _last_day(filters: Filters) -> date:
    return min(filters.last, latest_day(timezone.now()))


def _state(is_final: bool) -> str:
    return "final" if is_final else "not_final"


# Duty


def duty_rows(filters: Filters) -> Iterator[Row]:
    casino, tariff, first_open = Casino.get(), tariff_in_use(), first_open_month()
    for charge in _charges(filters, tariff):
        working = "; ".join(_in_words(line, casino) for line in charge.working)
        state = "no_rates" if charge.due is None else _state(charge.period.last == charge.up_to < first_open)
        yield (
            *(charge.duty, *charge.period.days, charge.win, charge.loss_brought_forward, charge.due),
            *(charge.loss_carried_forward, charge.up_to, state, working, rates_used(charge, tariff)),
        )


def duty_notes(filters: Filters) -> dict[str, str]:
    if not (tariff := tariff_in_use()).levies:
        return {"Note": NO_DUTY}
    charges = _charges(filters, tariff)
    unrated = {charge.duty: charge for charge in charges if charge.due is None}
    causes = [lack_of_rates(duty, charge.period, tariff) for duty, charge in unrated.items()]
    if running := [charge for charge in charges if charge.up_to < charge.period.last]:
        causes.append(f"A period has not ended, and shows what has accrued up to {written(running[0].up_to)}.")
    causes.append(open_months(Period(last=_last_day(filters))))
    notes = {NOT_FINAL: " ".join(filter(None, causes))} if any(causes) else {}
    if sources := dict.fromkeys(rates.source for charge in charges for rates in charge.rates if rates.source):
        notes["Sources"] = "; ".join(sources)
    whole = "Duty is on the whole casino's win, so a table or a game only chooses which duty is shown. "
    return notes | {"Note": whole * filters.is_narrowed + NO_ADVICE}


def _charges(filters: Filters, tariff: Tariff) -> list[Charge]:
    """Of each accounting period that holds one of these days."""
    duties = set(tariff.levies)
    if filters.is_narrowed:
        duties &= {MACHINE_GAMES if cabinet else GAMING for cabinet in filters.tables.values_list("cabinet", flat=True)}
    found = charges_up_to(_last_day(filters), tariff)
    found = [charge for charge in found if charge.duty in duties and charge.period.last >= filters.first]
    if found and all(charge.due is None for charge in found):
        raise Refused("no_rates", lack_of_rates(found[0].duty, found[0].period, tariff))
    covered = [tariff.levies[duty].covers for duty in duties]
    if duties and not found and not any(days.first <= filters.last and filters.first <= days.last for days in covered):
        raise Refused("no_rates", lack_of_rates(min(duties), filters.period, tariff))
    return found


def _in_words(line: Line, casino: Casino) -> str:
    rate = "" if line.rate is None else f" at {percent(line.rate)}"
    due = "" if line.due is None else f" = {casino.money(line.due)}" if rate else f", worth {casino.money(line.due)}"
    return f"{line.what}: {casino.money(line.win)}{rate}{due}"


# The general ledger


def ledger_rows(filters: Filters) -> Iterator[Row]:
    day = _last_day(filters)
    narration = ", ".join(["Pitbook", str(filters.period), *([str(filters)] if filters.is_narrowed else [])])
    if open_days(filters.period):
        narration = f"NOT FINAL: {narration}"
    for line in ledger_lines(filters):
        yield narration, f"{day:%d/%m/%Y}", line.description, line.code, line.tax_rate, line.amount


REVENUE = Report(
    "revenue",
    "Revenue",
    "Drop and win by game, from counts and meters, beside the period before and the same one last year.",
    [
        Column("game", Kind.CODE, wording=title_of_game),
        *money("drop", "win"),
        Column("drop_hold", Kind.FRACTION),
        *of_kind(Kind.COUNT, "tables", "machines"),
        *money("previous_drop", "previous_win", "last_year_drop", "last_year_win", "corrections", "imported"),
        *codes("state"),
    ],
    revenue_rows,
    details=("previous_drop", "last_year_drop", "corrections", "imported", "state"),
    notes=revenue_notes,
    is_filed=False,
)
DUTY = Report(
    "duty",
    "Duty",
    "Gaming duty and machine games duty for each accounting period, with the working, or what has accrued so far.",
    [
        *codes("duty", labels=TITLES),
        *of_kind(Kind.DAY, "from", "to"),
        *money("win"),
        *money("loss_brought_forward", summed=False),
        *money("due"),
        *money("loss_carried_forward", summed=False),
        Column("up_to", Kind.DAY),
        *codes("state"),
        Column("working", is_list=True),
        Column("rates"),
    ],
    duty_rows,
    details=("loss_carried_forward", "up_to", "working", "rates"),
    notes=duty_notes,
    is_filed=False,
)
LEDGER = Report(
    GENERAL_LEDGER,
    "General ledger",
    "The period's journal, summed to the casino's account codes. The CSV is a manual journal for Xero.",
    [*text("Narration", "Date", "Description", "AccountCode", "TaxRate"), *money("Amount")],
    ledger_rows,
    details=("Narration", "Date", "TaxRate"),
    notes=finality,
    is_for_excel=False,
    is_filed=False,
)
