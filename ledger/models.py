from ledger.cage.models import Cage, Settlement
from ledger.chips.models import DropCount, Session, Slip
from ledger.handlogs.models import Upload
from ledger.history.models import Intake, PastCount
from ledger.jackpots.models import Pool
from ledger.journal.models import Book, Booked, Entry, Posting, Reversal
from ledger.machines.models import Cabinet, Collection, Reading
from ledger.night.models import Handover, PitNote
from ledger.rounds.models import LargePayout, LargeWin, OpenRound, Round, Void, Wager
from ledger.tables.models import KeptAs, Limit, Pit, Receipt, Refit, Stint, Table, Terminal, Traffic

BOOKED = {model.stands_for: model for model in Booked.__subclasses__()}

__all__ = [
    "BOOKED",
    "Book",
    "Cabinet",
    "Cage",
    "Collection",
    "DropCount",
    "Entry",
    "Handover",
    "Intake",
    "KeptAs",
    "LargePayout",
    "LargeWin",
    "Limit",
    "OpenRound",
    "PastCount",
    "Pit",
    "PitNote",
    "Pool",
    "Posting",
    "Reading",
    "Receipt",
    "Refit",
    "Reversal",
    "Round",
    "Session",
    "Settlement",
    "Slip",
    "Stint",
    "Table",
    "Terminal",
    "Traffic",
    "Upload",
    "Void",
    "Wager",
]
