from ledger.chips.models import DropCount, Session, Slip
from ledger.handlogs.models import Upload
from ledger.jackpots.models import Pool
from ledger.journal.models import Book, Entry, Posting
from ledger.rounds.models import LargePayout, LargeWin, OpenRound, Round, Void, Wager
from ledger.tables.models import Limit, Receipt, Refit, Stint, Table, Terminal, Traffic

__all__ = [
    "Book",
    "DropCount",
    "Entry",
    "LargePayout",
    "LargeWin",
    "Limit",
    "OpenRound",
    "Pool",
    "Posting",
    "Receipt",
    "Refit",
    "Round",
    "Session",
    "Slip",
    "Stint",
    "Table",
    "Terminal",
    "Traffic",
    "Upload",
    "Void",
    "Wager",
]
