"""The boxes in which chips and cash are counted, on a form or on a sheet."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms

from casino.fields import PoundsField, WholeNumberField
from casino.models import Casino
from casino.money import Pence
from casino.refusals import Refused
from casino.templatetags.pit import short_money
from ledger.chips.models import Box, Chips, value_of
from ledger.chips.sessions import last_closer

Fields = dict[str, forms.Field]
NOTE = "note"


def chip_fields(*held: Iterable[str], label: str = "Chips of {}") -> Fields:
    """For the casino's denominations, and any others that are still held."""
    chips = {*Casino.get().chips, *(int(chip) for some in held for chip in some)}
    return {str(chip): _pieces(label, chip) for chip in sorted(chips)}


def float_fields(table_ids: Iterable[int], label: str = "Chips of {}") -> Fields:
    return chip_fields(*(last_closer(table) or () for table in table_ids), label=label)


def cash_fields(held: Iterable[str] = ()) -> Fields:
    notes = sorted({*Casino.get().banknotes, *map(int, held)})
    return {f"{NOTE}{note}": _pieces("{} notes", note) for note in notes} | {"amount": value_field("Other cash")}


def drop_fields(held: Iterable[str] = ()) -> Fields:
    return cash_fields(held) | {"chips": value_field("Chips, by value"), "plaques": value_field("Plaques, by value")}


def as_typed(box: Box) -> dict[str, int]:
    """What `box_in` would make this box of."""
    notes = {f"{NOTE}{note}": number for note, number in box.notes.items()}
    values = {"amount": box.other_cash, "chips": box.chips, "plaques": box.plaques}
    return notes | {name: value for name, value in values.items() if value}


def value_field(label: str, help_text: str = "") -> forms.Field:
    field = PoundsField(label=label, required=False, help_text=help_text)
    field.widget.attrs["data-worth"] = 100
    return field


def chips_in(data: Mapping[str, Any]) -> dict[str, int]:
    numbers = {name: number for name, number in data.items() if name.isdecimal()}
    if all(number is None for number in numbers.values()):
        raise Refused("no_chips", "Nothing has been counted. Give the number of each chip.")
    return {chip: number for chip, number in numbers.items() if number}


def box_in(data: Mapping[str, Any]) -> Box:
    if all(not isinstance(value, int) for value in data.values()):
        raise Refused("no_count", "Nothing has been counted. If it was empty, put 0 for the other cash.")
    notes = {name.removeprefix(NOTE): number for name, number in data.items() if name.startswith(NOTE) and number}
    chips = value_of({chip: number for chip, number in data.items() if chip.isdecimal() and number})
    cash, loose, plaques, away = (data.get(name) or 0 for name in ("amount", "chips", "plaques", "with_players"))
    return Box(cash, notes, chips + loose, plaques, away)


class CountForm(forms.Form):
    def clean(self) -> None:
        typed = {name for name, value in self.data.items() if value and name.removeprefix(NOTE).isdecimal()}
        if typed - self.fields.keys():
            raise forms.ValidationError(
                "A chip or a note that you counted is no longer one of the casino's, so nothing was saved. "
                "The rest are below."
            )


def form_of(fields: Fields, **options: Any) -> forms.BaseForm:
    form = CountForm(**options)
    form.fields = fields
    return form


def by_denomination(chips: Chips | None) -> dict[str, Any]:
    stacks = sorted((int(denomination), number) for denomination, number in (chips or {}).items())
    return {"stacks": [(chip, number, chip * number) for chip, number in stacks], "total": value_of(chips or {})}


def _pieces(label: str, worth: Pence) -> forms.Field:
    field = WholeNumberField(label=label.format(short_money(worth)), min_value=0, max_value=10**6)
    field.required, field.widget.attrs["data-worth"] = False, worth
    return field
