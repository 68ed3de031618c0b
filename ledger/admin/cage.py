"""The cage: what it holds and owes, its window, and its count."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.formats import localize

from casino.admin.approvals import shows
from casino.admin.badges import TakesBadges
from casino.admin.pages import Link, Page, ReasonForm, Task, links, page
from casino.approvals.procedures import required, waiting
from casino.fields import FORGETFUL, PoundsField
from casino.models import Casino
from casino.refusals import Conflict
from casino.staff.roles import Duty
from casino.templatetags.pit import money
from ledger.admin.counting import box_in, cash_fields, chip_fields, form_of, value_field
from ledger.admin.pits import counted_so_far, counters_badge
from ledger.admin.player_fields import ReferenceField, doubts_about_reference
from ledger.cage import counts, first_count, holdings, taking_back, window
from ledger.cage.debts import debts, player_at
from ledger.cage.window import ERRANDS, NOT_OWED, PAID_BY, Order, WriteOff
from ledger.chips.counts import FIRST_IS_IN, THEY_DIFFER, unmatched
from ledger.chips.models import Box
from ledger.journal.events import CageMoved, CageStarted, Reversed, read_line
from ledger.models import Cage, Dispute, DropCount, Entry, KeptAs, Player, Reversal, Settlement, Slip, Table

AT_THE_WINDOW = [errand for errand in ERRANDS if errand not in ("payout", "goodwill", "collect", "repay", "write_off")]
NEEDS = {"redeem_tickets": KeptAs.METERED, "hand_pay": KeptAs.METERED, "refill": KeptAs.RECORDED}  # such a machine
WAYS = {"cash": "Cash", "chips": "Chips", "bank": "Card or bank transfer"}
SIGNED_HERE = (Order, WriteOff, taking_back.CageReversal, first_count.FirstCountCorrection)
TO_THE_CAGE = [("Back to the cage", "cage")]


@page("cage/", "cage")
class TheCage(Page):
    duty = Duty.SEE_CHIPS
    title = "The cage"
    template = "ledger/cage.html"

    def load(self) -> None:
        self.cage = Cage.objects.first()

    def buttons(self) -> list[Link]:
        machines = set(Table.objects.machines().values_list("kept_as", flat=True))
        offered = (errand for errand in AT_THE_WINDOW if errand not in NEEDS or NEEDS[errand] in machines)
        errands = [(ERRANDS[errand].title, "errand", errand) for errand in offered] if self.cage else []
        return links(self.staff, *errands, ("Count the cage", "count_cage"))

    def context(self) -> dict[str, Any]:
        if self.cage is None:
            return {}
        entries = list(holdings.cage_entries()[:60])
        taken_back = set(Reversal.objects.filter(entry__in=entries).values_list("entry", flat=True))
        shift, began = Casino.get().shift_and_its_start(self.now)
        return {
            # A cashier is not told what the next count should find.
            "holdings": holdings.holdings(self.cage) if self.staff.may(Duty.SEE_FLOOR) else None,
            "last_count": holdings.last_count(),
            "count_due_for": (shift or "This") if holdings.count_is_due(began) else "",
            "prizes": Slip.objects.filter(is_owed=True).select_related("table"),
            "goodwill": Dispute.objects.filter(is_owed=True).select_related("table", "player"),
            "debts": debts(),
            "written_off": Settlement.objects.standing().filter(how="write_off").order_by("-entry__at")[:5],
            "waiting": waiting().filter(kind__in=[proposal.kind for proposal in SIGNED_HERE]),
            "entries": [_as_a_row(entry, entry.pk in taken_back) for entry in entries],
            "is_cashier": self.staff.may(Duty.KEEP_CAGE),
        }


def _as_a_row(entry: Entry, is_taken_back: bool) -> dict[str, Any]:
    line = entry.parsed
    row = {"entry": entry, "by": line.by, "event": (event := line.event), "is_taken_back": is_taken_back}
    row["what"] = window.title_of_entry(event)
    # The first count is no movement, and would tell a cashier what the next should find.
    if not isinstance(read_line(bytes(event.corrects)).event if isinstance(event, Reversed) else event, CageStarted):
        row["moved"] = line.postings
    if not isinstance(event, CageMoved):
        return row | {"is_reversible": entry.kind == "cage_count" and entry == holdings.last_count()}
    where = event.book.partition("/")[2]
    is_reversible = holdings.is_trade(event) and not (where and taking_back.own_entry(entry).kind == "reversal")
    return row | {"where": where, "is_reversible": is_reversible}


class Ordering(Task):
    duty = Duty.KEEP_CAGE
    submit = "Book it"
    player = ""

    def buttons(self) -> list[Link]:
        """Their identity may have to be checked first."""
        player = Player.objects.known_as(self.player) if self.player else None
        return links(self.staff, (f"{player}'s page", "player", player.pk)) if player else []

    def order(self, data: dict[str, Any]) -> Order:
        raise NotImplementedError

    def doubts(self, data: dict[str, Any]) -> list[str]:
        order = self.order(data)
        return window.doubts_about(order, self.now) + doubts_about_reference(data.get("player", ""))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        order = self.order(data)
        self.player = order.player  # for the page that refuses it
        if approval := window.place(order, by=self.staff, now=self.now):
            return self.asked(approval)
        whose = f", for {order.player}" if order.player else ""
        return self.done(f"{ERRANDS[order.errand].title}: {money(order.amount)} is booked{whose}.", "cage")


def paid_by_field(errand: str) -> forms.Field:
    ways = [(way, WAYS[way]) for way in ERRANDS[errand].ways_to_pay]
    return forms.ChoiceField(label="Paid by", choices=ways, widget=forms.Select(FORGETFUL))


@page("cage/window/<slug:errand>/", "errand")
class AtTheWindow(Ordering):
    def load(self, errand: str) -> None:
        if errand not in AT_THE_WINDOW:
            raise Http404
        self.errand, self.title = errand, ERRANDS[errand].title
        if ERRANDS[errand].is_witnessed:
            self.explanation = "A witness signs after you. Hand nothing over until they have."
        elif ERRANDS[errand].gives == PAID_BY:
            self.explanation = f"Over {money(Casino.get().signing_limit)}, a witness signs before you pay."

    def form(self, **bound: Any) -> forms.BaseForm:
        fields: dict[str, forms.Field] = {"amount": PoundsField(least=1)}
        fields["amount"].widget.attrs |= {"autofocus": not bound, **FORGETFUL}
        if self.errand in ("hand_pay", "refill"):
            machines = Table.objects.machines()
            theirs = machines.metered() if self.errand == "hand_pay" else machines.exclude(paytable=None)
            fields["table"] = forms.ModelChoiceField(theirs, label="Machine")
        if ERRANDS[self.errand].ways_to_pay:
            fields["paid_by"] = paid_by_field(self.errand)
            fields["player"] = ReferenceField()
        else:
            fields["reason"] = forms.CharField(label="Reference, if any", required=False, max_length=200)
        return form_of(fields, **bound)

    def order(self, data: dict[str, Any]) -> Order:
        return Order(self.errand, **data | {"table": data["table"].pk if "table" in data else None})


class PayingWhatIsOwed(Ordering):
    submit = "Ask for a witness"

    def form(self, **bound: Any) -> forms.BaseForm:
        whose = f"It is {self.player}'s. " if self.player else ""
        self.explanation = f"{whose}A witness signs after you. Hand nothing over until they have."
        named = {} if self.player else {"player": ReferenceField()}
        return form_of({"paid_by": paid_by_field("payout"), **named}, **bound)


@page("cage/prizes/<int:pk>/", "hand_over_prize")
class HandOverPrize(PayingWhatIsOwed):
    def load(self, pk: int) -> None:
        self.slip = get_object_or_404(Slip, pk=pk, kind=Slip.Kind.PAYOUT)
        self.title = f"Hand over {money(self.slip.amount)}, won at {self.slip.table}"
        self.player = player_at(self.slip.round_id or 0, self.slip.seat or 0)

    def order(self, data: dict[str, Any]) -> Order:
        return Order(
            "payout", self.slip.amount, data["paid_by"], data.get("player", self.player), serial=self.slip.serial
        )


@page("cage/goodwill/<int:pk>/", "pay_goodwill")
class PayGoodwill(PayingWhatIsOwed):
    def load(self, pk: int) -> None:
        self.dispute = get_object_or_404(Dispute.objects.exclude(goodwill=0), pk=pk)
        self.title = f"Pay {money(self.dispute.goodwill)} in goodwill, for dispute {pk} at {self.dispute.table}"
        self.player = str(self.dispute.player or "")

    def order(self, data: dict[str, Any]) -> Order:
        whose = data["paid_by"], data.get("player", self.player)
        return Order("goodwill", self.dispute.goodwill, *whose, dispute=self.dispute.pk)


class DebtForm(forms.Form):
    amount = PoundsField(least=1, help_text="All of it, or a part.")
    how = forms.ChoiceField(label="It is", choices=[("paid", "Paid, in cash"), ("write_off", "Written off")])
    reason = forms.CharField(label="Reason, if it is written off", required=False, max_length=1000)


@page("cage/debts/<int:pk>/", "settle_debt")
class SettleDebt(Ordering):
    explanation = "A shift manager approves a write-off."
    title = "What a void left owing"

    def load(self, pk: int) -> None:
        self.void, self.debt = pk, next(iter(debts(pk)), None)
        if self.debt:
            void, owes = self.debt.void, "owes" if self.debt.amount > 0 else "is owed"
            who = self.debt.player or f"Seat {void.seat}"
            self.title = f"{who} {owes} {money(self.debt.size)}, after a void at {void.round.table}"
        else:
            self.explanation = NOT_OWED

    def form(self, **bound: Any) -> forms.BaseForm:
        return DebtForm(**bound)

    def order(self, data: dict[str, Any]) -> Order:
        if self.debt is None:
            raise Conflict("not_owed", NOT_OWED)
        if data["how"] == "write_off":
            return WriteOff("write_off", data["amount"], reason=required(data["reason"]), void=self.void)
        return Order("collect" if self.debt.amount > 0 else "repay", data["amount"], void=self.void)


@page("cage/count/", "count_cage")
class CountCage(TakesBadges):
    duty = Duty.KEEP_CAGE
    title = "Count the cage"
    submit = "Record my count"
    shows_total = True

    def form(self, **bound: Any) -> forms.BaseForm:
        fields = cash_fields() | chip_fields() | {"plaques": value_field("Plaques and other chips, by value")}
        if not Cage.objects.exists():
            away = "Sold earlier and not yet redeemed, by your last records. Both counts must give the same."
            fields["with_players"] = PoundsField(label="Chips that players hold", required=False, help_text=away)
        first = counted_so_far(unmatched(DropCount.objects.filter(subject=counts.pairing_subject())))
        self.explanation = (
            "Two people count, and neither is shown the other's figures. The second may use this screen, with their "
            f"badge. If anything is booked between the two, both count again. {first}"
        )
        return form_of(fields | counters_badge(), **bound)

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return counts.doubts_about(box_in(data))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        outcome = counts.count_cage(box_in(data), by=self.signer, now=self.now)
        next_page = "count_cage" if outcome in (FIRST_IS_IN, THEY_DIFFER) else "cage"
        if outcome in (THEY_DIFFER, counts.AT_ODDS):
            return self.done("", next_page, warning=outcome)
        return self.done(outcome, next_page)


class FirstCountForm(ReasonForm):
    cash = PoundsField()
    chips = PoundsField(label="Chips and plaques in the cage")
    with_players = PoundsField(label="Chips that players held")

    field_order = ["cash", "chips", "with_players"]


@page("cage/first-count/", "correct_first_count")
class CorrectFirstCount(Task):
    duty = Duty.KEEP_CAGE
    title = "Correct the cage's first count"
    explanation = "Give what was really there when its book began. A shift manager approves it."
    form_class = FirstCountForm
    submit = "Sign, and pass it on"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        box = Box(data["cash"], chips=data["chips"], with_players=data["with_players"])
        return self.asked(first_count.ask_to_correct_first_count(box, data["reason"], by=self.staff, now=self.now))


@page("cage/entries/<int:pk>/take-back/", "take_back_at_cage")
class TakeBack(Task):
    duty = Duty.KEEP_CAGE
    form_class = ReasonForm
    submit = "Sign, and pass it on"

    def load(self, pk: int) -> None:
        self.entry = get_object_or_404(Entry, pk=pk)
        try:
            self.title = f"Take back {taking_back.describe(taking_back.own_entry(self.entry))}"
            self.explanation = "A further entry reverses it, once a witness has signed."
        except Conflict as refusal:
            self.title, self.explanation = "This cannot be taken back here", refusal.message

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(taking_back.ask_to_take_back(self.entry, data["reason"], by=self.staff, now=self.now))


@shows("ledger/order.html", Order, WriteOff)
def order_to_witness(order: Order) -> dict[str, Any]:
    debt = next(iter(debts(order.void)), None) if order.void else None
    return {
        "paid_by": WAYS[order.paid_by] if ERRANDS[order.errand].ways_to_pay else "",
        "machine": Table.objects.filter(pk=order.table or 0).first(),
        "debt": debt,
        "leads_to": TO_THE_CAGE + ([("The slip", "slip", order.serial)] if order.serial else []),
    }


@shows("ledger/correction.html", taking_back.CageReversal)
def reversal_to_witness(reversal: taking_back.CageReversal) -> dict[str, Any]:
    entry = Entry.objects.get(pk=reversal.entry)
    made = f"{entry.parsed.by} booked it on {localize(timezone.localtime(entry.at))}."
    return {"meaning": made, "leads_to": TO_THE_CAGE}


@shows("ledger/correction.html", first_count.FirstCountCorrection)
def first_count_to_approve(correction: first_count.FirstCountCorrection) -> dict[str, Any]:
    meaning = "This changes what the cage began with. It books no gain or loss, and cancels any that it explains."
    return {"meaning": meaning, "present": first_count.first_count(), "box": correction.box, "leads_to": TO_THE_CAGE}
