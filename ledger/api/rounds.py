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
from ledger.tables.locking import LockedTable
from ledger.tables.state import Play

_FELT = OpenApiParameter("felt", bool, description="If it is there, the answer has its `felt`.")


class OfARound(TerminalView):
    def told(self, recall: Recall) -> answers.Round:
        return answers.of_round(recall, with_felt="felt" in self.request.query_params)

    def while_open(self, id: str, work: Callable[[LockedTable, Play], Answer]) -> HttpResponse:
        try:
            with SETTLEMENT_SECONDS.time():
                return self.play(lambda table: work(table, dealing.in_play(table, id)))
        except dealing.RoundOver:
            raise self.round_over(id) from None

    def round_over(self, id: str) -> Conflict:
        return Conflict("round_over", f"{self.ended_round(id)} has ended.")


class NewRound(OfARound):
    @describe_post("start_round", NewRoundSerializer, answers.Round, 201, _FELT)
    def post(self, request: Request, table: str) -> HttpResponse:
        """With cards or an outcome, settle a whole hand-dealt round. With stakes alone, call "no more bets"."""
        body, table_id, now = self.body(NewRoundSerializer), self.table.id, self.sight.at
        deal, played_at, waits = body["deal"], body["played_at"], body["waits"]

        def live(table: LockedTable, pit_boss: Staff | None) -> Recall:
            if deal.has_begun:
                return play.take_whole_round(table, deal, leave_of=pit_boss)
            return play.close_betting(table, deal, waits=waits, leave_of=pit_boss)

        def respond(pit_boss: Staff | None = None) -> HttpResponse:
            if waits and (played_at or not deal.hands):
                return self.once(lambda: self.told(play.open_draft(table_id, deal, played_at, now=now)), 201)
            if played_at:
                return self.once(lambda: self.told(play.enter_late_round(table_id, deal, played_at, now=now)), 201)
            return self.play(lambda table: self.told(live(table, pit_boss)), 201, [hand.player for hand in deal.hands])

        with SETTLEMENT_SECONDS.time():
            return self.signed(body["leave"], respond) if body["leave"] else respond()


class OneRound(OfARound):
    @describe_get("get_round", answers.Round, _FELT)
    def get(self, request: Request, id: str) -> Response:
        """The round as it stands."""
        if in_play := self.table.in_play(id):
            return Response(self.told(recall_play(self.table, in_play)))
        return Response(self.told(recall_round(self.ended_round(id))))


class Actions(OfARound):
    @describe_post("act", ActionSerializer, answers.Round, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Take one of a hand's `choices`, or show the house's cards."""
        action = self.body(ActionSerializer)
        return self.while_open(id, lambda table, round: self.told(play.take_action(table, round, action)))


class Keys(OfARound):
    @describe_post("key_in", KeysSerializer, answers.KeyedRound, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Cards and decisions in the order in which they came, or changes to them. It stops at one that is refused."""
        keys = self.body(KeysSerializer)["keys"]

        def key_in(table: LockedTable, round: Play) -> answers.KeyedRound:
            recall, taken, refusal = dealing.key_in(table, round, keys)
            why = answers.KeyRefusal(refusal.code, refusal.message) if refusal else None
            return answers.KeyedRound(**asdict(self.told(recall)), taken=taken, refusal=why)

        return self.while_open(id, key_in)


class Undo(OfARound):
    @describe_post("undo", None, answers.Round, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """At a hand-dealt table, take back the open round's last action or key."""
        return self.while_open(id, lambda table, round: self.told(dealing.undo(table, round)))


class Book(OfARound):
    @describe_post("book_round", BookingSerializer, answers.Round, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Settle a round that is `ready`, with what was really paid to any seat that did not get its due."""
        paid = {each["seat"]: each["result"] for each in self.body(BookingSerializer).get("results", ())}
        return self.while_open(id, lambda table, round: self.told(dealing.book(table, round, paid)))


class Drop(OfARound):
    @describe_post("drop_round", None, answers.Table)
    def post(self, request: Request, id: str) -> HttpResponse:
        """The dealer ends an open round that `can_be_dropped`, so that its bets can be laid again."""
        return self.while_open(id, lambda table, round: answers.of_table(dealing.drop(table, round)))


class Misdeal(OfARound):
    @describe_post("void_round", VoidSerializer, answers.Round, 200, _FELT)
    def post(self, request: Request, id: str) -> HttpResponse:
        """A pit boss, signing at the terminal, voids the open round. Its stakes go back.

        A round that has won more than the cap needs two people. The first of them gets `second_person`.
        """
        data, table_id, now = self.body(VoidSerializer), self.table.id, timezone.now()
        if (in_play := self.table.in_play(id)) is None:
            raise self.round_over(id)
        if not in_play.deal.hands:
            raise Conflict("no_bets", "This round has no bets to give back, so drop it instead.")

        def void(pit_boss: Staff) -> HttpResponse:
            if void_at_the_terminal(table_id, id, data["reason"], by=pit_boss, now=now):
                cause = "This round has won more than the cap. Your void is noted, and another pit boss must now sign."
                return self.turn_down(Forbidden("second_person", cause))
            return self.once(lambda: self.told(recall_round(self.ended_round(id))))

        return self.signed(data, void)
