"""Routes for rounds."""

from django.http import HttpResponse
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from casino.metrics import SETTLEMENT_SECONDS
from casino.models import Staff
from casino.refusals import Conflict, Forbidden
from ledger.api import answers
from ledger.api.base import TerminalView, describe_get, describe_post
from ledger.api.requests import ActionSerializer, NewRoundSerializer, VoidSerializer
from ledger.rounds import play
from ledger.rounds.recall import Recall, recall_play, recall_round
from ledger.rounds.voids import void_at_the_terminal
from ledger.tables.state import read_table


class NewRound(TerminalView):
    @describe_post("start_round", NewRoundSerializer, answers.Round, 201)
    def post(self, request: Request, table: str) -> HttpResponse:
        """With cards or an outcome, settle a whole hand-dealt round. With stakes alone, call "no more bets"."""
        body, table_id, now = self.body(NewRoundSerializer), self.caller.table_id, timezone.now()
        deal, played_at = body["deal"], body["played_at"]

        def start() -> Recall:
            if played_at:
                return play.enter_late_round(table_id, deal, played_at, now=now)
            if deal.has_begun:
                return play.settle_whole_round(table_id, deal, now=now)
            return play.open_round(table_id, deal.hands, shoe=deal.shoe, now=now)

        with SETTLEMENT_SECONDS.time():
            return self.once(lambda: answers.of_round(start()), 201)


class OneRound(TerminalView):
    @describe_get("get_round", answers.Round)
    def get(self, request: Request, id: str) -> Response:
        """The round as it stands."""
        table = read_table(self.caller.table_id, timezone.now())
        if table.play and table.play.reference == id:
            return Response(answers.of_round(recall_play(table, table.play)))
        return Response(answers.of_round(recall_round(self.ended_round(id))))


class Actions(TerminalView):
    @describe_post("act", ActionSerializer, answers.Round)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Take one of a hand's `choices`, or show the house's cards."""
        action = self.body(ActionSerializer)

        def act() -> answers.Round:
            recall = play.act(self.caller.table_id, id, action, now=timezone.now())
            if recall is None:
                raise Conflict("round_over", f"{self.ended_round(id)} has ended.")
            return answers.of_round(recall)

        with SETTLEMENT_SECONDS.time():
            return self.once(act)


class Misdeal(TerminalView):
    @describe_post("void_round", VoidSerializer, answers.Round)
    def post(self, request: Request, id: str) -> HttpResponse:
        """A pit boss, signing at the terminal, voids the open round. Its stakes go back.

        A round that has won more than the cap needs two people. The first of them gets `second_person`.
        """
        data, table_id, now = self.body(VoidSerializer), self.caller.table_id, timezone.now()
        in_play = read_table(table_id, now).play
        if in_play is None or in_play.reference != id:
            raise Conflict("round_over", f"{self.ended_round(id)} has ended.")

        def void(pit_boss: Staff) -> HttpResponse:
            if void_at_the_terminal(table_id, id, data["reason"], by=pit_boss, now=now):
                cause = "This round has won more than the cap. Your void is noted, and another pit boss must now sign."
                return self.turn_down(Forbidden("second_person", cause))
            return self.once(lambda: answers.of_round(recall_round(self.ended_round(id))))

        return self.signed(data, void)
