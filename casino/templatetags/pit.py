"""How pages write money, percentages and cards."""

from collections.abc import Iterable
from contextvars import ContextVar
from datetime import timedelta
from typing import SupportsFloat

from django import forms, template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from casino.money import Pence, spoken
from casino.wording import in_words

register = template.Library()

currency_symbol: ContextVar[str] = ContextVar("currency_symbol", default="")

_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}


@register.filter
def money(amount: Pence | str | None) -> str:
    return "" if amount is None or amount == "" else spoken(int(amount), currency_symbol.get()).replace("-", "−")


@register.filter
def short_money(amount: Pence | None) -> str:
    return money(amount).removesuffix(".00")


@register.filter
def whole_money(amount: Pence | None) -> str:
    """For an estimate, or an axis."""
    return "" if amount is None else short_money(round(amount, -2))


@register.filter
def percent(fraction: SupportsFloat | None, places: int = 2) -> str:
    return "" if fraction is None else f"{float(fraction):.{places}%}".replace("-", "−")


@register.filter
def words(name: str | None) -> str:
    return in_words(name or "")


@register.filter
def cards(some: Iterable[str] | str) -> SafeString:
    faces = (
        (card[-1], card, card[:-1], _SUITS[card[-1]]) for card in (some.split() if isinstance(some, str) else some)
    )
    return format_html(
        '<span class="cards">{}</span>',
        format_html_join("", '<span class="card suit-{}" role="img" aria-label="{}"><b>{}</b><i>{}</i></span>', faces),
    )


@register.filter
def as_typed(field: forms.BoundField) -> SafeString:
    """A browser sends a number box that it cannot read as empty, and cuts pasted text to fit, both in silence."""
    widget = field.field.widget
    if isinstance(widget, forms.NumberInput):
        widget = forms.TextInput({"inputmode": "numeric", **{k: v for k, v in widget.attrs.items() if "-" in k}})
    return field.as_widget(widget, {"maxlength": False})


@register.filter
def badge(state: str) -> SafeString:
    return format_html('<span class="badge is-{}">{}</span>', state, words(state))


@register.filter
def duration(time: timedelta) -> str:
    hours, minutes = divmod(time // timedelta(minutes=1), 60)
    return f"{hours:,} h {minutes:02}" if hours else f"{minutes} min"
