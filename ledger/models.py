from ledger.cage.models import Cage, Settlement
from ledger.chips.models import DropCount, Session, Slip
from ledger.handlogs.models import Upload
from ledger.history.models import Intake, PastCount
from ledger.jackpots.models import Pool
from ledger.journal.models import Book, Booked, Entry, Posting, Reversal
from ledger.machines.models import Cabinet, Collection, Reading
from ledger.night.models import Handover, PitNote
from ledger.players.models import Alert, Attempt, Bar, Comp, Dispute, Exchange, Exclusion, Player, Rating, Talk
from ledger.rounds.models import LargePayout, LargeWin, OpenRound, Round, Void, Wager
from ledger.tables.models import KeptAs, Limit, Pit, Receipt, Refit, Stint, Table, Terminal, Traffic

BOOKED = {model.stands_for: model for model in Booked.__subclasses__()}

__all__ = [
    "BOOKED",
    "Alert",
    "Attempt",
    "Bar",
    "Book",
    "Cabinet",
    "Cage",
    "Collection",
    "Comp",
    "Dispute",
    "DropCount",
    "Entry",
    "Exchange",
    "Exclusion",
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
    "Player",
    "Pool",
    "Posting",
    "Rating",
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
    "Talk",
    "Terminal",
    "Traffic",
    "Upload",
    "Void",
    "Wager",
]
