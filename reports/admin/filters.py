"""Choosing a period, a table and a game."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.http import QueryDict

from casino.admin.filtering import DayField, LongSelect
from casino.days.calendar import Period
from casino.refusals import Refused, quoted
from ledger.models import Table
from ledger.tables.models import title_of_game
from reports.definitions.presets import PRESETS
from reports.definitions.report import GROUPINGS, SAMPLES, Filters, games_played

EXTRAS = ("by", "of", "size", "seed")


def day_field(label: str) -> forms.DateField:
    return DayField(label=label, required=False)


class FilterForm(forms.Form):
    """It has no `filters` unless it understood the whole query, so a slip never widens what is shown."""

    period = forms.ChoiceField(required=False, choices=[("", "These days"), *PRESETS.items()])
    first = day_field("From")
    last = day_field("To")
    table = forms.ChoiceField(required=False)
    game = forms.ChoiceField(required=False)
    by = forms.ChoiceField(label="Master games by", required=False, choices=[(by, by.capitalize()) for by in GROUPINGS])
    of = forms.ChoiceField(label="Draw", required=False, choices=[(of, of.capitalize()) for of in SAMPLES])
    size = forms.IntegerField(label="How many", required=False)
    seed = forms.CharField(required=False)

    def __init__(
        self,
        query: QueryDict,
        *,
        extras: Collection[str] = (),
        without: Collection[str] = (),
        besides: Collection[str] = (),
        lately: Period | None = None,
    ) -> None:
        """`without` are fields that this page has no use for, and `besides` what else its query may hold.

        With no days chosen it gives `lately`, or else all time.
        """
        super().__init__(query)
        self.query, self.besides, self.lately = query, besides, lately
        codes = Table.objects.values_list("code", "code")
        self.fields["table"] = forms.ChoiceField(required=False, choices=[("", "All"), *codes], widget=LongSelect)
        games = [(game, title_of_game(game)) for game in games_played()]
        self.fields["game"] = forms.ChoiceField(required=False, choices=[("", "All"), *games])
        for name in ("size", "seed"):
            self.fields[name].widget.attrs["placeholder"] = getattr(Filters(), name)
        for name in (*without, *(name for name in EXTRAS if name not in extras)):
            del self.fields[name]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        for name, values in self.query.lists():
            if name not in self.fields and name not in self.besides:
                self.add_error(None, f"There is no filter {quoted(name)}. This page takes {', '.join(self.fields)}.")
            elif len(set(values)) > 1:
                self.add_error(None, f"The filter {quoted(name)} is given more than once.")
        try:
            if self.lately and not any(data.get(name) for name in ("first", "last", "period")):
                data["first"], data["last"] = self.lately.days
            chosen = (data.get(name) for name in ("first", "last", "table", "game", "by", "period"))
            data["filters"] = Filters.checked(*chosen).drawing(*map(data.get, ("of", "size", "seed")))
        except Refused as refusal:
            self.add_error(refusal.field, refusal.message)
        return data

    @property
    def filters(self) -> Filters | None:
        return self.cleaned_data["filters"] if self.is_valid() else None
