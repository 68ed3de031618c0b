"""Replaying books from their lines alone. `verify` uses it on the database and on an evidence pack alike."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from casino.money import Pence, spoken
from casino.refusals import Refused, printable, quoted
from games.deals import HandResult
from games.engines.engine import Engine
from ledger.journal import accounts, bookkeeping, events, movements
from ledger.journal.events import NO_ENTRY, JackpotMoved, Line, PoolEntry, Postings, RoundSettled, Version

_FROM_A_TABLE = ("bets", "round", "void")
_TILLS = {accounts.CHIPS, accounts.CREDIT, accounts.OVER_SHORT, accounts.WIN_COUNTED, accounts.PLAYERS}
_ALL_TIME = (date.min, date.max)
_REVERSIBLE = (
    *(events.Transfer, events.DropCounted, events.Noted, events.PastCounted, events.MetersRead, events.Collected),
    *(events.CageStarted, events.CageCounted, events.CageMoved),
)


class BookFault(Exception):
    def __init__(self, book: str, number: int, cause: str) -> None:
        super().__init__(printable(f"{book}, entry {number}: {cause}."))
        self.book, self.number, self.cause = book, number, cause


class Position(msgspec.Struct, frozen=True):
    """Where a book stands after an entry."""

    length: int = 0
    head: str = NO_ENTRY
    balances: Postings = {}


class Replayed(NamedTuple):
    line: Line
    digest: str
    settled: RoundSettled | None  # the round that the entry settles or voids
    results: Sequence[HandResult]


@dataclass
class PoolTrace:
    """What tables' entries are checked against: a few bytes for each entry of the pool's book."""

    start: int
    meters: "array[int]"
    moves: "array[int]" = field(default_factory=lambda: array("q"))
    unclaimed: bytearray = field(default_factory=bytearray)


@dataclass
class CageTrace:
    """The cage's side of tables' entries, until each is claimed."""

    books: Mapping[str, int] | None = None  # how long each was at the first count, if that has been seen
    seen_from: datetime | None = None
    sides: dict[tuple[str, int], tuple[int, int, bool]] = field(default_factory=dict)  # number, hash, must be claimed
    gap: Pence = 0  # between its `tables` and their `cage`


class Replay:
    """The books of the pools and the cage are to be replayed before tables' books."""

    def __init__(
        self,
        engines: Mapping[Version, Engine],
        whole_days: tuple[date, date] = _ALL_TIME,
        *,
        with_pools: bool = True,
    ) -> None:
        self.with_pools = with_pools  # off when one book is checked by itself
        self.engines = engines
        self.whole_days = whole_days  # the booking days of which every entry will be seen
        self.pools: dict[str, PoolTrace] = {}
        self.cage = CageTrace()
        self.hands = 0

    def sees_all_of(self, day: date) -> bool:
        return self.whole_days[0] <= day <= self.whole_days[1]

    def finish(self) -> None:
        for code, pool in self.pools.items():
            if (index := pool.unclaimed.find(1)) >= 0:
                raise BookFault(f"pool/{code}", pool.start + index + 1, "no table's entry accounts for it")
        for number, _, must_be_claimed in self.cage.sides.values():
            if must_be_claimed:
                raise BookFault("cage", number, "no table's entry accounts for it")
        if self.cage.gap and self.cage.books is not None and self.whole_days == _ALL_TIME:
            raise BookFault("cage", 1, "it does not take over the tables' side as that stood")


