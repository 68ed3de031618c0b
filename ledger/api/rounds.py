"""Routes for rounds."""

from collections.abc import Callable

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from casino.metrics import SETTLEMENT_SECONDS
from casino.models import Staff
from casino.refusals import Conflict, Forbidden
from ledger.api import answers
from ledger.api.base import TerminalView, describe_get, describe_post
from ledger.api.requests import ActionSerializer, BookingSerializer, KeysSerializer, NewRoundSerializer, VoidSerializer
from ledger.api.shapes import Answer
from ledger.rounds import dealing, play
from ledger.rounds.recall import Recall, recall_play, recall_round
from ledger.rounds.voids import void_at_the_terminal
from ledger.tables.state import read_table

_FELT = OpenApiParameter("felt", bool, description="If it is there, the answer has its `felt`.")


class OfARound(TerminalView):
    def told(self, recall: Recall) -> answers.Round:
        return answers.of_round(recall, with_felt="felt" in self.request.query_params)

    def while_open(self, id: str, work: Callable[[], Answer]) -> HttpResponse:
        try:
            with SETTLEMENT_SECONDS.time():
                return self.once(work)
        except dealing.RoundOver:
            raise Conflict("round_over", f"{self.ended_round(id)} has ended.") from None


class NewRound(OfARound):
    @describe_post("start_round", NewRoundSerializer, answers.Round, 201, _FELT)
    def post(self, request: Request, table: str) -> HttpResponse:
        """With cards or an outcome, settle a whole hand-dealt round. With stakes alone, call "no more bets"."""
        body, table_id, now = self.body(NewRoundSerializer), self.caller.table_id, timezone.now()
        deal, played_at, waits = body["deal"], body["played_at"], body["waits"]

        def start(pit_boss: Staff | None) -> Recall:
            if waits and (played_at or not deal.hands):
                return play.open_draft(table_id, deal, played_at, now=now)
            if played_at:
                return play.enter_late_round(table_id, deal, played_at, now=now)
            if deal.has_begun:
                return play.settle_whole_round(table_id, deal, leave_of=pit_boss, now=now)
            return play.open_round(table_id, deal.hands, shoe=deal.shoe, waits=waits, leave_of=pit_boss, now=now)

        def respond(pit_boss: Staff | None = None) -> HttpResponse:
            return self.once(lambda: self.told(start(pit_boss)), 201)

        with SETTLEMENT_SECONDS.time():
            return self.signed(body["leave"], respond) if body["leave"] else respond()


class OneRound(OfARound):
    @describe_get("get_round", answers.Round, _FELT)
    def get(self, request: Request, id: str) -> Response:
        """The round as it stands."""
        table = read_table(self.caller.table_id, timezone.now())
        if table.play and table.play.reference == id:
            return Response(self.told(recall_play(table, table.play)))
        return Response(self.told(recall_round(self.ended_round(id))))


class Actions(OfARound):
    @describe_post("act", ActionSerializer, answers.Round, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Take one of a hand's `choices`, or show the house's cards."""
        action = self.body(ActionSerializer)

        def act() -> answers.Round:
            if (recall := play.act(self.caller.table_id, id, action, now=timezone.now())) is None:
                raise dealing.RoundOver
            return self.told(recall)

        return self.while_open(id, act)


class Keys(OfARound):
    @describe_post("key_in", KeysSerializer, answers.KeyedRound, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Cards and decisions in the order in which they came, or changes to them. It stops at one that is refused."""
        keys = self.body(KeysSerializer)["keys"]

        def key_in() -> answers.KeyedRound:
            recall, taken, refusal = dealing.key_in(self.caller.table_id, id, keys, now=timezone.now())
            why = answers.KeyRefusal(refusal.code, refusal.message) if refusal else None
            return answers.KeyedRound(**asdict(self.told(recall)), taken=taken, refusal=why)

        return self.while_open(id, key_in)


class Undo(OfARound):
    @describe_post("undo", None, answers.Round, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """At a hand-dealt table, take back the open round's last action or key."""
        return self.while_open(id, lambda: self.told(dealing.undo(self.caller.table_id, id, now=timezone.now())))


class Book(OfARound):
    @describe_post("book_round", BookingSerializer, answers.Round, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Settle a round that is `ready`, with what was really paid to any seat that did not get its due."""
        paid = {each["seat"]: each["result"] for each in self.body(BookingSerializer).get("results", ())}
        return self.while_open(id, lambda: self.told(dealing.book(self.caller.table_id, id, paid, now=timezone.now())))


class Drop(OfARound):
    @describe_post("drop_round", None, answers.Table)
    def post(self, request: Request, id: str) -> HttpResponse:
        """The dealer ends an open round that `can_be_dropped`, so that its bets can be laid again."""
        table_id = self.caller.table_id
        return self.while_open(id, lambda: answers.of_table(dealing.drop(table_id, id, now=timezone.now())))


class Misdeal(OfARound):
    @describe_post("void_round", VoidSerializer, answers.Round, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """A pit boss, signing at the terminal, voids the open round. Its stakes go back.

        A round that has won more than the cap needs two people. The first of them gets `second_person`.
        """
        data, table_id, now = self.body(VoidSerializer), self.caller.table_id, timezone.now()
        in_play = read_table(table_id, now).play
        if in_play is None or in_play.reference != id:
            raise Conflict("round_over", f"{self.ended_round(id)} has ended.")
        if not in_play.deal.hands:
            raise Conflict("no_bets", "This round has no bets to give back, so drop it instead.")

        def void(pit_boss: Staff) -> HttpResponse:
            if void_at_the_terminal(table_id, id, data["reason"], by=pit_boss, now=now):
                cause = "This round has won more than the cap. Your void is noted, and another pit boss must now sign."
                return self.turn_down(Forbidden("second_person", cause))
            return self.once(lambda: self.told(recall_round(self.ended_round(id))))

        return self.signed(data, void)
