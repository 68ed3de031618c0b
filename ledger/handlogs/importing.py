"""Settling a hand log into the history books: all of it, or none."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from django.db import transaction
from msgspec.structs import replace

from casino import sql
from casino.models import Casino, Staff
from casino.money import Pence, plain
from casino.progress import Progress, no_progress
from casino.refusals import Refused, quoted
from casino.staff import trail
from casino.staff.roles import Duty
from games.catalogue import engine_for
from games.engines.engine import Engine, count
from games.models import Paytable, PaytableVersion
from ledger.handlogs.reader import Conventions, HandLog, LoggedRound
from ledger.handlogs.scoring import unknown_paytable
from ledger.journal import accounts, bookkeeping
from ledger.journal.batch import Batch, LockedBook
from ledger.journal.events import BetsReturned, RoundSettled, Version, read_line
from ledger.models import Book, LargePayout, Limit, OpenRound, Table
from ledger.rounds.booking import add_rows
from ledger.rounds.payouts import large_payout
from ledger.tables.limits import Limits, noted_breaches
from ledger.tables.setup import create_table

BATCH = 4000  # rounds

# Looked up one by one, so that the cost cannot come to depend on the size of the ledger.
_RECORDED = """
SELECT (SELECT line FROM ledger_entry WHERE id = found) FROM (
    SELECT (SELECT entry_id FROM ledger_round WHERE reference = wanted AND table_id = at) AS found
    FROM unnest(%s::text[], %s::bigint[]) AS rounds (wanted, at) OFFSET 0
) rounds WHERE found IS NOT NULL
"""


@dataclass
class Imported:
    rounds: int = 0
    hands: int = 0
    win: Pence = 0
    skipped: int = 0
    over_cap: int = 0
    outside_limits: int = 0
    mispaid: int = 0
    in_the_future: int = 0
    new_tables: list[str] = field(default_factory=list)

    def in_words(self, casino: Casino, *, dry_run: bool) -> list[str]:
        did = "Would import" if dry_run else "Imported"
        play = f"{count(self.rounds, 'round')} ({count(self.hands, 'hand')})"
        lines = [f"{did} {play}, a house win of {casino.money(self.win)}."]
        lines.append(f"Skipped {count(self.skipped, 'round')} already in the ledger.")
        if self.new_tables:
            lines.append(f"{count(len(self.new_tables), 'new table')}: {', '.join(self.new_tables)}.")
        found = {"over the cap": self.over_cap, "outside limits": self.outside_limits, "mispaid": self.mispaid}
        lines += [f"To be flagged as {what}: {number:,}." for what, number in found.items() if number]
        if self.in_the_future:
            lines.append(f"Check the dates: {count(self.in_the_future, 'round')} cannot have been played yet.")
        return lines


def conventions_of(casino: Casino, date_order: str | None, decimal_mark: str | None) -> Conventions:
    usual_order = "day-first" if casino.day_first else "month-first"
    return Conventions(casino.calendar, usual_order, date_order, decimal_mark, casino.symbol)


def import_log(
    log: HandLog, *, add_tables: bool, dry_run: bool, by: Staff | str, now: datetime, progress: Progress = no_progress
) -> Imported:
    """`by` is a member of staff, or whoever is at the command line."""
    if isinstance(by, Staff):
        by.require(Duty.IMPORT)
        if add_tables:
            by.require(Duty.SET_UP)
    with transaction.atomic():
        sql.lock(sql.Lock.IMPORT)  # one at a time, so they can lock history books in any order
        sql.lock(sql.Lock.GAMING_DAY, shared=True)
        importer = _Importer(log, add_tables=add_tables, by=by, now=now)
        rounds = log.rounds()
        while some := list(islice(rounds, BATCH)):
            importer.take(some, write=not dry_run)
            progress(log.rows_read, len(log))
        log.raise_faults()
        done = importer.done
        if done.rounds:
            after = {"rounds": done.rounds, "hands": done.hands, "win": plain(done.win)}
            trail.record("Hand log imported", log.name, by=by, now=now, after=after)
        transaction.set_rollback(dry_run)
    return done


class _InForce(NamedTuple):
    id: int
    stamp: Version
    engine: Engine


@dataclass
class _Destination:
    """A table, with its history book locked."""

    table: Table
    game: str
    book: LockedBook
    limits: list[Limit]  # oldest first
    had_rounds: bool
    open_round: str | None

    def limits_at(self, moment: datetime) -> Limits:
        return {limit.wager: (limit.minimum, limit.maximum) for limit in self.limits if limit.starts_at <= moment}


class _Importer:
    def __init__(self, log: HandLog, *, add_tables: bool, by: Staff | str, now: datetime) -> None:
        self.log, self.add_tables, self.by, self.now = log, add_tables, by, now
        self.done = Imported()
        self.casino = Casino.get()
        self.calendar = self.casino.calendar
        self.batch = Batch(now=now, booked_on=self.casino.open_day(now), by=trail.name_of(by))
        self.payouts: list[LargePayout] = []
        self.destinations: dict[str, _Destination] = {}
        self.starts: defaultdict[str, list[datetime]] = defaultdict(list)
        self.versions: defaultdict[str, list[_InForce]] = defaultdict(list)
        for version in PaytableVersion.objects.order_by("in_force_from"):
            if version.number and version.in_force_from:
                stamp = Version(version.terms.name, version.number, version.digest)
                self.starts[stamp.name].append(version.in_force_from)
                self.versions[stamp.name].append(_InForce(version.pk, stamp, engine_for(version.terms)))

    def take(self, rounds: list[LoggedRound], *, write: bool) -> None:
        placed = []
        for round in rounds:
            try:
                placed.append((round, self._version_for(round), self._destination_of(round)))
            except Refused as refusal:
                self.log.refuse(round, refusal)
        recorded = self._recorded([(round.reference, to.table.pk) for round, _, to in placed if to.had_rounds])
        for round, version, to in placed:
            try:
                if recorded and (earlier := recorded.get((to.table.code, round.reference))):
                    self._skip(round, earlier)
                else:
                    self._settle(round, version, to)
            except Refused as refusal:
                self.log.refuse(round, refusal)
        if write and not self.log.has_faults:
            self.batch.write()
            LargePayout.objects.bulk_create(self.payouts)
        self.batch.take_rows()
        self.payouts.clear()

    def _settle(self, round: LoggedRound, version: _InForce, to: _Destination) -> None:
        engine, deal, done = version.engine, round.deal, self.done
        if round.reference == to.open_round:
            raise Refused("round_differs", "This round is still being played at the table.", field="round")
        results = engine.settle(deal)
        done.in_the_future += round.played_at > self.now
        limited = to.limits and to.game == engine.paytable.game
        event = RoundSettled(
            table=to.table.code,
            round=round.reference,
            paytable=version.stamp,
            till=accounts.HISTORY,
            source="imported",
            played_at=round.played_at,
            played_on=self.calendar.day_of(round.played_at),
            dealer=round.dealer,
            deal=deal,
            cap=self.casino.cap,
            outside_limits=noted_breaches(engine, deal.hands, to.limits_at(round.played_at)) if limited else (),
        )
        postings = bookkeeping.for_round(event, engine, results)
        entry_id = self.batch.record(to.book, event, postings)
        add_rows(self.batch, entry_id, to.table.pk, version.id, event, results)
        for hand, result in zip(deal.hands, results, strict=True):
            if result.is_over(event.cap):
                self.payouts.append(large_payout(entry_id, event, hand, result))
                done.over_cap += 1
            done.mispaid += hand.result is not None and hand.result != result.net
        done.rounds += 1
        done.hands += len(results)
        done.win += postings.get(accounts.HISTORY, 0)
        done.outside_limits += len(event.outside_limits)

    def _skip(self, round: LoggedRound, earlier: RoundSettled | BetsReturned) -> None:
        if isinstance(earlier, BetsReturned):
            raise Refused("round_differs", "This round is already in the ledger, as a misdeal.", field="round")
        deal = replace(earlier.deal, hands=tuple(sorted(earlier.deal.hands, key=lambda hand: hand.seat)))
        facts = {
            "played_at": (round.played_at, earlier.played_at),
            "paytable": (round.paytable, earlier.paytable.name),
            "dealer": (round.dealer, earlier.dealer),
            "round": (round.deal, deal),
        }
        for column, (logged, recorded) in facts.items():
            if logged != recorded:
                what = "other stakes, cards, choices or results" if column == "round" else f"another {column}"
                raise Refused("round_differs", f"This round is already in the ledger, with {what}.", field=column)
        self.done.skipped += 1

    def _recorded(self, wanted: list[tuple[str, int]]) -> dict[tuple[str, str], RoundSettled | BetsReturned]:
        if not wanted:
            return {}
        lines = sql.execute(_RECORDED, [list(column) for column in zip(*wanted, strict=True)])
        events = (read_line(line).event for (line,) in lines)
        return {(event.table, event.round): event for event in events if isinstance(event, RoundSettled | BetsReturned)}

    def _version_for(self, round: LoggedRound) -> _InForce:
        if round.paytable not in self.versions:
            raise unknown_paytable(round.paytable, self.versions)
        return self.versions[round.paytable][bisect_right(self.starts[round.paytable], round.played_at) - 1]

    def _destination_of(self, round: LoggedRound) -> _Destination:
        if round.table.lower() not in self.destinations:
            table = Table.objects.filter(code__iexact=round.table).first() or self._new_table(round)
            book = table.books.select_for_update(no_key=True).get(kind=Book.Kind.HISTORY)
            self.destinations[round.table.lower()] = _Destination(
                table,
                table.paytable.game,
                LockedBook(book.pk, book.name, book.length, book.head),
                list(table.limits.order_by("starts_at", "id")),
                had_rounds=table.books.filter(length__gt=0).exists(),
                open_round=OpenRound.objects.filter(table=table).values_list("reference", flat=True).first(),
            )
        return self.destinations[round.table.lower()]

    def _new_table(self, round: LoggedRound) -> Table:
        if not self.add_tables:
            # The round's own faults come first: they stand whether or not the table is added.
            self._version_for(round).engine.settle(round.deal)
            cause = f"There is no table {quoted(round.table)}. Set it up, or import with --add-tables."
            raise Refused("unknown_table", cause, field="table")
        paytable = Paytable.objects.get(name=round.paytable)
        dealt_by = Table.DealtBy.SERVER if paytable.engine.is_machine else Table.DealtBy.HAND
        self.done.new_tables.append(round.table)
        return create_table(round.table, paytable, dealt_by, None, by=self.by, now=self.now)
