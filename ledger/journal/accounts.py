"""The chart of accounts. Every book has its own of each."""

CHIPS = "chips"
CAGE = "cage"
MACHINE_CASH = "machine_cash"
CREDIT = "credit"
STAKES = "stakes"
HELD = "held"
PLAYERS = "players"
JACKPOT = "jackpot"
JACKPOT_COST = "jackpot_cost"
PAYOUT_ERRORS = "payout_errors"
OVER_SHORT = "over_short"
HISTORY = "history"
WIN = "win:"  # followed by the wager

CHART = {
    CHIPS: ("Asset", "The table's float and its uncounted drop box"),
    CAGE: ("Asset", "What the cage has had from the table, less what it has given"),
    MACHINE_CASH: ("Asset", "Money put into the machine, less cash-outs"),
    PLAYERS: ("Asset", "Due from players, or to them, after a void"),
    HISTORY: ("Asset", "The other side of imported rounds"),
    CREDIT: ("Liability", "The machine's credit box"),
    STAKES: ("Liability", "Stakes of the round that is open"),
    HELD: ("Liability", "Payouts that are not yet released"),
    JACKPOT: ("Liability", "The pool's meter"),
    WIN: ("Income", "The wager's win, as it was due"),
    OVER_SHORT: ("Income", "Counted chips against recorded play"),
    PAYOUT_ERRORS: ("Expense", "Paid beyond what was due"),
    JACKPOT_COST: ("Expense", "Put into the pool, less the prizes that it paid"),
}


def describe(account: str) -> tuple[str, str]:
    return CHART[WIN if account.startswith(WIN) else account]