class BookReplay:
    def __init__(self, replay: Replay, name: str, opening: Position) -> None:
        self.replay, self.name, self.opening = replay, name, opening
        self.length, self.head = opening.length, opening.head
        self.balances = Counter(opening.balances)
        self.kind, _, self.code = name.partition("/")
        self._digests = array("Q")
        self._bets: events.BetsClosed | None = None
        self._voided: dict[str, set[int]] = {}
        self._reversed: set[int] = set()
        self._awaits_start = self.length == 0
        if self.kind == "pool":
            replay.pools[self.code] = PoolTrace(self.length, array("q", [-self.balances[accounts.JACKPOT]]))

    @property
    def position(self) -> Position:
        return Position(self.length, self.head, events.nonzero(self.balances))

    def take(self, raw: bytes) -> Replayed:
        try:
            line = events.read_line(raw)
            self._check_link(line)
            postings, settled, results = self._derive(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self._fault(f"it cannot be read ({error})") from None
        except Refused as refusal:
            raise self._fault(f"it breaks the rules of the game: {refusal.message.rstrip('.')}") from None
        except KeyError as error:
            raise self._fault(f"it breaks the rules of the game: {quoted(error.args[0])} is not a card") from None
        if sum(line.postings.values()):
            raise self._fault("its postings do not balance")
        if line.postings != postings:
            raise self._fault(f"it posts {_told(line.postings)}, where its facts give {_told(postings)}")
        for account, amount in postings.items():
            self.balances[account] += amount
        if accounts.CREDIT in postings and self.balances[accounts.CREDIT] > 0:
            raise self._fault("it leaves the credit box below zero")
        if accounts.HELD in postings and self.balances[accounts.HELD] > 0:
            raise self._fault("it releases more than was held")
        if self.kind == "cage":
            self._trace_cage(line)
        elif accounts.CAGE in postings and self.replay.with_pools:
            self._claim_from_cage(line)
        self.length, self.head = line.number, events.digest_of(raw)
        self._digests.append(_short(self.head))
        return Replayed(line, self.head, settled, results)

    def must_end_at(self, length: int, head: str, witness: str) -> None:
        if self.length < length:
            raise self._fault(f"it is missing: the book stops at {self.length}, and {witness} has it {length} long")
        if self.length > length:
            raise BookFault(self.name, length + 1, f"it was added: {witness} has the book {length} long")
        if self.head != head:
            raise BookFault(
                self.name, length, f"it, or one before it, was changed: its hash is not the one in {witness}"
            )

    def _fault(self, cause: str) -> BookFault:
        return BookFault(self.name, self.length + 1, cause)

    def _check_link(self, line: Line) -> None:
        if line.book != self.name:
            raise self._fault(
                f"entry {line.number} of {line.book} stands in its place, so one was dropped, added or moved"
            )
        if line.number != self.length + 1:
            raise self._fault(f"entry {line.number} stands in its place, so entries were dropped, added or reordered")
        if line.previous != self.head:
            cause = f"it was changed, or the link to it was: its hash is not the one that entry {line.number} holds"
            raise BookFault(self.name, self.length, cause) if self._digests else self._fault("its link back is wrong")

    def _derive(self, line: Line) -> tuple[Postings, RoundSettled | None, Sequence[HandResult]]:
        event = line.event
        if self.kind not in _books_for(event):
            raise self._fault("it is in the wrong kind of book")
        if isinstance(event, JackpotMoved):
            self._trace(event, line.booked_on)
            return bookkeeping.for_jackpot(event), None, ()
        if not isinstance(event, events.OfPlay):
            if isinstance(event, events.Reversed):
                self._check_reversal(bytes(event.corrects))
            return movements.postings_of(event), None, ()
        engine = self.replay.engines.get(event.paytable)
        if engine is None:
            raise self._fault(
                f"its paytable, {event.paytable.name} v{event.paytable.version}, is missing or was changed"
            )
        if event.table != self.code or event.till not in ({accounts.HISTORY} if self.kind == "history" else _TILLS):
            raise self._fault("it is in the wrong book")
        match event:
            case RoundSettled():
                return self._round(event, engine)
            case events.HandsVoided():
                return self._void(event, engine)
            case events.BetsClosed():
                if self.balances[accounts.STAKES]:
                    raise self._fault("it opens a round while another is open")
                self._bets = event
                self._claim(event.jackpot, bookkeeping.pool_on_bets(event.table, event.round, engine, event.hands))
                return bookkeeping.for_bets(event, engine), None, ()
            case events.BetsReturned():
                self._close_bets(event, engine)
                self._claim(
                    event.jackpot, bookkeeping.pool_on_misdeal(event.table, event.round, engine, event.deal.hands)
                )
                return bookkeeping.for_misdeal(event, engine), None, ()

    def _round(self, event: RoundSettled, engine: Engine) -> tuple[Postings, RoundSettled, Sequence[HandResult]]:
        deal, results = event.deal, engine.settle(event.deal)
        self.replay.hands += len(results)
        if (event.source == "imported") != (self.kind == "history"):
            raise self._fault("it is in the wrong book")
        if event.step_by_step:
            self._close_bets(event, engine)
        if engine.placed(deal).hands != deal.hands:
            raise self._fault("its bets are not written as they would have been")
        if event.decks and not engine.was_dealt_from(deal, event.decks):
            raise self._fault("its cards are not the ones in its deck")
        if self.kind == "table" and engine.plays_for_pool(deal.hands):
            move = bookkeeping.pool_on_round(
                event.table,
                event.round,
                engine,
                deal,
                results,
                step_by_step=event.step_by_step,
                pool_start=event.pool_start,
            )
            self._claim(event.jackpot, move, meter=(deal.meter or 0) - move.awarded + move.topped_up)
        return bookkeeping.for_round(event, engine, results), event, results

    def _void(self, event: events.HandsVoided, engine: Engine) -> tuple[Postings, RoundSettled, Sequence[HandResult]]:
        original = bytes(event.corrects)
        settled, index = events.round_in(original), events.read_line(original).number - self.opening.length - 1
        is_named = (settled.table, settled.round, settled.paytable) == (event.table, event.round, event.paytable)
        if not (self._holds(original, index) and is_named):
            raise self._fault("the round that it voids is not the one in the book")
        voided = self._voided.setdefault(event.round, set(event.voided_before if index < 0 else ()))
        standing = {hand.seat for hand in settled.deal.hands} - voided
        if not standing.issuperset(event.seats) or voided != set(event.voided_before):
            raise self._fault("it voids a hand that was never played, or was already void")
        voided.update(event.seats)
        results = engine.settle(settled.deal)
        if settled.jackpot:
            self._claim(
                event.jackpot, bookkeeping.pool_on_void(settled, engine, results, event.seats, event.voided_before)
            )
        return bookkeeping.for_void(event, settled, results), settled, results

    def _holds(self, original: bytes, index: int) -> bool:
        """One from before this stretch of the book has to be taken on trust."""
        return index < 0 or _short(events.digest_of(original)) in self._digests[index : index + 1]

    def _check_reversal(self, original: bytes) -> None:
        first = events.read_line(original)
        if first.book != self.name or not self._holds(original, first.number - self.opening.length - 1):
            raise self._fault("the entry that it reverses is not the one in the book")
        is_a_side = isinstance(first.event, events.CageMoved) and first.event.book
        if is_a_side or not isinstance(first.event, _REVERSIBLE) or first.number in self._reversed:
            raise self._fault("it reverses an entry that cannot be reversed, or already was")
        self._reversed.add(first.number)

    def _trace_cage(self, line: Line) -> None:
        cage, event = self.replay.cage, line.event
        cage.gap += line.postings.get(accounts.TABLES, 0)
        # A first count that is corrected is reversed, and entered again at once.
        if isinstance(event, events.CageStarted) != self._awaits_start:
            raise self._fault("the cage's book begins with its first count, and has only one")
        reversed_line = events.read_line(bytes(event.corrects)) if isinstance(event, events.Reversed) else None
        self._awaits_start = reversed_line is not None and isinstance(reversed_line.event, events.CageStarted)
        cage.seen_from = cage.seen_from or line.at
        match event:
            case events.CageStarted():
                cage.books = event.books
            case events.CageCounted():
                if (event.cash, event.chips) != (self.balances[accounts.CASH], self.balances[accounts.CAGE_CHIPS]):
                    raise self._fault("it does not leave the cage holding what was counted")
            case events.CageMoved() if event.book:
                if (event.book, event.number) in cage.sides:
                    raise self._fault(f"the cage has already taken its side of entry {event.number} of {event.book}")
                side = hash(replace(event, witness=""))  # which the table's entry does not name
                cage.sides[event.book, event.number] = line.number, side, self.replay.sees_all_of(line.booked_on)

    def _claim_from_cage(self, line: Line) -> None:
        cage, amount = self.replay.cage, line.postings[accounts.CAGE]
        cage.gap += amount
        if side := cage.sides.pop((self.name, line.number), None):
            if side[1] != hash(movements.cages_side(self.name, line.number, line.event, amount)):
                raise self._fault(f"it disagrees with entry {side[0]} of the cage")
            return
        if cage.books is None:  # it began before this period, if at all
            is_since_its_start = cage.seen_from is not None and line.at > cage.seen_from
        else:
            is_since_its_start = line.number > cage.books.get(self.name, 0)
        if is_since_its_start and self.replay.sees_all_of(line.booked_on):
            raise self._fault("the cage's book has no side of it")

    def _close_bets(self, event: RoundSettled | events.BetsReturned, engine: Engine) -> None:
        bets, self._bets = self._bets, None
        laid = tuple(hand.as_laid for hand in event.deal.hands)
        agrees = bets is None or (bets.round, bets.paytable, bets.hands) == (event.round, event.paytable, laid)
        if bets and bets.seal != events.seal_of(event.decks):
            raise self._fault("its deck is not the one that was sealed when betting closed")
        if not agrees or sum(map(engine.laid, laid)) != -self.balances[accounts.STAKES]:
            raise self._fault("its stakes are not the ones taken when betting closed")

    def _trace(self, move: JackpotMoved, booked_on: date) -> None:
        pool = self.replay.pools[self.code]
        pool.meters.append(pool.meters[-1] + move.change)
        pool.moves.append(hash(move))
        pool.unclaimed.append(move.cause in _FROM_A_TABLE and self.replay.sees_all_of(booked_on))

    def _claim(self, entry: PoolEntry | None, move: JackpotMoved, meter: Pence | None = None) -> None:
        """Check a table's entry against the pool's side of it."""
        moves = bookkeeping.moves_pool(move)
        if entry is None:
            if moves or meter is not None:
                raise self._fault("it has a progressive bet but names no pool")
            return
        if not self.replay.with_pools:
            return
        pool = self.replay.pools.get(entry.pool)
        index = entry.number - pool.start if pool else -1
        if pool is None or not (0 < index < len(pool.meters) or (index == 0 and not moves)):
            if pool is None or self.replay.whole_days == _ALL_TIME:
                raise self._fault(f"entry {entry.number} of pool/{entry.pool}, which it names, is not there")
            return  # booked just outside the period
        if (moves and pool.moves[index - 1] != hash(move)) or meter not in (None, pool.meters[index]):
            raise self._fault(f"its jackpot disagrees with entry {entry.number} of pool/{entry.pool}")
        if moves:
            pool.unclaimed[index - 1], pool.moves[index - 1] = 0, 0  # so that no second entry can claim it


def _books_for(event: events.Event) -> tuple[str, ...]:
    if isinstance(event, events.OfPlay):
        return "table", "history"
    if isinstance(event, events.OfTheCage):
        return ("cage",)
    match event:
        case JackpotMoved():
            return ("pool",)
        case events.Reversed():
            return "table", "history", "cage"
        case events.PastCounted() | events.MetersRead(is_past=True):
            return ("history",)
    return ("table",)


def _short(digest: str) -> int:
    return int(digest[:16], 16)


def _told(postings: Postings) -> str:
    return ", ".join(f"{account} {spoken(amount)}" for account, amount in postings.items()) or "nothing"
