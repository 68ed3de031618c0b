"""What a cashier does at the window, alone or with a witness."""

from datetime import datetime
from typing import NamedTuple
from uuid import uuid4

from django.db import transaction
from msgspec import field

from casino import sql
from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Staff
from casino.money import LARGEST_AMOUNT, SLIP_OF_THE_FINGER, Pence
from casino.refusals import Conflict, Refused
from casino.staff.roles import Duty
from casino.wording import in_words
from ledger.cage import debts
from ledger.cage.holdings import cage_entries
from ledger.cage.locking import lock_cage, started
from ledger.chips.doubts import JUST_NOW, USUAL_BUY_IN, usual
from ledger.chips.slips import can_be_made_up
from ledger.journal import accounts
from ledger.journal.events import CageMoved, Event, Transfer, kind_of
from ledger.models import Dispute, Exchange, Slip, Table
from ledger.players.exchanges import PAID_OUT
from ledger.players.gate import admit, require_identity
from ledger.tables.locking import lock_table

ACCOUNTS = {"cash": accounts.CASH, "chips": accounts.CAGE_CHIPS, "bank": accounts.BANK}
PAID_BY = "paid_by"  # stands for whichever of those the order names
NOT_OWED = "Nothing is owing on that void any more."
_NO_ERRAND = {
    "float": "First float",
    "prize": "Prize falls due",
    "settle": "Void settled",
    "set_off": "Prize cancelled",
    "explained": "A count's difference explained",
    "inherited": "Already in the first count",
}


class Errand(NamedTuple):
    title: str
    takes: str = ""  # the holding that grows
    gives: str = ""  # the holding that shrinks
    is_witnessed: bool = False  # however small it is

    @property
    def ways_to_pay(self) -> list[str]:
        """Empty, if it leaves no choice."""
        sides = self.takes, self.gives
        return [way for way in ACCOUNTS if way not in sides] if PAID_BY in sides else []


ERRANDS = {
    "sell_chips": Errand("Sell chips", PAID_BY, "chips"),
    "redeem_chips": Errand("Redeem chips", "chips", PAID_BY),
    "redeem_tickets": Errand("Redeem tickets", "", PAID_BY),
    "hand_pay": Errand("Pay a machine's hand pay", "", PAID_BY, True),
    "payout": Errand("Hand over a prize", "due", PAID_BY, True),
    "goodwill": Errand("Pay goodwill", "", PAID_BY, True),
    "bank": Errand("Bank cash", "bank", "cash", True),
    "draw": Errand("Draw cash from the bank", "cash", "bank", True),
    "issue_chips": Errand("Bring new chips into use", "chips", "", True),
    "retire_chips": Errand("Take chips out of use", "", "chips", True),
    # These are entered in a table's book, and the cage takes its side of them.
    "refill": Errand("Refill a machine", "", "cash", True),
    "collect": Errand("Collect what a void left owing", "cash"),
    "repay": Errand("Pay what a void left owing", "", "cash"),
    "write_off": Errand("Write off what a void left owing", is_witnessed=True),
}


class Order(approvals.Proposal, frozen=True):
    """One errand. It is carried out at once, unless it needs a witness."""

    kind = "cage"
    signers = (Duty.KEEP_CAGE, Duty.WITNESS)
    asker_signs = takes_badges = True

    errand: str
    amount: Pence
    paid_by: str = "cash"
    player: str = ""
    reason: str = ""
    table: int | None = None  # the machine
    serial: int | None = None  # the prize's slip
    void: int | None = None  # that left the debt
    dispute: int | None = None  # that gave the goodwill
    key: str = field(default_factory=lambda: uuid4().hex)

    @property
    def subject(self) -> str:
        if self.serial:
            return debts.handing_over(self.serial)
        if self.dispute:
            return debts.paying_goodwill(self.dispute)
        return f"debt {self.void}" if self.void else f"cage {self.key}"

    @property
    def holdings(self) -> tuple[str, str]:
        """What the cage takes, and what it gives."""
        errand = ERRANDS[self.errand]
        takes, gives = (self.paid_by if side == PAID_BY else side for side in (errand.takes, errand.gives))
        return takes, gives

    def carry_out(self, approval: Approval, *, by: Staff, now: datetime) -> None:
        assert approval.asked_by
        self.book(cashier=approval.asked_by, witness=by.username, now=now)

    def book(self, *, cashier: Staff, witness: str = "", now: datetime) -> None:
        if self.void:
            _settle(self, self.void, cashier, witness, now)
        elif self.errand == "refill":
            _refill(self, cashier, witness, now)
        else:
            _at_the_window(self, cashier, witness, now)


