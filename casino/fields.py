"""Money and days in models and forms. Money is pence in the database, and pounds on the page."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from casino.days.calendar import FIRST_DAY, LAST_DAY
from casino.money import Pence, plain, typed_amount
from casino.refusals import Refused

DAY_VALIDATORS = (MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY))


class PoundsField(forms.Field):
    def __init__(self, *, least: Pence | None = 0, **options: Any) -> None:
        super().__init__(**options | {"widget": forms.TextInput({"inputmode": "decimal"})})
        self.least = least

    def prepare_value(self, value: object) -> object:
        return plain(value) if isinstance(value, int) else value

    def to_python(self, value: Any) -> Pence | None:
        if value is None or not str(value).strip():
            return None
        try:
            amount = typed_amount(str(value))
        except Refused as refusal:
            raise ValidationError(refusal.message) from None
        if self.least is not None and amount < self.least:
            raise ValidationError(f"This must be at least {plain(self.least)}.")
        return amount


class PenceField(models.BigIntegerField):
    def formfield(self, **options: Any) -> forms.Field:
        label = str(self.verbose_name).capitalize()
        return PoundsField(label=label, help_text=self.help_text, required=not self.blank, initial=self.get_default())
