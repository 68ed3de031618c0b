from typing import Any

from django import forms
from django.http import HttpResponse

from casino.admin.pages import Task, page
from casino.approvals.procedures import waiting
from casino.models import Casino, ClosedDay
from casino.staff.roles import Duty
from ledger.cage.holdings import is_uncounted_since
from ledger.chips.sessions import Closer
from ledger.chips.slips import ChipTransfer
from ledger.models import Slip
from reports.closing import boxes_in_the_way, close_day, in_the_way, next_day_to_close


class DayForm(forms.Form):
    day = forms.DateField(widget=forms.HiddenInput)


@page("gaming-day/", "gaming_day")
class GamingDay(Task):
    duty = Duty.SEE_FLOOR
    title = "Close the gaming day"
    template = "reports/gaming_day.html"
    form_class = DayForm

    def context(self) -> dict[str, Any]:
        day, calendar = next_day_to_close(self.now), Casino.get().calendar
        sessions = in_the_way(day) if day else []
        boxes = boxes_in_the_way(day) if day else []
        cage_is_uncounted = bool(day and is_uncounted_since(day))
        # A table does not close over a slip that is waiting, nor without its closer's second signature.
        open_tables = [session.table_id for session in sessions if session.closed_at is None]
        blocking = waiting().filter(kind__in=(ChipTransfer.kind, Closer.kind), terms__table__in=open_tables)
        return {
            "day": day,
            "is_today": day == calendar.day_of(self.now),
            "in_the_way": sessions,
            "boxes": boxes,
            "cage_is_uncounted": cage_is_uncounted,
            "is_ready": not (sessions or boxes or cage_is_uncounted),
            "prizes": Slip.objects.filter(is_owed=True).select_related("table"),
            "blocking": blocking,
            "waiting": waiting().exclude(pk__in=blocking)[:20],
            "may_close": self.staff.may(Duty.CLOSE_DAY),
            "may_audit": self.staff.may(Duty.AUDIT),
            "closed": ClosedDay.objects.select_related("closed_by")[:14],
        }

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        closed = close_day(data["day"], by=self.staff, now=self.now)
        return self.done(
            f"{closed} is closed. Its checkpoint is signed, and its reports are being filed.", "gaming_day"
        )
