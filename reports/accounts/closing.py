"""Closing the month, on two signatures."""

from datetime import date, datetime

import msgspec
from django.db import transaction

from casino import sql
from casino.approvals import procedures as approvals
from casino.days.calendar import Period
from casino.models import Approval, Staff
from casino.money import Pence, plain
from casino.refusals import Conflict, Refused
from casino.staff import trail
from casino.staff.roles import Duty
from casino.wording import listed
from ledger.models import Book
from reports.accounts.duty import machines_as_they_stand
from reports.accounts.month import MONTH_CLOSE, Month
from reports.definitions.catalogue import MONTH_END
from reports.models import ClosedMonth, Export
from reports.rollups.pacing import catch_up_if_quick


class MonthClose(approvals.Proposal, frozen=True):
    kind = MONTH_CLOSE
    signers = (Duty.CLOSE_MONTH, Duty.CLOSE_MONTH)
    asker_signs = True

    month: date
    revenue: Pence
    duty: Pence
    digest: str
    reason: str = ""  # why it is closed with a tie that differs

    @property
    def subject(self) -> str:
        return MONTH_CLOSE

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        if not sql.try_lock(sql.Lock.IMPORT):
            raise Conflict("books_busy", "A file is being imported. Sign this when it is done.")
        month = _ready_to_close(self.month, now)
        if month.digest != self.digest:
            raise Conflict(
                "figures_changed",
                f"The figures have changed since {approval.asked_by} signed. Sign afresh, on the month's page.",
            )
        filed = {"filters": msgspec.to_builtins(month.filters), "filed_for": month.period.last}
        closed = ClosedMonth.objects.create(
            month=self.month,
            approval=approval,
            pack=Export.objects.create(report=MONTH_END, format="zip", who=by.username, asked_at=now, **filed),
            duty=month.duty,
            history=dict(Book.objects.filter(kind=Book.Kind.HISTORY, length__gt=0).values_list("name", "length")),
            machines=machines_as_they_stand(),
        )
        after = {"revenue": plain(self.revenue), "duty": plain(self.duty)}
        trail.record("Month closed", closed, by=by, now=now, after=after)


@transaction.atomic
def ask_to_close_month(first: date, reason: str = "", *, as_read: str = "", by: Staff, now: datetime) -> Approval:
    """`as_read` is the digest of the figures that the asker was shown.

    If someone has signed for just the same, this is the second signature. Anything else that was waiting lapses.
    """
    by.require(Duty.CLOSE_MONTH)
    asked = approvals.waiting().filter(subject=MONTH_CLOSE).select_for_update().first()
    month = _ready_to_close(first, now)
    if as_read not in ("", month.digest):
        raise Conflict("figures_changed", "The figures changed while your page was open. Read them again.")
    if month.differences and not reason.strip():
        which = listed([f"“{tie.title}”" for tie in month.differences])
        raise Refused("no_reason", f"There is a difference in {which}. Say why, to close with it.", field="reason")
    close = MonthClose(month.period.first, month.revenue.win, month.duty, month.digest, reason.strip())
    if asked and approvals.proposal_of(asked) == close:
        return asked if asked.asked_by == by else approvals.sign(asked, by=by, now=now)
    if asked and asked.asked_by != by and asked.terms["digest"] == close.digest:
        raise Conflict(
            "already_asked", f"{asked.asked_by} has just signed, with a reason. Read it, and sign or refuse."
        )
    if asked:
        approvals.lapse(MONTH_CLOSE, f"{by} asked afresh, to close {month}.", by=by, now=now)
    return approvals.ask(close, f"Close {month}, with revenue of {month.casino.money(close.revenue)}", by=by, now=now)


def _ready_to_close(first: date, now: datetime) -> Month:
    sql.lock(sql.Lock.ACCOUNTS)  # always before a roll-up's lock
    if not catch_up_if_quick(now):
        raise Conflict("books_busy", "The jobs are still rolling up a lot of play. Try again when they have.")
    month = Month(Period.of_months(first), now)
    if matters := [matter.words for matter in month.in_the_way()]:
        raise Conflict("month_not_ready", f"The month cannot close. {' '.join(matters)}")
    return month
