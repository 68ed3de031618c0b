"""Any round, as it stands: its cards, its choices, and what was paid and why."""

from datetime import datetime
from itertools import zip_longest
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from casino.money import Pence
from games.catalogue import engine_for
from games.deals import Bet, Deal, Hand, HandResult
from games.engines.engine import Engine
from games.pictures import Layout, Spread
from ledger.journal.bookkeeping import contributed, is_held
from ledger.journal.events import BetsReturned, Leave, RoundSettled, Undone, Version
from ledger.models import Pool, Round
from ledger.tables.state import Course, Play, TableState


class Seat(NamedTuple):
    hand: Hand
    result: HandResult | None
    spreads: list[Spread]
    bets: list[Bet]
    laid: Pence


class Recall(Struct, frozen=True, kw_only=True):
    """It holds no face-down card, so any part of it may be shown."""

    reference: str
    table: str
    state: Literal["open", "settled", "void"]
    paytable: Version
    engine: Engine
    played_at: datetime
    dealer: str
    deal: Deal
    cap: Pence = 0
    late: bool = False
    results: list[HandResult] = []
    held: frozenset[int] = frozenset()
    voided: frozenset[int] = frozenset()
    large: frozenset[int] = frozenset()  # the seats whose payouts are, or were, held
    undone: tuple[Undone, ...] = ()
    leave: Leave | None = None
    course: Course = Course()  # while it is open
    is_ready: bool = False
    can_be_dropped: bool = False

    @property
    def hands(self) -> list[tuple[Hand, HandResult | None]]:
        """Each with its result, once there is one."""
        return list(zip_longest(self.deal.hands, self.results))

    @property
    def seats(self) -> list[Seat]:
        engine, hands = self.engine, sorted(self.hands, key=lambda pair: pair[0].seat)
        return [
            Seat(h, paid, engine.seat_spreads(self.deal, h), engine.bets_of(h), engine.laid(h)) for h, paid in hands
        ]

    @property
    def house_spreads(self) -> list[Spread]:
        return self.engine.house_spreads(self.deal)

    @property
    def layout(self) -> Layout | None:
        return self.engine.layout(self.deal)


def recall_play(table: TableState, play: Play) -> Recall:
    """One that waits to be booked has its results, by the meter as it now stands."""
    is_ready = play.is_ready
    results = play.version.engine.settle(replace(play.deal, meter=_meter(play))) if is_ready else []
    large = frozenset(result.seat for result in results if result.is_over(play.cap))
    return Recall(
        reference=play.reference,
        table=table.code,
        state="open",
        paytable=play.version.stamp,
        engine=play.version.engine,
        played_at=play.began_at,
        dealer=play.dealer,
        deal=play.deal,
        cap=play.cap,
        late=play.course.is_late,
        results=results,
        held=large,
        large=large,
        undone=play.course.undone,
        leave=play.course.leave,
        course=play.course,
        is_ready=is_ready,
        can_be_dropped=play.can_be_dropped,
    )


def _meter(play: Play) -> Pence | None:
    unbooked = contributed(play.version.engine, play.deal.hands) if play.course.is_draft else 0
    return Pool.objects.get(code=play.pool).meter + unbooked if play.pool else None


def recall_event(
    event: RoundSettled | BetsReturned,
    engine: Engine,
    results: list[HandResult],
    held: frozenset[int],
    voided: frozenset[int] = frozenset(),
) -> Recall:
    return Recall(
        reference=event.round,
        table=event.table,
        state="void" if voided and len(voided) == len(event.deal.hands) else "settled",
        paytable=event.paytable,
        engine=engine,
        played_at=event.played_at,
        dealer=event.dealer,
        deal=event.deal,
        cap=event.cap if isinstance(event, RoundSettled) else 0,
        late=isinstance(event, RoundSettled) and event.source == "late",
        results=results,
        held=held,
        voided=voided,
        large=frozenset(each.seat for each in results if isinstance(event, RoundSettled) and is_held(event, each)),
        undone=event.undone,
        leave=event.leave if isinstance(event, RoundSettled) else None,
    )


def recall_round(round: Round) -> Recall:
    event, engine = round.entry.parsed.event, engine_for(round.version.terms)
    if isinstance(event, BetsReturned):
        return recall_event(event, engine, [], frozenset(), frozenset(hand.seat for hand in event.deal.hands))
    assert isinstance(event, RoundSettled)
    held = round.large_payouts.filter(approval__state="waiting").values_list("seat", flat=True)
    voided = round.voids.values_list("seat", flat=True)
    return recall_event(event, engine, engine.settle(event.deal), frozenset(held), frozenset(voided))
