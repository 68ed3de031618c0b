"""What an entry says. These shapes are the evidence pack's format: see docs/evidence.md before changing one."""

import hashlib
from collections.abc import Mapping
from datetime import date, datetime
from typing import Literal, TypeAlias

import msgspec
from msgspec import Raw, Struct

from casino.money import Pence
from games.deals import Deal, Hand

Postings: TypeAlias = dict[str, Pence]  # by account; a debit is positive
Source: TypeAlias = Literal["live", "late", "imported"]
Purpose: TypeAlias = Literal[
    "credit_in",
    "cash_out",
    "float",
    "fill",
    "credit",
    "release",
    "variance",
    "refill",
    "settle",
    "set_off",
    "write_off",
]
Restart: TypeAlias = Literal["", "rolled_over", "reset"]
Cause: TypeAlias = Literal["seed", "bets", "round", "void", "top_up", "adjustment", "transfer"]

NO_ENTRY = "0" * 64  # what a book's first entry has for the one before


class Version(Struct, frozen=True):
    name: str
    version: int
    digest: str


class PoolEntry(Struct, frozen=True):
    """Where a pool's own book records its side of an entry, or where the book stood if there was nothing to record."""

    pool: str
    number: int


class Undone(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Cards, decisions or an outcome that a dealer keyed and then took back, before the round was booked."""

    at: datetime
    seat: int  # 0 for the house
    was: str
    now: str = ""  # what took their place
    after_result: bool = False  # the terminal had already shown what each seat was due


class Leave(Struct, frozen=True, forbid_unknown_fields=True):
    """A pit boss allowed bets outside the table's limits."""

    by: str
    bets: tuple[tuple[int, str], ...]  # seat and cause


class _Event(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind"):
    pass


class _OfARound(_Event, frozen=True, kw_only=True):
    table: str
    round: str
    paytable: Version
    till: str  # the account that takes stakes and pays winners
    jackpot: PoolEntry | None = None


class BetsClosed(_OfARound, frozen=True, kw_only=True, tag="bets"):
    hands: tuple[Hand, ...]
    seal: str = ""  # the SHA-256 of the server's deck, so that it cannot be changed once the bets are down


class BetsReturned(_OfARound, frozen=True, kw_only=True, tag="misdeal"):
    played_at: datetime
    played_on: date
    dealer: str = ""
    deal: Deal
    decks: tuple[str, ...] = ()
    reason: str
    undone: tuple[Undone, ...] = ()


class RoundSettled(_OfARound, frozen=True, kw_only=True, tag="round"):
    """A finished round. What it paid is not written down, as the paytable and the deal give that."""

    source: Source
    played_at: datetime
    played_on: date  # its gaming day
    dealer: str = ""
    deal: Deal
    cap: Pence  # as it stood when the round began
    step_by_step: bool = False  # its stakes were booked earlier, by a BetsClosed
    decks: tuple[str, ...] = ()  # all that the server shuffled, in order
    outside_limits: tuple[tuple[int, str], ...] = ()  # seat and cause
    no_session: bool = False  # a late round, from a time when its table was not open
    pool_start: Pence | None = None  # where it is lower than this paytable's, and so limits the top-up
    undone: tuple[Undone, ...] = ()
    corrected: tuple[tuple[int, Pence], ...] = ()  # seat, and what the undoings added to its net
    leave: Leave | None = None


class HandsVoided(_OfARound, frozen=True, kw_only=True, tag="void"):
    corrects: Raw  # the whole entry that settled the round, byte for byte
    seats: tuple[int, ...]
    voided_before: tuple[int, ...] = ()
    still_held: bool = False  # a payout refused, not one that the cage has paid
    reason: str


class Transfer(_Event, frozen=True, kw_only=True, tag="transfer"):
    purpose: Purpose
    amount: Pence  # negative when it reverses another
    reference: str = ""
    after_count: bool = False  # in older books: a slip that was voided with its count left standing
    player: str = ""  # at a machine


class DropCounted(_Event, frozen=True, kw_only=True, tag="count"):
    gaming_day: date
    opener: Pence
    fills: Pence
    credits: Pence
    closer: Pence
    drop: Pence
    over: Pence  # negative when short
    drop_chips: Pence = 0  # the part of the drop that was chips and plaques
    unrecorded: Pence = 0  # at a counted table, the win that no round has booked

    @property
    def win(self) -> Pence:
        return self.closer + self.credits + self.drop - self.opener - self.fills


class Noted(_Event, frozen=True, kw_only=True, tag="note"):
    """Something seen at a table. It moves no account."""

    what: Literal["buy_in", "chips_out", "float_check", "headcount"]
    amount: Pence  # for a headcount, the number of players
    player: str = ""


class PastCounted(_Event, frozen=True, kw_only=True, tag="past_count"):
    """A table's day, as an earlier system counted it."""

    gaming_day: date
    game: str
    drop: Pence
    win: Pence


class Meters(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a machine's meters show, or how far they have moved."""

    staked: Pence = 0
    won: Pence = 0
    hand_pays: Pence = 0
    cash_in: Pence = 0
    tickets_in: Pence = 0
    tickets_out: Pence = 0

    @property
    def win(self) -> Pence:
        return self.staked - self.won - self.hand_pays

    @property
    def left_on(self) -> Pence:
        """What went in and was neither played away nor taken out."""
        return self.cash_in + self.tickets_in + self.won - self.staked - self.tickets_out


class MetersRead(_Event, frozen=True, kw_only=True, tag="meters"):
    read_at: datetime
    gaming_day: date
    meters: Meters
    since: Meters | None = None  # the reading before; a machine's first only says where its meters start
    restart: Restart = ""
    is_past: bool = False  # from before Pitbook kept the machine, so it moves no cash


class Collected(_Event, frozen=True, kw_only=True, tag="collection"):
    """The count of a machine's cash box."""

    pulled_at: datetime
    expected: Pence
    counted: Pence
    is_inherited: bool = False  # nobody knows when the box was last emptied, so a difference is no variance


class CageStarted(_Event, frozen=True, kw_only=True, tag="cage_start"):
    """The cage's first count."""

    cash: Pence
    chips: Pence
    in_floats: Pence
    with_players: Pence
    tables: Pence  # the opposite of every table's `cage`, as they stood
    books: dict[str, int]  # how long each table's book was: the cage takes its side of every later entry
    witness: str = ""


class CageCounted(_Event, frozen=True, kw_only=True, tag="cage_count"):
    cash: Pence
    chips: Pence
    cash_over: Pence = 0
    chips_over: Pence = 0
    witness: str = ""  # who made the other count


class CageMoved(_Event, frozen=True, kw_only=True, tag="cage"):
    """Each amount is what came in, and negative for what went out."""

    purpose: str
    cash: Pence = 0
    chips: Pence = 0
    bank: Pence = 0
    due: Pence = 0  # negative as a payout falls due, and positive as it is handed over
    book: str = ""  # with `number`, the table's entry whose other side this is
    number: int = 0
    slip: int = 0
    dispute: int = 0
    player: str = ""
    reference: str = ""
    witness: str = ""


class Reversed(_Event, frozen=True, kw_only=True, tag="reversal"):
    corrects: Raw  # the whole entry, byte for byte
    reason: str
    witness: str = ""


class JackpotMoved(_Event, frozen=True, kw_only=True, tag="jackpot"):
    cause: Cause
    table: str = ""
    round: str = ""
    contributed: Pence = 0
    awarded: Pence = 0
    topped_up: Pence = 0
    adjusted: Pence = 0
    reason: str = ""

    @property
    def change(self) -> Pence:
        return self.contributed - self.awarded + self.topped_up + self.adjusted


OfPlay: TypeAlias = BetsClosed | BetsReturned | RoundSettled | HandsVoided
OfTheCage: TypeAlias = CageStarted | CageCounted | CageMoved
# Their postings follow from their own facts, with no paytable.
Plain: TypeAlias = Transfer | DropCounted | Noted | PastCounted | MetersRead | Collected | OfTheCage | Reversed
Event: TypeAlias = OfPlay | JackpotMoved | Plain


class Line(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, kw_only=True):
    """One entry, as it is stored, hashed and exported."""

    book: str
    number: int
    previous: str
    at: datetime
    booked_on: date
    by: str = ""
    event: Event
    postings: Postings


write_line = msgspec.json.Encoder().encode
read_line = msgspec.json.Decoder(Line).decode


def nonzero(amounts: Mapping[str, Pence]) -> Postings:
    return {account: amount for account, amount in amounts.items() if amount}


def digest_of(line: bytes) -> str:
    return hashlib.sha256(line).hexdigest()


def seal_of(decks: tuple[str, ...]) -> str:
    return digest_of(decks[0].encode()) if decks else ""


def kind_of(event: Event) -> str:
    return str(event.__struct_config__.tag)


def round_in(line: str | bytes) -> RoundSettled:
    event = read_line(line).event
    if not isinstance(event, RoundSettled):
        raise msgspec.ValidationError(f"A {kind_of(event)} entry stands where a settled round should")
    return event
