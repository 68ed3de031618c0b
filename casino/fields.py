"""Money and days in models and forms. Money is pence in the database, and pounds on the page."""

import re
from datetime import UTC, datetime, time
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator, slug_re
from django.db import models

from casino.days.calendar import FIRST_DAY, LAST_DAY
from casino.money import Pence, plain, spoken, typed_amount, ungrouped
from casino.refusals import Refused, quoted
from casino.templatetags.pit import currency_symbol

MOST_DENOMINATIONS = 12
DAY_VALIDATORS = (MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY))
MOMENT_VALIDATORS = (
    MinValueValidator(datetime.combine(FIRST_DAY, time(), UTC), "Check the year."),
    MaxValueValidator(datetime.combine(LAST_DAY, time(), UTC), "Check the year."),
)


# For a figure that is often rightly given twice, and so cannot be questioned: the Back button does not bring it back.
FORGETFUL = {"autocomplete": "off"}


class PoundsField(forms.Field):
    def __init__(self, *, least: Pence | None = 0, **options: Any) -> None:
        super().__init__(**options | {"widget": forms.TextInput({"inputmode": "decimal"})})
        self.least = least

    def prepare_value(self, value: object) -> object:
        return plain(value) if isinstance(value, int) else value

    def to_python(self, value: Any) -> Pence | None:
        if isinstance(value, int):  # already pence: Django reads some values twice, and a disabled field's own
            return value
        if value is None or not str(value).strip():
            return None
        try:
            amount = typed_amount(str(value))
        except Refused as refusal:
            raise ValidationError(refusal.message) from None
        if (symbol := currency_symbol.get()) and {*re.findall("[£€$]", str(value))} - {symbol}:
            raise ValidationError(f"{quoted(value)} is not in the casino's currency.")
        if self.least is not None and amount < self.least:
            raise ValidationError(f"This must be at least {plain(self.least)}.")
        return amount


class ChipsField(forms.Field):
    """Denominations, such as `1 5 25 1,000`, or with no spaces `1,5,25,1,000`."""

    def prepare_value(self, value: object) -> object:
        return " ".join(spoken(chip).removesuffix(".00") for chip in value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[Pence]:
        text = str(value or "").strip(" ,;")
        words = re.split(r"[,;]?\s+|;" if re.search(r"[;\s]", text) else r",(?!0[0-9][0-9])", text)
        chips = [PoundsField(least=1).to_python(word) or 0 for word in words if word]
        if len(set(chips)) < len(chips) or (chips != sorted(chips) and not re.search(r"[;\s]", text)):
            raise ValidationError("Give each denomination once, with spaces between, as in 1 5 25 100 2,500.")
        if len(chips) > MOST_DENOMINATIONS:
            raise ValidationError(f"A casino may have {MOST_DENOMINATIONS} denominations, and these are {len(chips)}.")
        return sorted(chips)


class CodeField(forms.SlugField):
    default_validators = [RegexValidator(slug_re, "Use only the letters A to Z, digits and hyphens, with no spaces.")]


class WholeNumberField(forms.IntegerField):
    def to_python(self, value: Any) -> int | None:
        try:
            return super().to_python(ungrouped(value.strip()) or None if isinstance(value, str) else value)
        except ValidationError:
            raise ValidationError(f"{quoted(value)} is not a whole number.") from None


class PenceField(models.BigIntegerField):
    def formfield(self, **options: Any) -> forms.Field:
        label = str(self.verbose_name).capitalize()
        return PoundsField(label=label, help_text=self.help_text, required=not self.blank, initial=self.get_default())


class PercentField(forms.DecimalField):
    """Typed as `2.7` or `2.7%`, and kept as a fraction."""

    def __init__(self, *, least: int = 0, **options: Any) -> None:
        super().__init__(**options, widget=forms.TextInput({"inputmode": "decimal"}))
        self.least = least

    def prepare_value(self, value: object) -> object:
        return f"{(value * 100).normalize():f}" if isinstance(value, Decimal) else value

    def to_python(self, value: Any) -> Decimal | None:  # type: ignore[override]
        if isinstance(value, Decimal):
            return value
        if (percent := super().to_python(str(value or "").strip(" %"))) is None:
            return None
        if not (percent.is_finite() and self.least <= percent <= 100):
            raise ValidationError(f"This is a percentage, from {self.least} to 100.")
        return round(percent / 100, 5)
