"""A task that is done for many things at once, with a row of boxes for each."""

import re
from copy import deepcopy
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse

from casino.admin.badges import TakesBadges
from casino.refusals import Refused

Columns = dict[str, forms.Field]
_CELL = re.compile(r"([0-9]{1,17})-.+")  # its row's id, and its column


class Sheet(TakesBadges):
    """A row that is left empty is passed over."""

    template = "casino/sheet.html"
    heading = "Table"
    nothing_due = ""
    rows: list[Any]

    def among(self) -> QuerySet[Any]:
        raise NotImplementedError

    def is_due(self) -> Q:
        return Q()

    def columns(self) -> Columns:
        raise NotImplementedError

    def below(self) -> Columns:
        """The fields that are for the whole sheet."""
        return {}

    def name_of(self, row: Any) -> str:
        return str(row)

    def about(self, row: Any) -> str:
        return ""

    def form(self, **bound: Any) -> forms.BaseForm:
        # What was typed for a row that someone else has dealt with since must be refused, and not dropped.
        cells = (_CELL.fullmatch(name) for name, value in bound.get("data", {}).items() if value)
        self._sent = {cell[0]: int(cell[1]) for cell in cells if cell}
        is_shown = self.is_due() | Q(pk__in=self._sent.values())
        self.rows = list(self.among().filter(is_shown) if self.is_due() else self.among())
        form, self._columns = forms.Form(**bound), self.columns()
        for row in self.rows:
            for name, column in self._columns.items():
                form.fields[f"{row.pk}-{name}"] = field = deepcopy(column)
                field.required = False
                field.widget.attrs["aria-label"] = f"{self.name_of(row)}: {column.label}"
        self._below = self.below()
        form.fields |= self._below
        return form

    def filled(self, data: dict[str, Any]) -> dict[Any, dict[str, Any]]:
        if self._sent.keys() - data.keys():
            cause = "A box that you filled in is no longer on this sheet, so nothing was saved. The rest are below."
            raise Refused("row_gone", cause)
        rows = {row: {name: data[f"{row.pk}-{name}"] for name in self._columns} for row in self.rows}
        filled = {row: cells for row, cells in rows.items() if any(_is_typed(cell) for cell in cells.values())}
        if not filled:
            raise Refused("empty_sheet", "Nothing has been filled in.")
        return filled

    def show(self, status: int = 200, template: str = "", **more: Any) -> HttpResponse:
        form = more["form"]
        grid = [
            (self.name_of(row), self.about(row), [form[f"{row.pk}-{name}"] for name in self._columns])
            for row in self.rows
        ]
        has_total = any("data-worth" in column.widget.attrs for column in self._columns.values())
        shape = {"columns": self._columns.values(), "below": [form[name] for name in self._below]}
        return super().show(status, template, grid=grid, has_total=has_total, **shape, **more)


def _is_typed(cell: object) -> bool:
    """A nought is, and a box that is not ticked is not."""
    return cell is not None and cell is not False and cell != ""