class WriteOff(Order, frozen=True):
    kind = "write_off"
    signers = (Duty.KEEP_CAGE, Duty.APPROVE)
    takes_badges = False


@transaction.atomic
def place(order: Order, *, by: Staff, now: datetime) -> Approval | None:
    """Returns the approval, if it has to wait for one."""
    by.require(Duty.KEEP_CAGE)
    casino, errand = Casino.get(), ERRANDS[order.errand]
    if not 0 < order.amount <= LARGEST_AMOUNT:
        raise Refused("bad_amount", "The amount must be more than nothing, and a real sum.", field="amount")
    if order.paid_by not in ACCOUNTS or order.holdings == ("chips", "chips"):
        raise Refused("bad_payment", "It cannot be paid for in that way.", field="paid_by")
    if (order.errand == "write_off") != isinstance(order, WriteOff):
        raise Refused("bad_order", "A write-off, and nothing else, goes to a shift manager.")
    if not order.player.isprintable():
        raise Refused("bad_player", "This holds a control character.", field="player")
    is_large = order.amount > casino.signing_limit and errand.gives in (PAID_BY, "cash")
    if not (errand.is_witnessed or is_large):
        order.book(cashier=by, now=now)
        return None
    with transaction.atomic():  # a rehearsal, so that no witness is fetched for what would be refused
        order.book(cashier=by, now=now)
        transaction.set_rollback(True)
    return approvals.ask(order, f"{errand.title}: {casino.money(order.amount)}", by=by, now=now)


def doubts_about(order: Order, now: datetime) -> list[str]:
    casino, found = Casino.get(), []
    money = casino.money
    if order.errand == "sell_chips" and not can_be_made_up(order.amount, casino.chips):
        found.append(f"{money(order.amount)} cannot be made of the casino's chips.")
    lines = [entry.parsed for entry in cage_entries().filter(kind="cage", reversal=None)[:300]]
    alike = [(line.at, e) for line in lines if isinstance(e := line.event, CageMoved) and e.purpose == order.errand]
    is_a_players = not ERRANDS[order.errand].is_witnessed
    likely = usual((size_of(event) for _, event in alike), USUAL_BUY_IN if is_a_players else 0)
    if likely and order.amount >= SLIP_OF_THE_FINGER * likely and not (order.serial or order.void or order.dispute):
        found.append(f"{money(order.amount)} is at least ten times the usual {money(likely)}.")
    twins = (at for at, event in alike if (size_of(event), event.player) == (order.amount, order.player))
    if (order.player or not is_a_players) and not order.serial and any(now - at < JUST_NOW for at in twins):
        found.append("The same was booked a moment ago. This would be another.")
    if approvals.waiting().filter(kind=order.kind, terms__errand=order.errand, terms__amount=order.amount).exists():
        found.append("The same amount is already waiting for a witness. This would be another.")
    return found


def title_of(event: CageMoved) -> str:
    errand = ERRANDS.get(event.purpose)
    return errand.title if errand else _NO_ERRAND.get(event.purpose) or in_words(event.purpose)


def title_of_entry(event: Event) -> str:
    if isinstance(event, CageMoved):
        return title_of(event)
    return {"cage_start": "First count", "cage_count": "Count"}.get(kind_of(event), "Taken back")


