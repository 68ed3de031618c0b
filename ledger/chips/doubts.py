"""Counts that are probably a slip of the finger. Each is questioned, and none is refused: it may be true."""

from datetime import datetime, timedelta

from casino.models import Casino
from casino.money import SLIP_OF_THE_FINGER, Pence
from ledger.chips.counts import on_the_books
from ledger.chips.models import Chips, value_of
from ledger.models import Session, Slip

JUST_NOW = timedelta(minutes=10)


def about_opener(table_id: int, chips: Chips) -> list[str]:
    is_first = not Session.objects.filter(table=table_id).exists()  # any other must agree with the last closer
    return ["This opens the table with no chips at all."] if is_first and not value_of(chips) else []


def about_slip(table_id: int, kind: str, chips: Chips) -> list[str]:
    session, amount, money = _open_session(table_id), value_of(chips), Casino.get().money
    if session is None:
        return []
    opened_with = f"{session.table} opened with {money(session.opener_value)}"
    if kind == Slip.Kind.CREDIT and amount > on_the_books(session):
        return [f"A credit of {money(amount)} is more than the books have on the table. {opened_with}."]
    if kind == Slip.Kind.FILL and amount >= SLIP_OF_THE_FINGER * session.opener_value > 0:
        return [f"A fill of {money(amount)} is at least ten times the float. {opened_with}."]
    return []


def about_repeat(table_id: int, kind: str, chips: Chips, now: datetime) -> list[str]:
    """The Back button brings a new form that holds the old figures."""
    standing = Slip.objects.filter(state__in=(Slip.State.WAITING, Slip.State.BOOKED), at__gte=now - JUST_NOW)
    twin = standing.filter(table=table_id, kind=kind, chips=chips).first()
    return [f"{twin}, for the same chips, was made a moment ago. This would be another."] if twin else []


def about_closer(table_id: int, chips: Chips) -> list[str]:
    """The books' own figure is never told, so that the count is not made to fit it."""
    session, amount, money = _open_session(table_id), value_of(chips), Casino.get().money
    if session is None:
        return []
    most: Pence = on_the_books(session)  # chips that were bought for cash have left the float, so it may well be less
    if not amount:
        return [f"This closes {session.table} with no chips at all. It opened with {money(session.opener_value)}."]
    if amount * SLIP_OF_THE_FINGER <= most or amount > most + abs(most) // 10:
        than = "less" if amount < most else "more"
        return [f"{money(amount)} is far {than} than the opener, the slips and the play at {session.table} suggest."]
    return []


def _open_session(table_id: int) -> Session | None:
    return Session.objects.filter(table=table_id, closed_at=None).first()
