"""Machines: their meters, their cash boxes, and putting either right."""

from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import Max, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from msgspec.structs import asdict

from casino.admin.approvals import shows
from casino.admin.pages import Link, Page, ReasonForm, Task, links, moment_field, page
from casino.admin.sheets import Columns, Sheet
from casino.approvals.procedures import waiting
from casino.fields import PoundsField
from casino.refusals import Refused
from casino.staff.roles import Duty
from casino.wording import count, in_words
from ledger.admin.counting import box_in, cash_fields, form_of
from ledger.admin.pits import CountSheet, counted_so_far
from ledger.chips.counts import unmatched
from ledger.journal.events import Meters, Restart
from ledger.machines import collecting, readings
from ledger.machines.categories import category_warnings
from ledger.machines.corrections import ReadingCorrection, ask_to_correct_reading
from ledger.machines.models import METERS
from ledger.models import Collection, DropCount, Reading, Table

MACHINES_TO_A_PAGE = 50
LATELY = timedelta(days=30)


@page("machines/", "machines")
class Machines(Page):
    duty = Duty.SEE_CHIPS
    title = "Machines"
    template = "ledger/machines.html"

    def buttons(self) -> list[Link]:
        chores = (
            ("Read meters", "read_meters"),
            ("Pull cash boxes", "pull_boxes"),
            ("Count cash boxes", "count_machines"),
        )
        tasks = chores if Table.objects.machines().exists() else ()
        return links(self.staff, *tasks, ("Add a metered machine", "add_machine"))

    def context(self) -> dict[str, Any]:
        paged = self.paged(Table.objects.machines().select_related("cabinet", "paytable"), MACHINES_TO_A_PAGE)
        machines = list(paged)
        read = Reading.objects.standing().filter(table__in=machines).order_by()
        pulled = Collection.objects.standing().order_by()
        runs = readings.runs_by_machine(read.filter(read_at__gte=self.now - LATELY))
        last_read = dict(read.values_list("table").annotate(Max("read_at")))
        last_pulled = dict(pulled.filter(table__in=machines).values_list("table").annotate(Max("pulled_at")))
        rows = []
        for machine in machines:
            run = runs.get(machine.pk, Meters())
            paid_back = 1 - run.win / run.staked if run.staked else None
            rows.append((machine, last_read.get(machine.pk), last_pulled.get(machine.pk), run, paid_back))
        own = (machine for machine in machines if not machine.is_metered)
        return {
            "rows": rows,
            "paged": paged,
            "to_count": pulled.filter(entry=None).count(),
            "warnings": [warning for machine in own for warning in category_warnings(machine, self.now)],
        }


@page("machines/<int:pk>/", "machine")
class OneMachine(Page):
    duty = Duty.SEE_CHIPS
    template = "ledger/machine.html"

    def load(self, pk: int) -> None:
        self.machine = get_object_or_404(Table.objects.machines(), pk=pk)
        self.title = self.machine.code

    def buttons(self) -> list[Link]:
        play = [] if self.machine.is_metered else [("Its play and limits", "table", self.machine.pk)]
        return links(
            self.staff,
            *play,
            ("Open a dispute", "dispute_at_table", self.machine.pk),
            ("Change its details", "describe_machine", self.machine.pk),
        )

    def context(self) -> dict[str, Any]:
        machine = self.machine
        return {
            "machine": machine,
            "warnings": list(category_warnings(machine, self.now)),
            "waiting": waiting().filter(terms__table=machine.pk),
            # Whoever counts its box is not shown what went into it.
            "readings": machine.readings.standing()[:31] if self.staff.may(Duty.SEE_FLOOR) else [],
            "last": (last := readings.last_reading(machine)),
            "may_take_back": last and readings.can_be_taken_back(last),
            "shown": asdict(last.shown).items() if last else (),
            "collections": (collections := list(machine.collections.standing()[:15])),
            "may_put_back": collections and collecting.can_be_put_back(collections[0]),
            "may_tend": self.staff.may(Duty.TEND_MACHINES),
        }


def meter_fields() -> Columns:
    restarts = [("", "–"), ("rolled_over", "Rolled over"), ("reset", "Was reset")]
    meters = {name: PoundsField(label=in_words(name)) for name in METERS}
    return {**meters, "restart": forms.ChoiceField(label="If any is lower", choices=restarts, required=False)}


class MachineSheet(Sheet):
    duty = Duty.TEND_MACHINES
    heading = "Machine"


@page("machines/read/", "read_meters")
class ReadMeters(MachineSheet):
    title = submit = "Read meters"
    explanation = "Give what each meter shows, in money. Leave a machine empty to pass it over."
    nothing_due = "There are no metered machines. An administrator adds them."

    def among(self) -> QuerySet[Table]:
        return Table.objects.metered()

    def columns(self) -> Columns:
        return meter_fields()

    def below(self) -> Columns:
        return {"read_at": moment_field("Read at", "In the casino's time. Empty is now.")}

    def shown(self, data: dict[str, Any]) -> dict[Table, tuple[Meters, Restart]]:
        shown = {}
        for machine, cells in self.filled(data).items():
            if empty := [name for name in METERS if cells[name] is None]:
                raise Refused("missing", "Give this too, or 0.", field=f"{machine.pk}-{empty[0]}")
            shown[machine] = Meters(*(cells[name] for name in METERS)), cells["restart"]
        return shown

    def doubts(self, data: dict[str, Any]) -> list[str]:
        found = []
        for machine, shown in self.shown(data).items():
            try:
                found += readings.doubts_about(machine, *shown, data["read_at"] or self.now, self.now)
            except Refused as refusal:
                box = f"{machine.pk}-{refusal.field}" if refusal.field in self.columns() else refusal.field
                raise Refused(refusal.code, refusal.message, field=box) from None
        return found

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        booked = readings.read_meters(self.shown(data), data["read_at"], by=self.staff, now=self.now)
        firsts = [reading.table.code for reading in booked if reading.previous is None]
        start = f" That of {', '.join(firsts)} is its first, and only says where its meters start." if firsts else ""
        return self.done(f"{count(len(booked), 'reading')} booked.{start}", "machines")


