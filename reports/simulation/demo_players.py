"""The demo's members, and what some of them get up to today."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from itertools import product

from casino.models import Staff
from ledger.models import Exclusion, PitNote, Round, Table
from ledger.night.notes import note
from ledger.players.disputes import open_dispute
from ledger.players.exclusions import exclude
from ledger.players.meeting import player_for
from ledger.players.ratings import rate, stop
from ledger.tables.players import add_credit, cash_out

# Nobody here is anybody: each is named for a colour and a suit or a chessman.
COLOURS = ("Amber", "Coral", "Hazel", "Indigo", "Ivory", "Jade", "Olive", "Ruby", "Sienna", "Violet")
PIECES = ("Clubs", "Diamonds", "Hearts", "Spades", "Bishop", "Knight", "Rook", "Pawn")
REGULARS = [f"M90{number:02}" for number in range(1, 13)]  # of the counted tables
BARRED, LAUNDERER = "M9020", "M9021"


def members(seated: Iterable[str], today: date) -> Iterable[tuple[object, ...]]:
    """As a list of players has them. The last two have never shown a document."""
    names = (" ".join(name[::-1]) for name in product(PIECES, COLOURS))
    for number, (reference, name) in enumerate(zip([*seated, *REGULARS, BARRED, LAUNDERER], names, strict=False)):
        verified = "" if reference in (BARRED, LAUNDERER) else today - timedelta(days=30 + 9 * number)
        yield reference, name, date(1955, 1, 20) + timedelta(days=211 * number), verified


def a_rating(table: Table, turn: int, *, by: Staff, opened: datetime) -> None:
    """Half an hour of a regular, so that the table has a stake to go by."""
    began = opened + timedelta(hours=8)
    rating = rate(player_for(REGULARS[turn]), table, 10_00 + 5_00 * (turn % 4), by=by, now=began)
    stop(rating, pause=False, by=by, now=began + timedelta(minutes=30))


def a_few_hours_in(tables: Mapping[str, Table], staff: Mapping[str, Staff], opened: datetime, now: datetime) -> None:
    by, machine = staff["pit_boss"], tables["VP-1"].pk
    exclude(player_for(BARRED), Exclusion.Kind.SELF, now.date() + timedelta(days=183), by=by, now=opened)
    for reference, code, bet, buy_in in zip(
        REGULARS, ("AR-3", "BJ-3", "PB-2"), (75, 25, 50), (2200, 300, 500), strict=False
    ):
        note(tables[code].pk, PitNote.What.BUY_IN, 100 * buy_in, reference, by=by, now=now)
        rate(player_for(reference), tables[code], 100 * bet, by=by, now=max(opened, now - timedelta(minutes=80)))
    add_credit(machine, 2_500_00, LAUNDERER, now=now)
    cash_out(machine, now=now)
    if round := Round.objects.filter(table=tables["BJ-1"]).order_by("pk").last():
        open_dispute(round, 2, None, "They say that they had signalled to stand.", "Pit 2, camera 4", by=by, now=now)
