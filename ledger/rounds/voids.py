"""Voids. They reverse, and never erase."""

from datetime import datetime

from django.db import transaction
from msgspec import Raw
from msgspec.structs import replace

from casino.approvals import procedures as approvals
from casino.models import Approval, Staff
from casino.money import Pence
from casino.refusals import Conflict, Forbidden
from casino.staff import trail
from casino.staff.roles import Duty
from casino.staff.sign_ins import require_authenticator
from games.catalogue import engine_for
from ledger.cage.debts import cancel_prize, stop_handing_over
from ledger.journal import accounts, bookkeeping
from ledger.journal.events import HandsVoided, round_in
from ledger.journal.rows import reversed_rows, wager_rows
from ledger.models import Book, Entry, OpenRound, Round, Table, Void
from ledger.rounds.large_wins import has_passed_the_cap, note_large_wins
from ledger.rounds.stakes import return_stakes, reverse_in_pool
from ledger.tables.access import dealers_since, require_may_ask, sessions_at
from ledger.tables.locking import LockedTable, lock_table
from ledger.tables.state import read_table


class RoundVoid(approvals.Proposal, frozen=True):
    kind = "void"
    signers = (Duty.RUN_TABLES,)

    round: int
    reason: str
    seat: int | None = None  # or else every seat that still stands

    @property
    def subject(self) -> str:
        return f"void {self.round}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        void_hands(Round.objects.get(pk=self.round), self.seat, self.reason, by=by, now=now)


class Misdeal(approvals.Proposal, frozen=True):
    """Asked for by whoever may not void the open round alone."""

    kind = "misdeal"
    signers = (Duty.RUN_TABLES,)

    table: int
    round: str
    reason: str

    @property
    def subject(self) -> str:
        return f"misdeal {self.round}"

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        _return_stakes(self.table, self.round, self.reason, is_seconded=True, by=by, now=now)


@transaction.atomic
def ask_to_void(round: Round, reason: str, *, seat: int | None = None, by: Staff, now: datetime) -> Approval:
    require_may_ask(by, round.table)
    _standing_seats(round, seat)
    dealers = {round.dealer}
    if round.source != Round.Source.IMPORTED:
        dealers |= dealers_since(round.table_id, round.played_at)
    title = f"Void {f'seat {seat} of ' if seat else ''}round {round.reference} at {round.table}"
    return approvals.ask(RoundVoid(round.pk, approvals.required(reason), seat), title, by=by, now=now, barred=dealers)


@transaction.atomic
def call_misdeal(table: Table, reference: str, reason: str, *, by: Staff, now: datetime) -> Approval | None:
    """Void the open round at once if this person may, and otherwise ask a pit boss."""
    require_may_ask(by, table)
    if play := read_table(table.pk, now).in_play(reference):
        misdeal = Misdeal(table.pk, reference, approvals.required(reason))
        dealers, is_large = dealers_since(table.pk, play.began_at), has_passed_the_cap(play)
        asked = approvals.waiting().filter(subject=misdeal.subject).first()
        must_ask = by.username in dealers or not by.may(Duty.RUN_TABLES)
        if is_large and asked and not must_ask:
            approvals.sign(asked, by=by, now=now)
            return None
        if is_large or must_ask:
            title = f"Misdeal at {table}{', of a round that has won more than the cap' * is_large}"
            return approvals.ask(misdeal, title, by=by, now=now, barred=dealers)
    void_open_round(table.pk, reference, reason, by=by, now=now)
    return None


@transaction.atomic
def void_at_the_terminal(table_id: int, reference: str, reason: str, *, by: Staff, now: datetime) -> Approval | None:
    """As `call_misdeal`, but only for a pit boss who may void: nothing is left waiting unless the cap calls for it."""
    by.require(Duty.RUN_TABLES)
    require_authenticator(by)
    if (play := read_table(table_id, now).play) and has_passed_the_cap(play):
        return call_misdeal(Table.objects.get(pk=table_id), reference, reason, by=by, now=now)
    void_open_round(table_id, reference, reason, by=by, now=now)
    return None


@transaction.atomic
def lapse_stale_misdeals(now: datetime) -> None:
    """Those whose round was played to its end. Play cannot do this, as an approval is locked before its table."""
    for approval in approvals.waiting().filter(kind=Misdeal.kind):
        if not OpenRound.objects.filter(reference=approval.terms["round"]).exists():
            approvals.lapse(approval.subject, "The round was played to its end.", by=None, now=now)