@page("machines/pull/", "pull_boxes")
class PullBoxes(MachineSheet):
    title = "Pull cash boxes"
    explanation = (
        "Tick each box as you take it out. Read a metered machine first, as its box is set against that reading."
    )
    submit = "These are pulled"
    nothing_due = "No machine has a box to pull."

    def among(self) -> QuerySet[Table]:
        return Table.objects.machines()

    def is_due(self) -> Q:
        return ~Q(pk__in=Collection.objects.filter(entry=None).values("table"))

    def columns(self) -> Columns:
        return {"pulled": forms.BooleanField(label="Pulled")}

    def about(self, row: Table) -> str:
        return row.game_title

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return [doubt for machine in self.filled(data) for doubt in collecting.doubts_about_pulling(machine, self.now)]

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        pulled = collecting.pull_boxes(self.filled(data), by=self.staff, now=self.now)
        return self.done(f"Ready to count: {', '.join(each.table.code for each in pulled)}.", "machines")


@page("machines/count/", "count_machines")
class CountCashBoxes(CountSheet):
    title = "Count cash boxes"
    heading = "Machine"
    nothing_due = "No machine's box is waiting to be counted."

    def among(self) -> QuerySet[Collection]:
        return Collection.objects.select_related("table").order_by("table__code", "pk")

    def is_due(self) -> Q:
        return Q(entry=None)

    def columns(self) -> Columns:
        return cash_fields()

    def name_of(self, row: Collection) -> str:
        return row.table.code

    def about(self, row: Collection) -> str:
        first = unmatched(DropCount.objects.filter(subject=collecting.pairing_subject(row)))
        return f"{row.gaming_day:%-d %b}. {counted_so_far(first)}"

    def doubts(self, data: dict[str, Any]) -> list[str]:
        filled = self.filled(data).items()
        return [doubt for row, cells in filled for doubt in collecting.doubts_about_count(row, box_in(cells))]

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        boxes = {collection: box_in(cells) for collection, cells in self.filled(data).items()}
        outcomes = collecting.count_cash_boxes(boxes, by=self.signer, now=self.now)
        return self.counted({each.table.code: told for each, told in outcomes.items()}, "count_machines")


@page("readings/<int:pk>/correct/", "correct_reading")
class CorrectReading(Task):
    duty = Duty.TEND_MACHINES
    explanation = "Give what the meters really showed. Once a pit boss has signed, its box is set against that."
    submit = "Ask for it"

    def load(self, pk: int) -> None:
        self.reading = get_object_or_404(Reading, pk=pk)
        self.title = f"Correct the {self.reading}"

    def form(self, **bound: Any) -> forms.BaseForm:
        initial = asdict(self.reading.shown) | {"restart": self.reading.restart}
        return form_of(meter_fields() | ReasonForm().fields, initial=initial, **bound)

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        right = Meters(*(data[name] for name in METERS)), data["restart"], data["reason"]
        return self.asked(ask_to_correct_reading(self.reading, *right, by=self.staff, now=self.now))


@page("readings/<int:pk>/take-back/", "take_back_reading")
class TakeBackReading(Task):
    duty = Duty.TEND_MACHINES
    form_class = ReasonForm
    explanation = "A further entry reverses it once a pit boss has signed. Then read the meters again."
    submit = "Ask for it"

    def load(self, pk: int) -> None:
        self.reading = get_object_or_404(Reading, pk=pk)
        self.title = f"Take back the {self.reading}"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(readings.ask_to_take_back_reading(self.reading, data["reason"], by=self.staff, now=self.now))


@page("collections/<int:pk>/count-again/", "count_again")
class CountAgain(Task):
    duty = Duty.CORRECT
    form_class = ReasonForm
    explanation = "Once a cashier and a pit boss have signed, its count is reversed and the box is counted afresh."
    submit = "Sign, and pass it on"

    def load(self, pk: int) -> None:
        self.collection = get_object_or_404(Collection, pk=pk)
        self.title = f"Count the {self.collection} again"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        return self.asked(collecting.ask_to_count_again(self.collection, data["reason"], by=self.staff, now=self.now))


@page("machines/<int:pk>/put-back/", "put_back")
class PutBack(Task):
    duty = Duty.TEND_MACHINES
    explanation = "For a box that was ticked as pulled by mistake. Its cash goes to the machine's next collection."
    submit = "It was not pulled"

    def load(self, pk: int) -> None:
        self.machine = get_object_or_404(Table.objects.machines(), pk=pk)
        self.title = f"Put back the box of {self.machine}"

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        collecting.put_back(self.machine, by=self.staff, now=self.now)
        return self.done("It is put back.", "machine", self.machine.pk)


@shows("ledger/correction.html", ReadingCorrection, readings.ReadingReversal, collecting.CollectionReversal)
def reversal_to_sign(
    reversal: ReadingCorrection | readings.ReadingReversal | collecting.CollectionReversal,
) -> dict[str, Any]:
    return {"leads_to": [("The machine", "machine", reversal.table)]}
