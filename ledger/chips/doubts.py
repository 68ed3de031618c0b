"""Counts that are probably a slip of the finger. Each is questioned, and none is refused: it may be true."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from statistics import median_low

from casino.models import Casino
from casino.money import SLIP_OF_THE_FINGER, Pence
from ledger.chips.counts import on_the_books
from ledger.chips.models import Box, Chips, value_of
from ledger.chips.sessions import last_closer
from ledger.models import PitNote, Session, Slip
from ledger.night.estimates import estimate_of

JUST_NOW = timedelta(minutes=10)
END_OF_THE_DAY = timedelta(hours=3)
USUAL_BUY_IN: Pence = 200_00  # until a table has some of its own
WORTH_ASKING: Pence = 500_00
ENOUGH_TO_GO_BY = 5
MOST_AT_A_TABLE = 19


def usual(amounts: Iterable[Pence], otherwise: Pence = 0) -> Pence:
    some = [amount for amount in amounts if amount]
    return median_low(some) if len(some) >= ENOUGH_TO_GO_BY else otherwise


def is_far(amount: Pence, likely: Pence, times: int = 2) -> bool:
    return abs(amount - likely) >= WORTH_ASKING and max(amount, likely) >= times * min(amount, likely)


def far_from(amount: Pence, likely: Pence) -> str:
    return f"{Casino.get().money(amount)} is far {'less' if amount < likely else 'more'} than"


def about_opener(table_id: int, chips: Chips) -> list[str]:
    closer, casino = last_closer(table_id), Casino.get()
    if closer is None:
        return [] if value_of(chips) else ["This opens the table with no chips at all."]
    if variance := value_of(chips) - value_of(closer):
        found = f"This is {casino.over_or_short(variance)}: the last closer was {casino.money(value_of(closer))}."
        return [f"{found} It will be booked as it was found, and flagged."]
    return [] if chips == closer else ["This comes to the same as the last closer, but in other chips."]


def about_slip(table_id: int, kind: str, chips: Chips) -> list[str]:
    session, amount, money = _open_session(table_id), value_of(chips), Casino.get().money
    if session is None:
        return []
    opened_with = f"{session.table} opened with {money(session.opener_value)}"
    on_table = estimate_of(session).likely_float if session.is_kept_by_count else on_the_books(session)
    if kind == Slip.Kind.CREDIT and amount > on_table:
        return [f"A credit of {money(amount)} is more than the books have on the table. {opened_with}."]
    if kind == Slip.Kind.FILL and amount >= SLIP_OF_THE_FINGER * session.opener_value > 0:
        return [f"A fill of {money(amount)} is at least ten times the float. {opened_with}."]
    return []


def about_repeat(table_id: int, kind: str, chips: Chips, now: datetime) -> list[str]:
    """The Back button brings a new form that holds the old figures."""
    standing = Slip.objects.filter(state__in=(Slip.State.WAITING, Slip.State.BOOKED), at__gte=now - JUST_NOW)
    twin = standing.filter(table=table_id, kind=kind, amount=value_of(chips)).first()
    return [f"{twin}, for the same amount, was made a moment ago. This would be another."] if twin else []


def about_closer(table_id: int, chips: Chips) -> list[str]:
    """The books' own figure is never told, so that the count is not made to fit it."""
    session, amount, money = _open_session(table_id), value_of(chips), Casino.get().money
    if session is None:
        return []
    if not amount:
        return [f"This closes {session.table} with no chips at all. It opened with {money(session.opener_value)}."]
    if session.is_kept_by_count:
        return _about_float(session, amount)
    most = on_the_books(session)  # chips that were bought for cash have left the float, so it may well be less
    least, slack = most // SLIP_OF_THE_FINGER + 1, abs(most) // 10
    if likely_drop := max(estimate_of(session).noted_drop(), _usual_drop(session)):
        least = max(least, most - 2 * likely_drop - slack)
    if not least <= amount <= most + slack:
        return [f"{far_from(amount, most)} the opener, the slips and the play at {session.table} suggest."]
    return []


def about_correction(amount: Pence, present: Pence) -> list[str]:
    is_odd = is_far(amount, present, SLIP_OF_THE_FINGER // 2)
    return [f"{far_from(amount, present)} the figure that it replaces."] if is_odd else []


def about_playing_on(table_id: int, now: datetime) -> list[str]:
    session, calendar = _open_session(table_id), Casino.get().calendar
    if session and calendar.start_of(session.gaming_day + timedelta(days=1)) - now > END_OF_THE_DAY:
        return [f"The gaming day runs until {calendar.day_starts:%H:%M}. All that follows will count as tomorrow's."]
    return []


def about_drop(session: Session, box: Box) -> list[str]:
    """The estimate is never told either."""
    if noted := estimate_of(session).noted_drop():
        return about_blind_count(box.total, noted, f"the buy-ins noted at {session.table}")
    likely = _usual_drop(session)
    is_odd = likely and is_far(box.total, likely, SLIP_OF_THE_FINGER)
    return [f"{far_from(box.total, likely)} the usual drop at {session.table}."] if is_odd else []


def about_blind_count(amount: Pence, likely: Pence, what: str) -> list[str]:
    """It goes by the first digit of what is likely, so that trying amounts cannot find out the rest."""
    step = 10 ** (len(str(abs(likely))) - 1)
    least = likely - likely % step
    nearest = min(max(amount, least), least + step)
    return [f"{far_from(amount, likely)} {what}."] if is_far(amount, nearest) else []


def about_note(table_id: int, what: str, amount: Pence) -> list[str]:
    session, money = _open_session(table_id), Casino.get().money
    if session is None:
        return []
    if what == PitNote.What.FLOAT_CHECK:
        return _about_float(session, amount)
    if what == PitNote.What.HEADCOUNT:
        return [f"{amount} players is more than a table has room for."] if amount > MOST_AT_A_TABLE else []
    recent = PitNote.objects.standing().filter(session__in=session.table.sessions.all()[:10], what=what).reverse()
    likely = usual(recent.values_list("amount", flat=True)[:50], USUAL_BUY_IN)
    is_odd = amount >= SLIP_OF_THE_FINGER * likely
    return [f"{money(amount)} is at least ten times the usual {money(likely)} at {session.table}."] if is_odd else []


def _usual_drop(session: Session) -> Pence:
    counted = Session.objects.filter(table=session.table_id).exclude(counted_at=None)
    return usual(counted.values_list("drop", flat=True)[:30])


def _about_float(session: Session, amount: Pence) -> list[str]:
    likely = estimate_of(session).likely_float
    is_odd = is_far(amount, likely)
    return [f"{far_from(amount, likely)} the last look at {session.table}, with its slips."] if is_odd else []


def _open_session(table_id: int) -> Session | None:
    return Session.objects.filter(table=table_id, closed_at=None).first()
