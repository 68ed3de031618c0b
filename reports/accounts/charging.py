"""The arithmetic of duty, one accounting period after another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from casino.days.calendar import ONE_DAY, Period, written
from casino.money import CURRENCIES, Pence, spoken
from reports.accounts.rates import GAMING, NO_LIMIT, Levy, Rates, Tariff


class Won(NamedTuple):
    """On or after this day, with no new month or change of rates between."""

    day: date
    win: Pence
    machine: tuple[Pence, ...] = ()  # its top stake and top prize


class Line(NamedTuple):
    what: str
    win: Pence
    rate: Fraction | None = None
    due: Pence | None = None


@dataclass
class Charge:
    duty: str
    period: Period
    up_to: date  # short of the period's end, this is what has accrued
    win: Pence
    loss_brought_forward: Pence
    loss_carried_forward: Pence = 0
    due: Pence | None = None  # None where there are no rates
    working: list[Line] = field(default_factory=list)
    rates: list[Rates] = field(default_factory=list)


def charges(duty: str, tariff: Tariff, wins: Sequence[Won], up_to: date) -> Iterator[Charge]:
    """From the period of the first win, as a loss can be carried any number of times."""
    levy, symbol = tariff.levies[duty], CURRENCIES[tariff.currency]
    day, loss, credit = min((won.day for won in wins), default=date.max), 0, 0
    while day <= up_to:
        period = levy.period_of(day)
        its = [won for won in wins if period.first <= won.day <= period.last]
        charge = Charge(duty, period, min(period.last, up_to), sum(won.win for won in its), loss)
        if duty == GAMING:
            _by_bands(charge, levy.rates_on(period.first), symbol)
        else:
            credit = _by_types(charge, levy, its, credit, symbol)
        yield charge
        day, loss = period.last + ONE_DAY, charge.loss_carried_forward


def _by_bands(charge: Charge, rates: Rates | None, symbol: str) -> None:
    net = charge.win - charge.loss_brought_forward
    charge.loss_carried_forward = max(0, -net)
    if rates is None:
        return
    lines, floor = [Line("The tables' win", charge.win)], 0
    if charge.loss_brought_forward:
        lines.append(Line("Loss brought forward", -charge.loss_brought_forward))
    for rate, (top,) in rates.steps:
        if (part := min(net, top) - floor) > 0:
            band = f"Up to {_short(top, symbol)}" if top < NO_LIMIT else f"Above {_short(floor, symbol)}"
            lines.append(Line(band, part, rate, _to_a_penny(part * rate)))
        floor = top
    if net < 0:
        lines.append(Line("Loss carried forward", -net))
    charge.working, charge.rates, charge.due = lines, [rates], sum(line.due or 0 for line in lines)


def _by_types(charge: Charge, levy: Levy, wins: Sequence[Won], credit: Pence, symbol: str) -> Pence:
    """A loss is carried as the duty that it took off, which is the `credit` that this takes and returns."""
    sums: Counter[tuple[Rates, int]] = Counter()
    for won in wins or [Won(charge.up_to, 0)]:
        if (rates := levy.rates_on(won.day)) is None:
            charge.loss_carried_forward = charge.loss_brought_forward
            return credit
        if won.machine:
            sums[rates, next(n for n, step in enumerate(rates.steps) if step.holds(*won.machine))] += won.win
    charge.rates = [rates for rates in levy.rates if any(rates is used for used, _ in sums)]
    for rates in charge.rates:
        since = f", from {written(max(rates.days.first, charge.period.first))}" if len(charge.rates) > 1 else ""
        for n, step in enumerate(rates.steps):
            if (rates, n) in sums:
                win = sums[rates, n]
                limits = zip(("stakes", "prizes"), step.limits, strict=True)
                its = "".join(f", {what} to {_short(most, symbol)}" for what, most in limits if most < NO_LIMIT)
                charge.working.append(Line(f"Type {n + 1}{its}{since}", win, step.rate, _to_a_penny(win * step.rate)))
    if credit:
        charge.working.append(Line("Loss brought forward", -charge.loss_brought_forward, due=-credit))
    if (due := sum(line.due or 0 for line in charge.working)) < 0:
        charge.loss_carried_forward = max(0, charge.loss_brought_forward - charge.win)
        charge.working.append(Line("Loss carried forward", charge.loss_carried_forward, due=-due))
    charge.due = max(0, due)
    return max(0, -due)


def _short(amount: Pence, symbol: str) -> str:
    return spoken(amount, symbol).removesuffix(".00")


def _to_a_penny(amount: Fraction) -> Pence:
    """A half goes away from nothing, so that a loss takes off just what the same win put on."""
    return int(amount + Fraction(1 if amount > 0 else -1, 2))
