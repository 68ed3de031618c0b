"""Routes for what a dealer signs at the table: fills, credits, openers and closers."""

from collections import Counter
from typing import Annotated

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone
from msgspec import Meta
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from casino.approvals import procedures as approvals
from casino.models import Approval, Casino, Staff
from casino.money import plain
from casino.refusals import Refused
from ledger.api.base import TerminalView, describe_get, describe_post
from ledger.api.requests import BadgeSerializer, FillSerializer, RefusalSerializer
from ledger.api.shapes import Answer, Money
from ledger.chips.sessions import Closer, Opener
from ledger.chips.slips import ChipTransfer, ask_for_slip
from ledger.models import Slip, Table

KINDS = (ChipTransfer.kind, Opener.kind, Closer.kind)


class ChipStack(Answer):
    chip: Money
    count: int


class ToSign(Answer):
    id: int
    title: str
    state: str
    chips: list[ChipStack]
    awaits: Annotated[str, Meta(description="Who has yet to sign, in words.")]


class Waiting(Answer):
    approvals: list[ToSign]


class Signing(TerminalView):
    @property
    def own(self) -> QuerySet[Approval]:
        return Approval.objects.filter(kind__in=KINDS, terms__table=self.table.id)

    def approval(self, pk: int) -> Approval:
        if (approval := self.own.filter(pk=pk).first()) is None:
            raise NotFound(f"{self.table.code} has no such thing to sign.")
        return approval


class WaitingAtTheTable(Signing):
    @describe_get("get_approvals", Waiting)
    def get(self, request: Request, table: str) -> Response:
        """This table's slips, and any count of its float, that wait for a signature."""
        waiting = self.own.filter(state=Approval.State.WAITING).order_by("pk")
        return Response(Waiting([_of_approval(approval) for approval in waiting]))


class Fill(Signing):
    @describe_post("ask_for_fill", FillSerializer, ToSign, 201)
    def post(self, request: Request, table: str) -> HttpResponse:
        """The dealer, or a pit boss, asks the cage for chips. Asking is the first of the slip's three signatures."""
        data, chips, casino = self.body(FillSerializer), Counter[str](), Casino.get()
        for stack in data["chips"]:
            if stack["chip"] not in casino.chips:
                raise Refused("bad_chips", f"The casino has no chip of {casino.money(stack['chip'])}.", field="chips")
            chips[str(stack["chip"])] += stack["count"]

        def ask(by: Staff) -> ToSign:
            at = Table.objects.get(pk=self.table.id)
            return _of_approval(ask_for_slip(at, Slip.Kind.FILL, chips, by=by, now=timezone.now(), by_badge=True))

        return self.signed(data, lambda by: self.once(lambda: ask(by), 201))


class Sign(Signing):
    @describe_post("sign", BadgeSerializer, ToSign)
    def post(self, request: Request, id: int) -> HttpResponse:
        """With a badge and a PIN. The last signature books it."""
        data, approval = self.body(BadgeSerializer), self.approval(id)

        def sign(by: Staff) -> ToSign:
            return _of_approval(approvals.sign(approval, by=by, now=timezone.now(), by_badge=True))

        return self.signed(data, lambda by: self.once(lambda: sign(by)))


class Refuse(Signing):
    @describe_post("refuse", RefusalSerializer, ToSign)
    def post(self, request: Request, id: int) -> HttpResponse:
        """Whoever could sign it turns it down, or whoever asked withdraws it."""
        data, approval = self.body(RefusalSerializer), self.approval(id)

        def refuse(by: Staff) -> ToSign:
            return _of_approval(approvals.refuse(approval, data["reason"], by=by, now=timezone.now()))

        return self.signed(data, lambda by: self.once(lambda: refuse(by)))


def _of_approval(approval: Approval) -> ToSign:
    chips = sorted((int(chip), count) for chip, count in approval.terms["chips"].items())
    stacks = [ChipStack(plain(chip), count) for chip, count in chips]
    return ToSign(approval.pk, approval.title, approval.state, stacks, approvals.awaited(approval))
