"""Choosing a period, a table and a game."""

from typing import Any

from django import forms
from django.http import QueryDict

from casino.fields import DAY_VALIDATORS
from casino.refusals import Refused
from games.catalogue import GAMES
from ledger.models import Table
from reports.definitions.report import GROUPINGS, PRESETS, Filters


def day_field(label: str) -> forms.DateField:
    return forms.DateField(
        label=label, required=False, validators=DAY_VALIDATORS, widget=forms.DateInput({"type": "date"})
    )


class FilterForm(forms.Form):
    period = forms.ChoiceField(required=False, choices=[("", "These days"), *PRESETS.items()])
    first = day_field("From")
    last = day_field("To")
    table = forms.ChoiceField(required=False)
    game = forms.ChoiceField(
        required=False, choices=[("", "All"), *((name, g.engine.title) for name, g in GAMES.items())]
    )
    by = forms.ChoiceField(label="Master games by", required=False, choices=[(by, by.capitalize()) for by in GROUPINGS])

    def __init__(self, query: QueryDict, *, with_grouping: bool = False) -> None:
        super().__init__(query)
        codes = Table.objects.values_list("code", "code")
        self.fields["table"] = forms.ChoiceField(required=False, choices=[("", "All"), *codes])
        if not with_grouping:
            del self.fields["by"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        try:
            chosen = (data.get(name) for name in ("first", "last", "table", "game", "by", "period"))
            data["filters"] = Filters.checked(*chosen)
        except Refused as refusal:
            self.add_error(refusal.field, refusal.message)
        return data

    @property
    def filters(self) -> Filters | None:
        return self.cleaned_data["filters"] if self.is_valid() else None
