"""Settling a hand log into the history books: all of it, or none."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import islice

from django.db import connection, transaction
from msgspec.structs import replace

from casino import sql
from casino.codes import plainly_spaced
from casino.days.calendar import Period
from casino.models import Casino, Staff
from casino.money import Pence, plain
from casino.progress import Progress, no_progress
from casino.refusals import Refused, quoted
from casino.staff import trail
from casino.wording import count
from games.deals import Deal
from games.engines.engine import Engine
from ledger.handlogs.cells import without_zeros
from ledger.handlogs.placing import Approved, Destination, Placed, Placer
from ledger.handlogs.reader import Conventions, HandLog, LoggedRound
from ledger.handlogs.tables import require_may_import
from ledger.handlogs.times import same_time
from ledger.journal import accounts, bookkeeping, bulk
from ledger.journal.batch import Batch
from ledger.journal.events import BetsReturned, RoundSettled
from ledger.journal.rows import Rows
from ledger.models import LargePayout
from ledger.rounds.payouts import large_payout
from ledger.tables.limits import noted_breaches
from ledger.tables.models import title_of_game

BATCH = 2000  # rounds
MANY_ROUNDS = 500
# Until autovacuum comes by, PostgreSQL would take the new rounds for one, and read all their wagers for each.
_ANALYZE = "ANALYZE (SKIP_LOCKED) ledger_round (entry_id, table_id, played_on), ledger_wager (entry_id)"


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
    days: set[date] = field(default_factory=set)
    new_tables: list[str] = field(default_factory=list)
    wrong_game: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # hands, by table, its game and theirs

    @property
    def is_new(self) -> bool:
        return self.rounds > 0

    def in_words(self, casino: Casino, *, dry_run: bool) -> list[str]:
        did = "Would import" if dry_run else "Imported"
        play = f"{count(self.rounds, 'round')} ({count(self.hands, 'hand')})"
        lines = [f"{did} {play}, a house win of {casino.money(self.win)}."]
        lines.append(f"Skipped {count(self.skipped, 'round')} already in the ledger.")
        if self.days:  # a year or an order that was misread shows here
            lines.append(f"Gaming days: {Period(min(self.days), max(self.days))}.")
        if self.new_tables:
            lines.append(f"{count(len(self.new_tables), 'new table')}: {', '.join(self.new_tables)}.")
        found = {"over the cap": self.over_cap, "outside limits": self.outside_limits, "mispaid": self.mispaid}
        lines += [f"To be flagged as {what}: {number:,}." for what, number in found.items() if number]
        for (table, *games), hands in self.wrong_game.items():
            its_game, their_game = map(title_of_game, games)
            played = f"{count(hands, 'hand')} of {their_game}"
            lines.append(f"{table} is a table for {its_game}, but has {played}, to which no limits apply.")
        if self.in_the_future:
            lines.append(f"Check the dates: {count(self.in_the_future, 'round')} cannot have been played yet.")
        return lines


def conventions_of(
    casino: Casino, date_order: str | None, decimal_mark: str | None, encoding: str | None = None
) -> Conventions:
    return Conventions(casino.calendar, casino.date_order, date_order, decimal_mark, casino.symbol, encoding)


def import_log(
    log: HandLog, *, add_tables: bool, dry_run: bool, by: Staff | str, now: datetime, progress: Progress = no_progress
) -> Imported:
    require_may_import(by, add_tables=add_tables)
    with transaction.atomic():
        sql.lock(sql.Lock.IMPORT)  # one at a time, so they can lock history books in any order
        sql.lock(sql.Lock.GAMING_DAY, shared=True)
        placer, settler = Placer(log, add_tables=add_tables, by=by, now=now), _Settler(log, by=by, now=now)
        rounds, done = log.rounds(), settler.done
        with bulk.copier() as copier:
            while some := list(islice(rounds, BATCH)):
                with copier.paused():
                    placed = placer.place(some)
                rows = settler.settle(placed)
                if not dry_run and not log.has_faults:
                    copier.queue(rows)
                progress(log.rows_read, len(log))
            log.raise_faults()
        if not dry_run:
            LargePayout.objects.bulk_create(settler.payouts, batch_size=1000)
        done.new_tables = placer.codes.added
        if done.rounds:
            after = {"rounds": done.rounds, "hands": done.hands, "win": plain(done.win)}
            trail.record("Hand log imported", log.name, by=by, now=now, after=after)
        transaction.set_rollback(dry_run)
    if done.rounds >= MANY_ROUNDS and not dry_run:
        connection.cursor().execute(_ANALYZE)
    return done


class _Settler:
    def __init__(self, log: HandLog, *, by: Staff | str, now: datetime) -> None:
        self.log, self.now = log, now
        self.done = Imported()
        self.casino = Casino.get()
        self.calendar = self.casino.calendar
        self.batch = Batch(now=now, booked_on=self.casino.open_day(now), by=trail.name_of(by))
        self.payouts: list[LargePayout] = []

    def settle(self, placed: list[Placed]) -> Rows:
        for round, version, to, recorded in placed:
            try:
                round.deal = self.log.deal_for(round, version.engine)
                if recorded:
                    self._skip(round, recorded, version.engine)
                else:
                    self._settle(round, version, to)
            except Refused as refusal:
                self.log.refuse(round, refusal)
        return self.batch.take_rows()

    def _settle(self, round: LoggedRound, version: Approved, to: Destination) -> None:
        engine, deal, done = version.engine, round.deal, self.done
        if round.reference == to.open_round:
            raise Refused("round_differs", "This round is still being played at the table.", field="round")
        results = engine.settle(deal)
        done.in_the_future += round.played_at > self.now
        limited = to.limits and to.game == engine.paytable.game
        event = RoundSettled(
            table=to.code,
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
        self.batch.add_round(entry_id, to.id, version.id, event, results)
        for hand, result in zip(deal.hands, results, strict=True):
            if result.is_over(event.cap):
                self.payouts.append(large_payout(entry_id, event, hand, result))
                done.over_cap += 1
            done.mispaid += hand.result is not None and hand.result != result.net
        if to.game != engine.paytable.game:
            done.wrong_game[to.code, to.game, engine.paytable.game] += len(results)
        done.days.add(event.played_on)
        done.rounds += 1
        done.hands += len(results)
        done.win += postings.get(accounts.HISTORY, 0)
        done.outside_limits += len(event.outside_limits)

    def _skip(self, round: LoggedRound, earlier: RoundSettled | BetsReturned, engine: Engine) -> None:
        spelt = "" if earlier.round == round.reference else f" as {quoted(earlier.round)}"
        already = f"This round is already in the ledger{spelt}"
        if isinstance(earlier, BetsReturned):
            raise Refused("round_differs", f"{already}, as a misdeal.", field="round")
        if not same_time(round.played_at, earlier.played_at):
            then = earlier.played_at.astimezone(self.calendar.zone)
            raise Refused(
                "round_differs", f"{already}, with another played_at: {then:%Y-%m-%d %H:%M:%S}.", field="played_at"
            )
        if round.paytable != earlier.paytable.name:
            raise Refused(
                "round_differs", f"{already}, with another paytable: {earlier.paytable.name}.", field="paytable"
            )
        if _unnamed(round.deal, engine) != _unnamed(earlier.deal, engine):
            raise Refused("round_differs", f"{already}, with other stakes, cards, choices or results.", field="round")
        players = {hand.seat: hand.player for hand in earlier.deal.hands}
        people = [("player", hand.seat, hand.player, players[hand.seat]) for hand in round.deal.hands]
        others = [("dealer", None, round.dealer, earlier.dealer), ("shoe", None, round.deal.shoe, earlier.deal.shoe)]
        for column, seat, logged, recorded in [*others, *people]:
            if _person(logged) != _person(recorded):
                cause = f"{already}, with another {column}: {quoted(recorded)}."
                raise Refused("round_differs", cause, field=column, seat=seat)
        self.done.skipped += 1


def _person(reference: str) -> str:
    return without_zeros(plainly_spaced(reference))


def _unnamed(deal: Deal, engine: Engine) -> Deal:
    hands = (
        replace(
            hand, player="", decisions=tuple(each for each in hand.decisions if each not in engine.go_without_saying)
        )
        for hand in deal.hands
    )
    return replace(deal, hands=tuple(sorted(hands, key=lambda hand: hand.seat)), shoe="", edition=1)
