"""Sending the morning report."""

from datetime import date, datetime, timedelta
from io import BytesIO

from django.core.mail import EmailMessage

from casino import sql
from casino.days.calendar import ONE_DAY, written
from casino.models import Casino, ClosedDay
from casino.refusals import printable
from reports.definitions.catalogue import MORNING
from reports.definitions.report import NOT_FINAL, Filters
from reports.exports.files import write_file
from reports.exports.making import bring_up_to_date
from reports.models import MorningMail

STILL_NEWS = timedelta(days=7)  # after this, a day that is closed at last is not sent again


def send_what_is_due(now: datetime) -> None:
    """If the mail server fails, the report stays unsent, and the next run tries again."""
    casino = Casino.get()
    with sql.claimed(sql.Lock.MORNING_MAIL, 0) as is_ours:
        for day in _days_due(casino, now) if is_ours and casino.morning_emails else ():
            _send(day, casino, now)


def _days_due(casino: Casino, now: datetime) -> list[date]:
    """Yesterday once its hour has come, and any day that was sent unfinished and has since been closed."""
    calendar, closed = casino.calendar, ClosedDay.objects.first()
    today = calendar.day_of(now)
    again = MorningMail.objects.filter(
        is_final=False, day__range=(today - STILL_NEWS, closed.day if closed else date.min)
    )
    due = list(again.order_by("day").values_list("day", flat=True))
    # If that hour is earlier than the start of a gaming day, the mail waits until yesterday has ended.
    is_time = now >= datetime.combine(today, casino.morning_at, calendar.zone)
    if is_time and not MorningMail.objects.filter(day=today - ONE_DAY).exists():
        due.append(today - ONE_DAY)
    return due


def _send(day: date, casino: Casino, now: datetime) -> None:
    bring_up_to_date(now)
    text, pdf, filters = BytesIO(), BytesIO(), Filters(day, day)
    with sql.snapshot():
        write_file(MORNING, "table", filters, text, by="Pitbook", now=now)
        _, heading = write_file(MORNING, "pdf", filters, pdf, by="Pitbook", now=now)
    is_final = NOT_FINAL not in heading.notes
    subject = f"{casino}: morning report on {written(day)}{'' if is_final else ' (not final)'}"
    mail = EmailMessage(printable(subject), text.getvalue().decode(), to=casino.morning_emails)
    mail.attach(f"{MORNING}-{day}{'' if is_final else '-not-final'}.pdf", pdf.getvalue(), "application/pdf")
    mail.send()
    MorningMail.objects.update_or_create(day=day, defaults={"is_final": is_final, "sent_at": now})
