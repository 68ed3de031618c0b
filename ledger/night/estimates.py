"""How a session is going, from its notes and slips."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from casino.money import Pence
from ledger.models import PitNote, Session, Slip

EVER = datetime.max.replace(tzinfo=UTC)


@dataclass
class Estimate:
    session: Session
    notes: list[PitNote]  # those that stand, oldest first
    slips: list[tuple[datetime, Pence]]  # when each was booked, and what it added to the float

    def noted(self, what: str, until: datetime = EVER) -> list[PitNote]:
        return [note for note in self.notes if note.what == what and note.at <= until]

    def noted_drop(self, until: datetime = EVER) -> Pence:
        return sum(note.amount for note in self.noted(PitNote.What.BUY_IN, until))

    def drop(self, until: datetime = EVER) -> Pence:
        return self.session.drop if self._is_counted(until) else self.noted_drop(until)

    def last_look(self, until: datetime = EVER) -> tuple[datetime, Pence] | None:
        """When the float was last checked or counted after its opener, and what it held."""
        if self.session.closed_at and self.session.closed_at <= until:
            return self.session.closed_at, self.session.closer_value
        checks = self.noted(PitNote.What.FLOAT_CHECK, until)
        return (checks[-1].at, checks[-1].amount) if checks else None

    def win(self, until: datetime = EVER) -> Pence | None:
        """As at the last look: a later buy-in or fill has changed the float too, by how much nobody has seen."""
        if self._is_counted(until):
            return self.session.counted_win
        if (look := self.last_look(until)) is None:
            return None
        at, in_float = look
        return in_float + self.noted_drop(at) - self.session.opener_value - self._slipped(at)

    @property
    def looked_at(self) -> datetime:
        return (self.last_look() or (self.session.opened_at,))[0]

    @property
    def likely_float(self) -> Pence:
        if (look := self.last_look()) is None:
            return self.session.opener_value + self._slipped(EVER)
        return look[1] + self._slipped(EVER) - self._slipped(look[0])

    @property
    def headcount(self) -> PitNote | None:
        return next(reversed(self.noted(PitNote.What.HEADCOUNT)), None)

    def is_overdue(self, now: datetime, minutes: int) -> bool:
        """A recorded table needs no check, as its rounds say how it stands."""
        is_watched = self.session.is_kept_by_count and self.session.closed_at is None
        return is_watched and now - self.looked_at > timedelta(minutes=minutes)

    def _slipped(self, until: datetime) -> Pence:
        return sum(amount for at, amount in self.slips if at <= until)

    def _is_counted(self, until: datetime) -> bool:
        return bool(self.session.counted_at and self.session.closed_at and self.session.closed_at <= until)


def estimates_of(sessions: Iterable[Session]) -> list[Estimate]:
    sessions = list(sessions)
    notes, slips = defaultdict(list), defaultdict(list)
    for note in PitNote.objects.standing().filter(session__in=sessions):
        notes[note.session_id].append(note)
    booked = Slip.objects.filter(session__in=sessions, state=Slip.State.BOOKED).exclude(kind=Slip.Kind.PAYOUT)
    for session_id, kind, amount, at in booked.values_list("session", "kind", "amount", "approval__decided_at"):
        slips[session_id].append((at or EVER, amount if kind == Slip.Kind.FILL else -amount))
    return [Estimate(session, notes[session.pk], slips[session.pk]) for session in sessions]


def estimate_of(session: Session) -> Estimate:
    return estimates_of([session])[0]
