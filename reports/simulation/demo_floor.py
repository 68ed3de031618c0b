"""What stands on the demo's floor, and who works there."""

from decimal import Decimal
from typing import NamedTuple

from casino.money import Pence
from casino.staff.roles import Role
from games.cards import read_cards
from ledger.chips.models import value_of
from reports.simulation.croupier import HONEST, Faults

FLOAT = {"100": 300, "500": 400, "2500": 200, "10000": 100, "50000": 40}

# Nobody here is anybody: each is named for the job.
STAFF = {
    "administrator": None,
    "pit_boss": Role.PIT_BOSS,
    "shift_manager": Role.SHIFT_MANAGER,
    "auditor": Role.AUDITOR,
    "cashier": Role.CASHIER,
    "second_cashier": Role.CASHIER,
    "dealer": Role.DEALER,
    "second_dealer": Role.DEALER,
    "compliance_officer": Role.COMPLIANCE_OFFICER,
    "accountant": Role.ACCOUNTANT,
}


class Pitch(NamedTuple):
    paytable: str
    dealt_by: str
    faults: Faults = HONEST
    faulty_days: range = range(0)  # counted back from today


class CountedPitch(NamedTuple):
    plays: str  # a paytable, or with `edge` the name of a game
    buy_ins_an_hour: float
    edge: Decimal | None = None
    pace: int | None = None


FLOOR = {
    "TCP-1": Pitch("three-card-poker", "hand", Faults(peeking_seat=3), range(1, 5)),
    "LIR-1": Pitch("bonus-let-it-ride", "hand"),
    "STUD-1": Pitch("progressive-stud", "hand", Faults(overpays=0.03), range(2, 3)),
    "STUD-2": Pitch("progressive-stud", "hand", Faults(missing_cards=read_cards("AS AH AD AC")), range(6, 8)),
    "TCP-2": Pitch("three-card-poker-online", "server"),
    "LIR-2": Pitch("bonus-let-it-ride", "server"),
    "STUD-3": Pitch("progressive-stud", "server"),
    "VP-1": Pitch("jacks-or-better", "server"),
    "AR-1": Pitch("roulette", "hand"),
    "PB-1": Pitch("punto-banco", "hand"),
    "BJ-1": Pitch("blackjack", "hand", Faults(counting_seat=4), range(1, 6)),
    "BJ-2": Pitch("blackjack", "server"),
}
COUNTED = {
    **{f"AR-{number}": CountedPitch("roulette", 3 - number / 4, pace=40) for number in range(2, 7)},
    **{f"BJ-{number}": CountedPitch("blackjack", 2.5 - number / 4, pace=60) for number in range(3, 7)},
    **{f"PB-{number}": CountedPitch("punto-banco", 1.5, pace=45) for number in range(2, 4)},
    "DICE-1": CountedPitch("craps", 1.5, Decimal("0.0141"), 30),
}
WITH_RESULTS, TILT = "AR-2", Faults(tilt=1.6)
PITS = {"AR": "Pit 1", "DICE": "Pit 1", "BJ": "Pit 2", "PB": "Pit 2", "TCP": "Pit 3", "LIR": "Pit 3", "STUD": "Pit 3"}
# Each with its stated return.
METERED = {f"SL-{number:02}": Decimal(90 + number % 5) / 100 for number in range(1, 20)}


def pit_of(code: str) -> str:
    return PITS.get(code.partition("-")[0], "")


def in_chips(amount: Pence) -> dict[str, int]:
    """As a float would hold it: the usual small chips, and the rest in the largest that fit."""
    chips = {denomination: FLOAT[denomination] for denomination in ("100", "500", "2500")}
    amount -= value_of(chips)
    for denomination in reversed(FLOAT):
        more, amount = divmod(amount, int(denomination))
        chips[denomination] = chips.get(denomination, 0) + more
    return chips
