"""A month as a paper: its revenue, its duty, its ties and its general ledger."""

from collections.abc import Iterator
from datetime import date, datetime

from casino.days.calendar import Period, written
from casino.money import Pence
from casino.refusals import Refused
from games.paytables.terms import percent
from ledger.tables.models import title_of_game
from reports.accounts.charging import Charge
from reports.accounts.duty import NO_ADVICE, NO_DUTY, accrued, lack_of_rates, rates_used
from reports.accounts.finality import first_open_month, open_days
from reports.accounts.general_ledger import debits_and_credits
from reports.accounts.month import Month, next_month_to_close
from reports.accounts.rates import TITLES
from reports.accounts.revenue import Revenue, revenue_by_game
from reports.accounts.ties import Tie
from reports.definitions.report import NOT_FINAL
from reports.writers.paper import Panel, Paper


def month_asked_for(days: Period, now: datetime) -> Period:
    if days == Period():
        return next_month_to_close(now)
    months = {Period.of_months(day) for day in days.days if day not in (date.min, date.max)}
    if len(months) > 1:
        raise Refused("bad_period", f"Month end is of one month, and {days} lies in more.", field="last")
    return months.pop()


def month_paper(period: Period, now: datetime) -> Paper:
    return paper_of(Month(period, now))


def paper_of(month: Month) -> Paper:
    money = month.casino.money
    headlines = {
        "Revenue": money(month.revenue.win),
        "Drop": money(month.revenue.drop),
        **({"Duty for the month": money(month.duty)} if month.tariff.levies or month.duty else {}),
        "Ties that agree": f"{len(month.ties) - len(month.differences)} of {len(month.ties)}",
    }
    panels = [_revenue(month), *_duty(month), *(_tie(tie, month) for tie in month.ties), _ledger(month)]
    return Paper("Month end", headlines, panels, _notes(month))


def _notes(month: Month) -> dict[str, str]:
    if (closed := month.closed) is None and month.period.last < first_open_month():
        return {"Never closed": "It is before the first month that was closed, so it has no signatures and no pack."}
    if closed is None:
        return {NOT_FINAL: f"{month} has not been closed. {open_days(month.period)}".strip()}
    approval, money = closed.approval, month.casino.money
    assert approval.decided_at
    when = written(approval.decided_at.astimezone(month.casino.calendar.zone))
    notes = {"Closed": f"By {approval.asked_by} and {approval.decided_by}, on {when}."}
    if reason := approval.terms["reason"]:
        notes["Their remark"] = reason
    if closed.duty != month.duty:
        then = money(closed.duty)
        notes["Restated"] = f"It was closed with duty of {then}. New rates or history have changed that since."
    return notes


def _revenue(month: Month) -> Panel:
    money, period = month.casino.money, month.period
    every = [month.games, *(revenue_by_game(month.filters.within(days)) for days in (period.before, period.last_year))]
    games = sorted({game for revenue in every for game in revenue}, key=title_of_game)
    named = [(title_of_game(game), [revenue.get(game, Revenue()) for revenue in every]) for game in games]
    named.append(("Total", [Revenue.total(revenue.values()) for revenue in every]))
    rows = [
        (
            name,
            f"{now.tables or ''}",
            f"{now.machines or ''}",
            money(now.drop),
            *(money(r.win) for r in (now, *earlier)),
        )
        for name, (now, *earlier) in named
    ]
    parts = {
        "imported from an earlier system": month.revenue.imported,
        "correcting earlier months": month.revenue.corrections,
    }
    note = " ".join(f"The win has {money(amount)} {what}." for what, amount in parts.items() if amount)
    beside = (f"Win, {days.first:%b %Y}" for days in (period.before, period.last_year))
    return Panel("Revenue", rows, ("Game", "Tables", "Machines", "Drop", "Win", *beside), totals=[-1], note=note)


def _duty(month: Month) -> Iterator[Panel]:
    if not month.tariff.levies:
        yield Panel("Duty", [], note=NO_DUTY)
    for charge in month.charges:
        yield _charge(charge, month)
    if month.tariff.levies or month.duty:
        yield _duty_to_accrue(month)


def _duty_to_accrue(month: Month) -> Panel:
    money = month.casino.money
    rows = [
        (TITLES[charge.duty], money(charge.due - _earlier(charge, month)))
        for charge in month.charges
        if charge.due is not None
    ]
    if month.duty_restated:
        rows.append(("Closed months, restated by new rates or history", money(month.duty_restated)))
    rows.append(("Duty for the month", money(month.duty)))
    note = ""
    if opening := accrued(month.opening_charges):
        note = f"Duty of {money(opening)} had accrued before {month.first_closed:%B %Y}. "
        note += "No month's figure has it, so check it against your earlier books."
    return Panel("Duty to accrue", rows, totals=[-1], note=note)


def _earlier(charge: Charge, month: Month) -> Pence:
    return accrued(each for each in month.earlier_charges if (each.duty, each.period) == (charge.duty, charge.period))


def _charge(charge: Charge, month: Month) -> Panel:
    title = f"{TITLES[charge.duty]}, {charge.period}"
    if charge.due is None:
        return Panel(title, [], note=lack_of_rates(charge.duty, charge.period, month.tariff))

    def money(amount: Pence | None) -> str:
        return "" if amount is None else month.casino.money(amount)

    rows = [
        (what, money(win), "" if rate is None else percent(rate), money(due)) for what, win, rate, due in charge.working
    ]
    is_whole = charge.up_to == charge.period.last
    rows.append(("Due" if is_whole else f"Accrued up to {written(charge.up_to)}", "", "", money(charge.due)))
    earlier = _earlier(charge, month)
    rows.append(("Less earlier months", "", "", money(-earlier)))
    rows.append((f"For {month}", "", "", money(charge.due - earlier)))
    used = rates_used(charge, month.tariff)
    note = " ".join(
        filter(None, ["" if is_whole else "Not final until the period ends.", used and f"Rates: {used}.", NO_ADVICE])
    )
    return Panel(title, rows, ("", "Win", "Rate", "Duty"), totals=[-3, -1], note=note, is_half=True)


def _tie(tie: Tie, month: Month) -> Panel:
    items = [tie.items[0], *(item for item in tie.items[1:] if item[1])]
    sums = [("That makes", tie.total), tie.against] if len(items) > 1 else [tie.against]
    if tie.difference:
        sums.append(("Unexplained", tie.difference))
    rows = [(words, month.casino.money(amount)) for words, amount in (*items, *sums)]
    verdict = "differs" if tie.difference else "agrees"
    return Panel(tie.title, rows, totals=range(-len(sums), 0), verdict=verdict, is_half=True)


def _ledger(month: Month) -> Panel:
    if not month.lines:
        return Panel("General ledger", [], note=month.why_no_lines or "Nothing was booked.")

    def sides(debit: Pence, credit: Pence) -> list[str]:
        return [month.casino.money(amount) if amount > 0 else "" for amount in (debit, credit)]

    rows = [(line.code, line.description, *sides(line.amount, -line.amount)) for line in month.lines]
    rows.append(("", "Total", *sides(*debits_and_credits(month.lines))))
    return Panel("General ledger", rows, ("Code", "Account", "Debit", "Credit"), words=2, totals=[-1])
