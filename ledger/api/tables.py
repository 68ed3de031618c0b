"""Routes for a table, its people and its jackpot."""

from django.http import HttpResponse
from django.utils import timezone
from msgspec.structs import asdict
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from casino.models import Staff
from casino.money import plain
from casino.refusals import quoted
from ledger.api import answers
from ledger.api.base import TerminalView, describe_get, describe_post
from ledger.api.requests import (
    CreditSerializer,
    DealerSerializer,
    LeaveSeatSerializer,
    NoteSerializer,
    TakeSeatSerializer,
    WhoseSerializer,
)
from ledger.models import PitNote, Pool
from ledger.night.notes import note
from ledger.tables import access, players
from ledger.tables.state import read_table


class OneTable(TerminalView):
    @describe_get("get_table", answers.Table)
    def get(self, request: Request, table: str) -> Response:
        """The paytable, limits, seats and open round, and a machine's credit."""
        return Response(answers.of_table(self.table))


class Credit(TerminalView):
    @describe_post("add_credit", CreditSerializer, answers.Table)
    def post(self, request: Request, table: str) -> HttpResponse:
        """Put money in a machine's credit box."""
        data = self.body(CreditSerializer)
        put_in = self.table.id, data["amount"], data.get("player") or ""
        return self.once(lambda: answers.of_table(players.add_credit(*put_in, now=timezone.now())))


class CashOut(TerminalView):
    @describe_post("cash_out", WhoseSerializer, answers.CashOut)
    def post(self, request: Request, table: str) -> HttpResponse:
        """Collect anything on offer, and empty the credit box."""
        # It once took no body, and so any.
        names_one = isinstance(request.data, dict) and "player" in request.data
        player = self.body(WhoseSerializer)["player"] or "" if names_one else ""

        def cash_out() -> answers.CashOut:
            state, paid = players.cash_out(self.table.id, player, now=timezone.now())
            return answers.CashOut(**asdict(answers.of_table(state)), amount=plain(paid))

        return self.once(cash_out)


class Noting(TerminalView):
    def note(self, what: str) -> HttpResponse:
        data = self.body(NoteSerializer)
        noted = self.table.id, what, data["amount"], data.get("player") or ""
        return self.once(lambda: answers.of_table(note(*noted, by=None, now=timezone.now())))


class BuyIn(Noting):
    @describe_post("buy_in", NoteSerializer, answers.Table)
    def post(self, request: Request, table: str) -> HttpResponse:
        """Note cash that has gone into the drop box for chips. It moves no account."""
        return self.note(PitNote.What.BUY_IN)


class ChipsOut(Noting):
    @describe_post("chips_out", NoteSerializer, answers.Table)
    def post(self, request: Request, table: str) -> HttpResponse:
        """Note the chips that a player has left with."""
        return self.note(PitNote.What.CHIPS_OUT)


class TakeSeat(TerminalView):
    @describe_post("take_seat", TakeSeatSerializer, answers.Table)
    def post(self, request: Request, table: str) -> HttpResponse:
        """Seat a player, with a reference if they have one."""
        data, table_id = self.body(TakeSeatSerializer), self.table.id
        seat, player = data["seat"], data.get("player") or ""
        return self.once(lambda: answers.of_table(players.take_seat(table_id, seat, player, now=timezone.now())))


class LeaveSeat(TerminalView):
    @describe_post("leave_seat", LeaveSeatSerializer, answers.Table)
    def post(self, request: Request, table: str) -> HttpResponse:
        """Free a seat that has no cards in hand."""
        seat = self.body(LeaveSeatSerializer)["seat"]
        return self.once(lambda: answers.of_table(players.leave_seat(self.table.id, seat, now=timezone.now())))


class SignIn(TerminalView):
    @describe_post("sign_in", DealerSerializer, answers.Table)
    def post(self, request: Request, table: str) -> HttpResponse:
        """A dealer takes the table. Each round records its dealer."""
        data, table_id, now = self.body(DealerSerializer), self.table.id, timezone.now()

        def sign_in(dealer: Staff) -> answers.Table:
            access.sign_in_dealer(table_id, dealer, now=now)
            return answers.of_table(read_table(table_id, now))

        return self.signed(data, lambda dealer: self.once(lambda: sign_in(dealer)))


class SignOut(TerminalView):
    @describe_post("sign_out", None, answers.Table)
    def post(self, request: Request, table: str) -> HttpResponse:
        """The dealer leaves, between rounds."""

        def sign_out() -> answers.Table:
            access.sign_out_dealer(self.table.id, now=timezone.now())
            return answers.of_table(read_table(self.table.id, timezone.now()))

        return self.once(sign_out)


class OneJackpot(TerminalView):
    @describe_get("get_jackpot", answers.Jackpot)
    def get(self, request: Request, pool: str) -> Response:
        """The meter. It is on the wall for all to see, so any terminal may ask."""
        found = Pool.objects.filter(code=pool).first() if pool.isprintable() else None
        if found is None:
            raise NotFound(f"There is no pool {quoted(pool)}.")
        return Response(answers.of_pool(found))