@transaction.atomic
def void_open_round(table_id: int, reference: str, reason: str, *, by: Staff, now: datetime) -> None:
    """Return every stake of the round in play, on one pit boss's word."""
    by.require(Duty.RUN_TABLES)
    reason = approvals.required(reason)
    approvals.lapse(Misdeal(table_id, reference, reason).subject, "The round was voided.", by=by, now=now)
    _return_stakes(table_id, reference, reason, is_seconded=False, by=by, now=now)


def _return_stakes(table_id: int, reference: str, reason: str, *, is_seconded: bool, by: Staff, now: datetime) -> None:
    require_authenticator(by)
    with lock_table(table_id, now=now, by=by) as table:
        state, play = table.state, table.state.in_play(reference)
        if play is None:
            raise Conflict("round_over", "That round is no longer open. To reverse it, ask for a void from its page.")
        if by.username in dealers_since(table_id, play.began_at):
            raise Forbidden("second_person", "You have dealt at this table, so another pit boss must void the round.")
        note_large_wins(table, play)
        if has_passed_the_cap(play) and not is_seconded:
            raise Forbidden("second_person", "This round has won more than the cap, so its void needs two people.")
        return_stakes(table, play, reason)
    trail.record("Misdeal", f"Round {reference} at {state.code}", by=by, now=now, after={"reason": reason})


def void_hands(
    round: Round, seat: int | None, reason: str, *, still_held: bool = False, by: Staff, now: datetime
) -> None:
    """Reverse this seat's hand of a settled round, or all that still stand. Only an approval leads here."""
    settled, engine = round_in(round.entry.line), engine_for(round.version.terms)
    results, imported = engine.settle(settled.deal), settled.source == "imported"
    stop_handing_over(round, seat, by=by, now=now)
    with lock_table(round.table_id, now=now, by=by, book="history" if imported else "table") as table:
        seats = (seat,) if seat and still_held else tuple(_standing_seats(round, seat))
        before = tuple(round.voids.order_by("seat").values_list("seat", flat=True))
        move = bookkeeping.pool_on_void(settled, engine, results, seats, before)
        event = HandsVoided(
            table=settled.table,
            round=settled.round,
            paytable=settled.paytable,
            till=settled.till,
            jackpot=reverse_in_pool(table, settled.jackpot.pool, move) if settled.jackpot else None,
            corrects=Raw(round.entry.line.encode()),
            seats=seats,
            voided_before=before,
            still_held=still_held,
            reason=reason,
        )
        takes_back = bookkeeping.for_void(event, settled, results).get(accounts.CREDIT, 0)
        if not imported and not _can_be_put_right_at(table, round, takes_back):
            event = replace(event, till=accounts.PLAYERS)
        entry_id = table.record(event, bookkeeping.for_void(event, settled, results))
        table.batch.add_wagers(reversed_rows(entry_id, wager_rows(round.pk, settled, results), seats))
        for each in seats:
            owing = bookkeeping.for_void(replace(event, seats=(each,)), settled, results).get(accounts.PLAYERS, 0)
            cancel_prize(table, Void.objects.create(round=round, seat=each, entry_id=entry_id, owing=owing), reason)
    trail.record("Void", round, by=by, now=now, after={"seats": seats, "reason": reason})


def _can_be_put_right_at(table: LockedTable, round: Round, takes_back: Pence) -> bool:
    """Only while the same float is on the table, or the same player's credit is in the machine."""
    state = table.state
    if not state.is_machine:
        return sessions_at(state.id, round.played_at).filter(closed_at=None).exists()
    if not state.has_stayed_open_since(round.played_at):
        return False
    # Players come and go unseen, so an empty box, or money put in or taken out, may mean that it is another's.
    since = Entry.objects.filter(id__range=(round.pk, Book(pk=table.book.id).entry_id(table.book.length)))
    return state.credit >= max(1, takes_back) and not since.filter(postings__account=accounts.MACHINE_CASH).exists()


def _standing_seats(round: Round, only: int | None) -> list[int]:
    if round.source == Round.Source.MISDEAL:
        raise Conflict("already_void", "That round was a misdeal, and its stakes have gone back.")
    if round.large_payouts.filter(approval__state=Approval.State.WAITING).exists():
        raise Conflict("payout_held", "That round has a payout on hold. Release or refuse it first.")
    voided = set(round.voids.values_list("seat", flat=True))
    seats = [hand.seat for hand in round_in(round.entry.line).deal.hands if hand.seat not in voided]
    if not seats and not voided:
        raise Conflict("no_bets", "That round had no bets, so there is no money to reverse.")
    if not seats:
        raise Conflict("already_void", "That round has already been voided.")
    if only and only not in seats:
        raise Conflict("already_void", f"Seat {only} has no hand standing in that round.", field="seat")
    return [only] if only else seats
