"""What staff do with a flag."""

from collections.abc import Iterable
from datetime import datetime

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction

from casino import sql
from casino.approvals.procedures import required
from casino.days.calendar import Period
from casino.models import Casino, Staff
from casino.refusals import Conflict, Forbidden, printable
from casino.staff import trail
from casino.staff.roles import Duty
from casino.wording import count
from reports.flags import mail
from reports.models import Flag, Note

MOST_IN_A_MAIL = 50


@transaction.atomic
def take_flag(flag: Flag, *, by: Staff, now: datetime) -> None:
    flag = _lock_to_work(flag, by)
    if flag.owner == by:
        return
    Note.objects.create(
        flag=flag, who=by.username, at=now, text=f"Taken over from {flag.owner}." if flag.owner else "Taken."
    )
    flag.state, flag.owner = Flag.State.TAKEN, by
    flag.save()


def add_note(flag: Flag, text: str, *, by: Staff, now: datetime) -> None:
    by.require(Duty.NOTE_FLAGS)
    last, text = flag.notes.last(), required(text)
    if last is None or (last.who, last.text) != (by.username, text):
        Note.objects.create(flag=flag, who=by.username, at=now, text=text)


@transaction.atomic
def close_flag(flag: Flag, finding: str, *, as_read: Period | None = None, by: Staff, now: datetime) -> None:
    """`as_read` is what it covered when it was read. If it has grown since, the finding may not hold for the rest."""
    if flag.strength and flag.table_id and not flag.watch:
        _hold_the_evidence_still(flag, flag.table_id)
    as_read, flag = as_read or flag.covers, _lock_to_work(flag, by)
    if flag.strength and flag.covers != as_read:
        raise Conflict("flag_grew", f"This flag now covers {flag.covers}. Read it again before you close it.")
    flag.owner = flag.owner or by
    _close(flag, required(finding), by, now)


def close_as_part_of(whole: Flag, parts: Iterable[Flag], now: datetime) -> None:
    """Their cause has been found, and has a flag of its own. One that somebody has taken is left to them."""
    finding = f"Its cause has a flag of its own, number {whole.pk}."
    untouched = Flag.objects.filter(pk__in=[part.pk for part in parts], state=Flag.State.OPEN).order_by("id")
    for flag in untouched.select_for_update(no_key=True):
        _close(flag, finding, "Pitbook", now)


def send_new_flags() -> None:
    """Mail all that are new. If that fails they stay unsent, and the next run tries again.

    No flag is locked while the mail server is waited for, so one that hangs keeps nobody from their work.
    """
    casino = Casino.get()
    with sql.claimed(sql.Lock.FLAG_MAIL, 0) as is_ours:
        while is_ours and (kinds := mail.next_mail()):
            ids = [pk for of_a_kind in kinds.values() for pk in of_a_kind]
            if casino.flag_emails:
                subject = printable(f"{casino}: {count(len(ids), 'new flag')}")
                send_mail(subject, mail.text_of(kinds, MOST_IN_A_MAIL), settings.DEFAULT_FROM_EMAIL, casino.flag_emails)
            mail.mark_sent(ids)
            if len(kinds.get(Flag.Kind.OVER_CAP, ())) < mail.MOST_PAYOUTS_IN_A_MAIL:
                break


def _close(flag: Flag, finding: str, by: Staff | str, now: datetime) -> None:
    before = {"state": flag.state}
    flag.state, flag.finding = Flag.State.CLOSED, finding
    flag.closed_at, flag.closed_on = now, Casino.get().calendar.day_of(now)
    flag.save()
    Note.objects.create(flag=flag, who=by if isinstance(by, str) else by.username, at=now, text=f"Closed: {finding}")
    trail.record("Flag closed", flag, by=by, now=now, before=before, after={"state": flag.state, "finding": finding})


def _hold_the_evidence_still(flag: Flag, table_id: int) -> None:
    """What is on its way to an open flag would be lost if the flag were closed first."""
    if not sql.lock_one(sql.Lock.RECONCILE, table_id, wait=False):
        raise Conflict("being_reconciled", f"{flag.table} is being reconciled. Close this flag in a moment.")


def _lock_to_work(flag: Flag, by: Staff) -> Flag:
    by.require(Duty.WORK_FLAGS)
    flag = Flag.objects.select_for_update(no_key=True).get(pk=flag.pk)
    if flag.state == Flag.State.CLOSED:
        raise Conflict("flag_closed", "This flag has already been closed.")
    if by.username in flag.staff:
        raise Forbidden("second_person", "This flag concerns you, so another person must work it.")
    if flag.dealer == by.username:
        raise Forbidden("second_person", "You dealt this hand, so another person must work its flag.")
    return flag
