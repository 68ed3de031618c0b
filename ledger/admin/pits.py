"""A pit's sheets: opening it, closing it, and counting its boxes."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from casino.admin.badges import badge_fields
from casino.admin.pages import Link, Page, links, page
from casino.admin.sheets import Columns, Sheet
from casino.approvals.procedures import awaited
from casino.models import Approval
from casino.refusals import Refused
from casino.staff.roles import Duty
from casino.templatetags.pit import money
from ledger.admin.chips import plays_on_field
from ledger.admin.counting import box_in, chips_in, drop_fields, float_fields
from ledger.chips import counts, doubts, sessions, sheets
from ledger.chips.models import Chips, value_of
from ledger.models import DropCount, Pit, Session, Table

NO_PIT = "Tables in no pit"


def pits() -> list[tuple[int, str]]:
    """Those that have tables. The tables that are in none make one of their own, number 0."""
    found = Table.objects.with_floats().order_by("pit__name").values_list("pit", "pit__name").distinct()
    return [(pit or 0, name or NO_PIT) for pit, name in found]


class InAPit(Page):
    def load(self, pk: int) -> None:
        self.pit_id, self.pit = pk, get_object_or_404(Pit, pk=pk) if pk else None
        self.tables = Table.objects.with_floats().filter(pit=self.pit).select_related("dealer")
        self.title = self.title.format(self.pit or NO_PIT)


class FloatSheet(InAPit, Sheet):
    duty = Duty.RUN_TABLES
    submit = "Sign the sheet"

    def buttons(self) -> list[Link]:
        return links(self.staff, ("Back to the stand", "stand", self.pit_id))

    def among(self) -> QuerySet[Table]:
        return self.tables

    def columns(self) -> Columns:
        return float_fields((table.pk for table in self.rows), "{} chips")

    def sign(self, tables: list[Table], ask: Callable[[Table], Approval], did: str) -> HttpResponse:
        asked = sheets.sign_for_floats(tables, ask, self.badged, by=self.staff, now=self.now)
        outcomes = {
            t.code: f"Waiting for {awaited(a)}" if a.awaits else did for t, a in zip(tables, asked, strict=True)
        }
        return self.done(by_outcome(outcomes), "stand", self.pit_id)


def by_outcome(outcomes: Mapping[str, str]) -> str:
    grouped = defaultdict(list)
    for code, outcome in outcomes.items():
        grouped[outcome.rstrip(".")].append(code)
    return " ".join(f"{', '.join(codes)}: {outcome[0].lower()}{outcome[1:]}." for outcome, codes in grouped.items())


@page("pits/<int:pk>/open/", "open_pit")
class OpenPit(FloatSheet):
    title = "{}: open tables"
    explanation = (
        "Count each float, or tick it if you have checked that it is as it closed. Leave a table empty to keep it shut."
    )
    nothing_due = "Every table here is open."

    def is_due(self) -> Q:
        return Q(opened_at=None)

    def columns(self) -> Columns:
        return {"same": forms.BooleanField(label="As it closed"), **super().columns()}

    def below(self) -> Columns:
        return badge_fields(["A dealer's"])

    def about(self, row: Table) -> str:
        closer = sessions.last_closer(row.pk)
        return "Its first float" if closer is None else f"Closed with {money(value_of(closer))}"

    def openers(self, data: dict[str, Any]) -> dict[Table, Chips]:
        return {table: self.opener(table, cells) for table, cells in self.filled(data).items()}

    def opener(self, table: Table, cells: dict[str, Any]) -> Chips:
        closer, box = sessions.last_closer(table.pk), f"{table.pk}-same"
        if not cells.pop("same"):
            return chips_in(cells)
        if closer is None:
            raise Refused("no_closer", f"{table} has never closed. Count its float.", field=box)
        if any(number is not None for number in cells.values()) and chips_in(cells) != closer:
            raise Refused("opener_differs", "It is ticked, but these are not the chips that it closed with.", field=box)
        return closer

    def doubts(self, data: dict[str, Any]) -> list[str]:
        openers = self.openers(data).items()
        return [f"{table}: {doubt}" for table, chips in openers for doubt in doubts.about_opener(table.pk, chips)]

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        openers = self.openers(data)
        return self.sign(
            list(openers),
            lambda table: sessions.ask_to_open(table, openers[table], as_found=True, by=self.staff, now=self.now),
            "Open",
        )


@page("pits/<int:pk>/close/", "close_pit")
class ClosePit(FloatSheet):
    title = "{}: close tables"
    explanation = (
        "Count each float. Leave a table empty to keep it in play. One that never closes is counted, and plays on."
    )
    nothing_due = "Every table here is closed."

    def is_due(self) -> Q:
        return Q(opened_at__isnull=False)

    def columns(self) -> Columns:
        plays_on = plays_on_field()
        plays_on.label = "Play on"
        return {**super().columns(), "plays_on": plays_on}

    def below(self) -> Columns:
        """Where a dealer is signed in, only they may sign."""
        dealers = sorted({str(table.dealer) for table in self.rows if table.dealer})
        return badge_fields([f"{dealer}'s" for dealer in dealers] or ["A dealer's"])

    def about(self, row: Table) -> str:
        return f"Dealt by {row.dealer}" if row.dealer else ""

    def closers(self, data: dict[str, Any]) -> dict[Table, tuple[Chips, bool]]:
        closers: dict[Table, tuple[Chips, bool]] = {}
        for table, cells in self.filled(data).items():
            try:
                closers[table] = chips_in(cells), cells["plays_on"]
            except Refused:
                raise Refused("no_chips", "Count its float too.", field=f"{table.pk}-plays_on") from None
        return closers

    def doubts(self, data: dict[str, Any]) -> list[str]:
        found = []
        for table, (chips, plays_on) in self.closers(data).items():
            found += doubts.about_closer(table.pk, chips)
            found += doubts.about_playing_on(table.pk, self.now) if plays_on else []
        return list(dict.fromkeys(found))

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        closers = self.closers(data)

        def ask(table: Table) -> Approval:
            chips, plays_on = closers[table]
            return sessions.ask_to_close(table, chips, plays_on=plays_on, by=self.staff, now=self.now)

        return self.sign(list(closers), ask, "Signed, and the drop is ready to count")


def counters_badge() -> Columns:
    fields = badge_fields(["Counter's"])
    fields["badge1"].help_text, fields["pin1"].help_text = "Only if the count is not your own.", "They type it."
    return fields


class CountSheet(Sheet):
    duty = Duty.KEEP_CAGE
    explanation = (
        "Give the number of each note. Two people count, and neither is shown the other's figures. "
        "The second may use this screen, with their badge."
    )
    submit = "Record my count"

    def buttons(self) -> list[Link]:
        return links(self.staff, ("What else is to count", "index")) if not self.rows else []

    def below(self) -> Columns:
        return counters_badge()

    def counted(self, outcomes: Mapping[str, str], *next_page: Any) -> HttpResponse:
        differ = {code: told for code, told in outcomes.items() if told == counts.THEY_DIFFER}
        stand = {code: told for code, told in outcomes.items() if code not in differ}
        return self.done(by_outcome(stand), *next_page, warning=by_outcome(differ))


def counted_so_far(first: DropCount | None) -> str:
    return f"Counted once, by {first.by}" if first else ""


@page("pits/<int:pk>/count/", "count_pit")
class CountPit(InAPit, CountSheet):
    title = "{}: count the drop"
    nothing_due = "No box from here is waiting to be counted."

    def among(self) -> QuerySet[Session]:
        return Session.objects.filter(table__in=self.tables).select_related("table").order_by("table__code", "pk")

    def is_due(self) -> Q:
        return Q(closed_at__isnull=False, counted_at=None)

    def columns(self) -> Columns:
        return drop_fields()

    def name_of(self, row: Session) -> str:
        return row.table.code

    def about(self, row: Session) -> str:
        return f"{row.gaming_day:%-d %b}, {row.shift}. {counted_so_far(counts.unmatched(row.counts.all()))}"

    def doubts(self, data: dict[str, Any]) -> list[str]:
        return [doubt for row, cells in self.filled(data).items() for doubt in doubts.about_drop(row, box_in(cells))]

    def perform(self, data: dict[str, Any]) -> HttpResponse:
        boxes = {session: box_in(cells) for session, cells in self.filled(data).items()}
        outcomes = sheets.count_boxes(boxes, by=self.signer, now=self.now)
        return self.counted({session.table.code: told for session, told in outcomes.items()}, "count_pit", self.pit_id)