def size_of(event: CageMoved) -> Pence:
    return max(map(abs, (event.cash, event.chips, event.bank, event.due)))


def _at_the_window(order: Order, cashier: Staff, witness: str, now: datetime) -> None:
    takes, gives = order.holdings
    reference = order.reason
    if order.errand == "hand_pay":
        reference = ": ".join(filter(None, [_machine(order, metered=True).code, order.reason]))
    if order.errand == "redeem_tickets" and not Table.objects.metered().exists():
        raise Conflict("no_tickets", "The casino has no metered machine, so it has printed no tickets.")
    sql.lock(sql.Lock.GAMING_DAY, shared=True)
    if order.errand == "sell_chips":
        admit(order.player, "a buy-in at the cage", now)
        require_identity(order.player, Exchange.Way.BUY_IN, order.amount, "the cage", now)
    elif order.errand in PAID_OUT and gives == "chips":
        admit(order.player, "chips at the cage", now)
    elif order.errand in PAID_OUT:
        require_identity(order.player, Exchange.Way.CASH_OUT, order.amount, "the cage", now)
    with lock_cage(by=cashier, now=now) as cage:
        if order.errand == "goodwill":
            promised = Dispute.objects.filter(pk=order.dispute or 0, goodwill=order.amount, is_owed=True)
            if not promised.update(is_owed=False):
                raise Conflict("not_owed", "That goodwill has already been paid, or the decision has changed.")
        if order.errand == "payout":
            owed = Slip.objects.filter(pk=order.serial or 0, amount=order.amount, is_owed=True)
            if not owed.update(is_owed=False):
                raise Conflict("not_owed", "That prize has already been handed over, or its hand was voided.")
        if gives:
            cage.require(ACCOUNTS[gives], order.amount)
        amounts = {side: sign * order.amount for side, sign in ((takes, 1), (gives, -1)) if side}
        about = {"slip": order.serial or 0, "player": order.player, "reference": reference, "witness": witness}
        about["dispute"] = order.dispute or 0
        cage.enter(CageMoved(purpose=order.errand, **amounts, **about))  # type: ignore[arg-type]


def _refill(order: Order, cashier: Staff, witness: str, now: datetime) -> None:
    with lock_table(_machine(order, metered=False).pk, now=now, by=cashier) as machine:
        started(machine.cage).require(accounts.CASH, order.amount)
        machine.witness = witness
        machine.enter(Transfer(purpose="refill", amount=order.amount, reference=order.reason))


def _settle(order: Order, void: int, cashier: Staff, witness: str, now: datetime) -> None:
    with lock_table(_debt_of(void).void.round.table_id, now=now, by=cashier) as table:
        debt, cage = _debt_of(void), started(table.cage)  # read again, now that it cannot change
        if order.amount > debt.size:
            raise Refused("bad_amount", f"Only {Casino.get().money(debt.size)} is owing.", field="amount")
        if order.errand not in ("write_off", "collect" if debt.amount > 0 else "repay"):
            raise Refused("bad_order", "That debt runs the other way.")
        if order.errand == "repay":
            cage.require(accounts.CASH, order.amount)
        table.witness = witness
        signed = order.amount if debt.amount > 0 else -order.amount
        debts.settle(table, debt.void, "write_off" if order.errand == "write_off" else "settle", signed)


def _debt_of(void: int) -> debts.Debt:
    if owing := debts.debts(void):
        return owing[0]
    raise Conflict("not_owed", NOT_OWED)


def _machine(order: Order, *, metered: bool) -> Table:
    machine = Table.objects.machines().filter(pk=order.table or 0).first()
    if machine is None or machine.is_metered != metered:
        which = "a metered machine" if metered else "one of Pitbook's own machines"
        raise Refused("bad_machine", f"This needs {which}.", field="table")
    return machine
