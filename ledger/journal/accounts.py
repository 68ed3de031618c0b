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
EARLIER_SYSTEM = "earlier_system"
WRITTEN_OFF = "written_off"
TICKETS = "tickets"
HAND_PAYS = "hand_pays"
METER_CREDIT = "meter_credit"
WIN = "win:"  # followed by the wager
WIN_COUNTED = "win:counted"
WIN_METERED = "win:metered"
# The cage's own.
CASH = "cash"
CAGE_CHIPS = "cage_chips"
BANK = "bank"
TABLES = "tables"
CHIPS_ISSUED = "chips_issued"
PAYOUTS_DUE = "payouts_due"
CAPITAL = "capital"
GOODWILL = "goodwill"

EVIDENCE = "Evidence"  # the type of whatever a hand log posts, as a count has booked that money or will
PAST = "Past years"  # and of imported counts and meters, which were income in another system's books

CHART = {
    CHIPS: ("Asset", "The table's float and its uncounted drop box"),
    CAGE: ("Asset", "What the cage has had from the table, less what it has given"),
    MACHINE_CASH: ("Asset", "Money put into the machine, less cash-outs and collections"),
    PLAYERS: ("Asset", "Due from players, or to them, after a void"),
    CASH: ("Asset", "The cage's cash"),
    CAGE_CHIPS: ("Asset", "The cage's chips and plaques"),
    BANK: ("Asset", "Paid into the bank, less what was drawn or paid from it"),
    TABLES: ("Asset", "What the tables and machines have had from the cage, less what they have given"),
    EARLIER_SYSTEM: ("Asset", "Money that an earlier system accounted for"),
    HISTORY: (EVIDENCE, "The other side of imported rounds"),
    CHIPS_ISSUED: ("Liability", "Every chip in use, wherever it is"),
    PAYOUTS_DUE: ("Liability", "Jackpots and released payouts that the cage has yet to hand over"),
    TICKETS: ("Liability", "Tickets printed, less those taken back in"),
    HAND_PAYS: ("Liability", "Hand pays on the meters, less those that the cage has paid"),
    METER_CREDIT: ("Liability", "Credit left on a machine, by its meters"),
    CAPITAL: ("Equity", "What the cage began with"),
    CREDIT: ("Liability", "The machine's credit box"),
    STAKES: ("Liability", "Stakes of the round that is open"),
    HELD: ("Liability", "Payouts that are not yet released"),
    JACKPOT: ("Liability", "The pool's meter"),
    WIN: ("Income", "The wager's win, as it was due"),
    WIN_COUNTED: ("Income", "The win that is known from a count alone"),
    WIN_METERED: ("Income", "Staked, less won and hand pays, by the meters"),
    OVER_SHORT: ("Income", "What was counted, against what the books had"),
    WRITTEN_OFF: ("Expense", "What a void left owing, and will not be paid"),
    GOODWILL: ("Expense", "Paid to settle a dispute"),
    PAYOUT_ERRORS: ("Expense", "Paid beyond what was due"),
    JACKPOT_COST: ("Expense", "Put into the pool, less the prizes that it paid"),
}


def is_won(account: str) -> bool:
    """Whether it holds what was won or lost at play, as it was paid."""
    return account.startswith(WIN) or account == PAYOUT_ERRORS


def describe(account: str, book: str = "") -> tuple[str, str]:
    """Its type and its meaning."""
    kind, meaning = CHART.get(account) or CHART[WIN]
    if book.startswith("history/"):
        kind = PAST if account in (WIN_COUNTED, WIN_METERED, EARLIER_SYSTEM) else EVIDENCE
    return kind, meaning
