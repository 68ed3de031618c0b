"""What a terminal sends."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import empty

from casino.money import Pence, pounds
from casino.refusals import Refused, quoted
from games.cards import Cards, read_cards
from games.deals import Action, Deal, Hand
from games.notation import read_decisions

ACTIONS = ("play", "raise", "fold", "ride", "pull", "hold", "double", "half", "pick", "collect", "show")

T = TypeVar("T")

# The same few stakes and decisions come in every round.
_pounds, _decisions = lru_cache(256)(pounds), lru_cache(16)(read_decisions)


def _read(reader: Callable[[str], T], data: Any) -> T:
    """Words come as a list or as one string, as in a hand log."""
    try:
        text = " ".join(data if isinstance(data, list) else [data])
    except TypeError:
        raise serializers.ValidationError(f"{quoted(data)} is not a list of strings.") from None
    try:
        return reader(text)
    except Refused as refusal:
        raise serializers.ValidationError(refusal.message, refusal.code) from None


@extend_schema_field(
    {"oneOf": [{"type": "string", "pattern": r"^\d+(\.\d\d?)?$"}, {"type": "number"}], "example": "25.00"}
)
class MoneyField(serializers.Field):
    def to_internal_value(self, data: object) -> Pence:
        if isinstance(data, Decimal) and abs(data.adjusted()) < 30:
            data = f"{data:f}"
        return _read(_pounds, str(data))


@extend_schema_field({"type": "array", "items": {"type": "string", "example": "10S"}, "maxItems": 5})
class CardsField(serializers.Field):
    def to_internal_value(self, data: object) -> Cards:
        return _read(read_cards, data)


@extend_schema_field({"type": "array", "items": {"type": "string", "enum": list(ACTIONS[:5])}, "maxItems": 2})
class DecisionsField(serializers.Field):
    def to_internal_value(self, data: object) -> tuple[str, ...]:
        return _read(_decisions, data)[0]


class ReferenceField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if not text.isprintable():
            raise serializers.ValidationError("This holds a control character.")
        return text


class MomentField(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        if value.tzinfo is None:
            raise serializers.ValidationError("This needs its offset from UTC, as in 2026-07-14T20:02:00+01:00.")
        return super().enforce_timezone(value)


def _optional(field: type[serializers.Field], **options: Any) -> Any:
    return field(required=False, allow_null=True, **options)


class Strict(serializers.Serializer):
    """Refuses unknown fields, as a misspelt `side_stake` must not pass for no bet.

    It has no `validate_<field>` hooks and no `Meta.validators`: looking for them costs more than settling the round.
    """

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return super().to_internal_value(data)
        checked, errors = {}, {}
        for name, value in (self._must_be_answered | data).items():
            try:
                if name not in self.fields.fields:
                    raise serializers.ValidationError("There is no such field.")
                checked[name] = self.fields.fields[name].run_validation(value)
            except serializers.ValidationError as error:
                errors[name[:60]] = error.detail
        if errors:
            raise serializers.ValidationError(errors)
        return checked

    def run_validators(self, value: Any) -> None:
        pass

    @cached_property
    def _must_be_answered(self) -> dict[str, Any]:
        """The fields that, when left out, give their default or an error."""
        return {name: empty for name, field in self.fields.items() if field.required or field.default is not empty}


class NewHandSerializer(Strict):
    seat = serializers.IntegerField(min_value=1, max_value=7, default=1)
    stake = _optional(MoneyField)
    side_stake = _optional(MoneyField)
    cards = _optional(CardsField)
    decisions = _optional(DecisionsField)
    player = _optional(ReferenceField, allow_blank=True, max_length=100)


class NewRoundSerializer(Strict):
    hands = NewHandSerializer(many=True, min_length=1, max_length=7)  # type: ignore[call-arg]
    house_cards = _optional(CardsField)
    played_at = _optional(MomentField, help_text="Only for a whole round dealt during an outage.")

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        hands = tuple(Hand(**{name: value for name, value in hand.items() if value}) for hand in data["hands"])
        return {"deal": Deal(hands, data.get("house_cards") or ()), "played_at": data.get("played_at")}


class ActionSerializer(Strict):
    action = serializers.ChoiceField(ACTIONS)
    seat = _optional(serializers.IntegerField, min_value=1, max_value=7, help_text="None when the house shows.")
    cards = _optional(CardsField, help_text="For `hold` and `show`.")
    position = _optional(serializers.IntegerField, min_value=1, max_value=4, help_text="For `pick`.")

    def validate(self, data: dict[str, Any]) -> Action:
        return Action(data["action"], data.get("seat"), data.get("cards") or (), data.get("position"))


class CreditSerializer(Strict):
    amount = MoneyField()


class LeaveSeatSerializer(Strict):
    seat = serializers.IntegerField(min_value=1, max_value=7)


class TakeSeatSerializer(Strict):
    seat = serializers.IntegerField(min_value=1, max_value=7)
    player = _optional(ReferenceField, allow_blank=True, max_length=100)


class SignInSerializer(Strict):
    username = ReferenceField(max_length=150)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)
    code = serializers.CharField(max_length=20, default="", allow_blank=True, help_text="From the authenticator.")


class VoidSerializer(SignInSerializer):
    reason = serializers.CharField(max_length=1000)
