"""A list takes only the filters that it declares. Django's own would take any lookup on any field, passwords too."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from datetime import date, datetime
from itertools import pairwise
from typing import Any

from django import forms
from django.db.models import Model, Q, QuerySet
from django.forms.utils import flatatt
from django.http import HttpRequest, QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from unfold.views import ChangeList

from casino.days.calendar import ONE_DAY
from casino.fields import DAY_VALIDATORS
from casino.models import Casino
from casino.refusals import quoted
from casino.wording import spellings

Choices = Iterable[tuple[Any, str]]
Filters = Mapping[str, forms.Field]  # each is named for its lookup, unless the list's `narrow` takes it


class LongSelect(forms.Select):
    """Django's takes a template to each option, which for a resort's tables is most of a page's time."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        options = ((key, " selected" * (str(key) in chosen), label) for key, label in self.choices)
        listed = format_html_join("", '<option value="{}"{}>{}</option>', options)
        return format_html(
            '<select name="{}"{}>{}</select>', name, flatatt(self.build_attrs(self.attrs, attrs)), listed
        )


def one_of(label: str, choices: Choices | Callable[[], Choices], blank: str = "All") -> forms.Field:
    def with_blank() -> Choices:
        return [("", blank), *(choices() if callable(choices) else choices)]

    return forms.ChoiceField(label=label, choices=with_blank, widget=LongSelect)


def any_row(label: str, rows: QuerySet[Any]) -> forms.Field:
    return forms.ModelChoiceField(rows, label=label, empty_label="All", widget=LongSelect)


class DayField(forms.DateField):
    default_validators = list(DAY_VALIDATORS)
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class GamingDayField(DayField):
    """For a column of times: the moment at which that day starts, or ends."""

    def __init__(self, *, ends: bool, **options: Any) -> None:
        super().__init__(**options)
        self.ends = ends

    def clean(self, value: Any) -> datetime | None:
        day: date | None = super().clean(value)
        return Casino.get().calendar.start_of(day + ONE_DAY * self.ends) if day else None


def days(column: str) -> Filters:
    return {f"{column}__gte": DayField(label="From"), f"{column}__lte": DayField(label="To")}


def gaming_days(column: str) -> Filters:
    return {
        f"{column}__gte": GamingDayField(label="From", ends=False),
        f"{column}__lt": GamingDayField(label="To", ends=True),
    }


def containing(words: str, columns: Iterable[str]) -> Q:
    """Each word, in any of these columns, whatever its case."""
    matches = (
        Q(*((f"{column}__icontains", spelling) for column in columns for spelling in spellings(word)), _connector=Q.OR)
        for word in words.split()
    )
    return Q(*matches)


class ListForm(forms.Form):
    def __init__(self, query: QueryDict, filters: Filters, *, search_hint: str, can_sort: bool) -> None:
        super().__init__(query)
        if search_hint:
            box = forms.SearchInput({"placeholder": search_hint})
            self.fields["q"] = forms.CharField(label="Search", max_length=200, widget=box)
        self.fields |= deepcopy(dict(filters))
        if can_sort:
            self.fields["o"] = forms.RegexField(r"^-?[0-9]{1,2}(\.-?[0-9]{1,2})*$", widget=forms.HiddenInput)
        self.fields["p"] = forms.IntegerField(min_value=1, max_value=1_000_000, widget=forms.HiddenInput)
        for field in self.fields.values():
            field.required = False

    def clean(self) -> None:
        # `e` is Django's own mark, on its way back from a page past the last.
        for name in sorted(self.data.keys() - {*self.fields, "e"}):
            if name != "q" or self.data[name]:
                self.add_error(None, f"This list has no filter {quoted(name)}.")
        for name, what in (("p", "page"), ("o", "order")):
            if name in self.errors:
                self.add_error(None, f"There is no {what} {quoted(self.data[name])}.")
        for (start, first), (end, last) in pairwise(list(self.cleaned_data.items())):
            is_a_range = start.endswith("__gte") and "__lt" in end and type(first) is type(last) and first
            if is_a_range and (first > last if end.endswith("__lte") else first >= last):
                self.add_error(end, "This is before the start.")

    @property
    def chosen(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value and name not in ("o", "p")}
        return {name: value.pk if isinstance(value, Model) else value for name, value in given.items()}


class FilteredList(ChangeList):
    """Nothing in the query string reaches the database but through the list's form."""

    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        return {}

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Any]:
        self.query, self.form = "", self.model_admin.list_form(request)
        rows = super().get_queryset(request, exclude_parameters)
        self.has_active_filters = bool(self.form.chosen)
        narrowed: QuerySet[Any] = self.model_admin.narrow(rows, self.form.chosen)
        return narrowed
