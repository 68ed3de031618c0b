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
from casino.refusals import Refused, printable, quoted
from games.cards import Cards, read_cards
from games.catalogue import GAMES, MOST_SEATS
from games.deals import HOUSE, Action, Bet, Deal, Hand
from games.keying import ABANDON, Key
from games.notation import read_bet, read_decisions, read_outcome

DECISIONS = sorted({decision for game in GAMES.values() for decision in game.engine.decisions})
ACTIONS = (*DECISIONS, "show")
MOST_AT_ONCE = 100  # keys
_WHOSE_KEY = "0 is the house. Without it, the key goes to whoever is next."
_PLACE = "Which of the seat's cards or decisions it replaces, from 1."
_SLIDES = "The card was missed before that place. With no card, the one there was extra. All later cards move."
MOST_BETS = 200  # more than a roulette layout has places

T = TypeVar("T")

# The same few stakes and decisions come in every round.
_pounds, _decisions = lru_cache(256)(pounds), lru_cache(64)(read_decisions)
_bet = lru_cache(256)(read_bet)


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


_MONEY = {"oneOf": [{"type": "string", "pattern": r"^\d+(\.\d\d?)?$"}, {"type": "number"}], "example": "25.00"}


@extend_schema_field(_MONEY)
class MoneyField(serializers.Field):
    def to_internal_value(self, data: object) -> Pence:
        if isinstance(data, Decimal) and abs(data.adjusted()) < 30:
            data = f"{data:f}"
        return _read(_pounds, str(data))


@extend_schema_field({"oneOf": [{"type": "string", "pattern": r"^-?\d+(\.\d\d?)?$"}, {"type": "number"}]})
class NetField(MoneyField):
    pass


@extend_schema_field(
    {"type": "object", "additionalProperties": _MONEY, "maxProperties": MOST_BETS, "example": {"split 17 20": "5.00"}}
)
class BetsField(MoneyField):
    def to_internal_value(self, data: object) -> Any:
        if not isinstance(data, dict) or len(data) > MOST_BETS:
            raise serializers.ValidationError(f"This is an object of up to {MOST_BETS} bets, each with its stake.")
        bets = []
        for name, amount in data.items():
            try:
                bets.append(Bet(_bet(name[:100]), super().to_internal_value(amount)))
            except serializers.ValidationError as error:
                raise serializers.ValidationError({printable(name[:60]): error.detail}) from None
        return tuple(bet for bet in bets if bet.stake)


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "integer"}], "example": "17"})
class OutcomeField(serializers.Field):
    def to_internal_value(self, data: object) -> str:
        if not isinstance(data, str | int) or isinstance(data, bool):
            raise serializers.ValidationError(f"{quoted(data)} is not a pocket, such as “17” or “00”.")
        return read_outcome(str(data))


@extend_schema_field({"type": "array", "items": {"type": "string", "example": "10S"}})
class CardsField(serializers.Field):
    def to_internal_value(self, data: object) -> Cards:
        return _read(read_cards, data)


@extend_schema_field({"type": "array", "items": {"type": "string", "enum": DECISIONS}})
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
    seat = serializers.IntegerField(min_value=1, max_value=MOST_SEATS, default=1)
    stake = _optional(MoneyField)
    side_stake = _optional(MoneyField)
    cards = _optional(CardsField)
    decisions = _optional(DecisionsField)
    player = _optional(ReferenceField, allow_blank=True, max_length=100)
    bets = _optional(BetsField, help_text="Any bet by its name, such as `banker` or `split 17 20`.")
    result = _optional(NetField, help_text="The net that was really paid. Only with a whole round.")


class BadgeSerializer(Strict):
    badge = ReferenceField(max_length=40)
    pin = ReferenceField(max_length=40)


class NewRoundSerializer(Strict):
    hands = NewHandSerializer(many=True, max_length=MOST_SEATS, required=False)  # type: ignore[call-arg]
    house_cards = _optional(CardsField)
    played_at = _optional(MomentField, help_text="Only for a whole round dealt during an outage.")
    outcome = _optional(OutcomeField, help_text="Roulette's pocket.")
    shoe = _optional(ReferenceField, allow_blank=True, max_length=100, help_text="Unique to a shoe at this table.")
    waits = serializers.BooleanField(required=False, help_text="Once it is finished, the round waits to be booked.")
    leave = BadgeSerializer(required=False, help_text="A pit boss's, for bets outside the limits.")

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        given = ({name: value for name, value in hand.items() if value is not None} for hand in data.get("hands", ()))
        result = {name: data[name] for name in ("house_cards", "outcome", "shoe") if data.get(name)}
        deal = Deal(tuple(Hand(**hand) for hand in given), **result)
        waits = data.get("waits", False)
        if waits and deal.has_begun:
            raise serializers.ValidationError({"waits": "A round that waits to be booked begins with its bets alone."})
        if not (deal.hands or deal.has_begun or waits):
            raise serializers.ValidationError({"hands": "This is required, unless the round is a result with no bets."})
        return {"deal": deal, "played_at": data.get("played_at"), "waits": waits, "leave": data.get("leave")}


class ActionSerializer(Strict):
    action = serializers.ChoiceField(ACTIONS)
    seat = _optional(
        serializers.IntegerField, min_value=1, max_value=MOST_SEATS, help_text="None when the house shows."
    )
    cards = _optional(CardsField, help_text="For `hold` and `show`. In blackjack, also the card that a decision draws.")
    position = _optional(serializers.IntegerField, min_value=1, max_value=4, help_text="For `pick`.")
    outcome = _optional(OutcomeField, help_text="For the house's `show` in roulette.")

    def validate(self, data: dict[str, Any]) -> Action:
        return Action(
            data["action"], data.get("seat"), data.get("cards") or (), data.get("position"), data.get("outcome") or ""
        )


@extend_schema_field({"type": "string", "example": "10S"})
class CardField(CardsField):
    def to_internal_value(self, data: object) -> Cards:
        if len(cards := super().to_internal_value(data)) != 1:
            raise serializers.ValidationError("This is one card.", "bad_card")
        return cards


class KeySerializer(Strict):
    card = CardField(required=False)
    decision = serializers.ChoiceField([*DECISIONS, ABANDON], required=False)
    outcome = OutcomeField(required=False)
    seat = serializers.IntegerField(min_value=HOUSE, max_value=MOST_SEATS, required=False, help_text=_WHOSE_KEY)
    place = serializers.IntegerField(min_value=1, max_value=999, required=False, help_text=_PLACE)
    all = serializers.BooleanField(required=False, help_text="Every seat that is now to decide does the same.")
    slides = serializers.BooleanField(required=False, help_text=_SLIDES)

    def validate(self, data: dict[str, Any]) -> Key:
        given, slides = [name for name in ("card", "decision", "outcome") if data.get(name)], data.get("slides", False)
        if slides and ("place" not in data or given not in ([], ["card"])):
            raise serializers.ValidationError({"slides": "This goes with a seat and a place, and a card or nothing."})
        if len(given) != 1 and not slides:
            raise serializers.ValidationError("A key is one card, one decision or one outcome.")
        if "place" in data and ("seat" not in data or data.get("decision") == ABANDON):
            raise serializers.ValidationError(
                {"place": "This goes with a seat, and a card or a decision to put there."}
            )
        what = data.get("card", ()), data.get("decision", ""), data.get("outcome", "")
        return Key(*what, data.get("seat"), data.get("place", 0), data.get("all", False), slides)


class KeysSerializer(Strict):
    keys = KeySerializer(many=True, max_length=MOST_AT_ONCE)  # type: ignore[call-arg]


class PaidSerializer(Strict):
    seat = serializers.IntegerField(min_value=1, max_value=MOST_SEATS)
    result = NetField(help_text="The net that was really paid.")


class BookingSerializer(Strict):
    results = PaidSerializer(many=True, max_length=MOST_SEATS, required=False)  # type: ignore[call-arg]


class StackSerializer(Strict):
    chip = MoneyField()
    count = serializers.IntegerField(min_value=0, max_value=100_000)


class FillSerializer(BadgeSerializer):
    chips = StackSerializer(many=True, max_length=50)  # type: ignore[call-arg]


class RefusalSerializer(BadgeSerializer):
    reason = ReferenceField(max_length=1000)


class WhoseSerializer(Strict):
    player = _optional(ReferenceField, allow_blank=True, max_length=100)


class CreditSerializer(WhoseSerializer):
    amount = MoneyField()


class NoteSerializer(CreditSerializer):
    pass


class LeaveSeatSerializer(Strict):
    seat = serializers.IntegerField(min_value=1, max_value=MOST_SEATS)


class TakeSeatSerializer(Strict):
    seat = serializers.IntegerField(min_value=1, max_value=MOST_SEATS)
    player = _optional(ReferenceField, allow_blank=True, max_length=100)


class SignInSerializer(Strict):
    username = ReferenceField(max_length=150)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)
    code = serializers.CharField(max_length=20, default="", allow_blank=True, help_text="From the authenticator.")


class DealerSerializer(Strict):
    username = ReferenceField(max_length=150, required=False)
    password = serializers.CharField(max_length=1000, trim_whitespace=False, required=False)
    code = serializers.CharField(max_length=20, default="", allow_blank=True, help_text="From the authenticator.")
    badge = ReferenceField(max_length=40, required=False, help_text="With `pin`, in place of the other three.")
    pin = ReferenceField(max_length=40, required=False)

    def to_internal_value(self, data: Any) -> Any:
        by_badge = isinstance(data, dict) and "badge" in data
        return (BadgeSerializer if by_badge else SignInSerializer)().to_internal_value(data)


class VoidSerializer(SignInSerializer):
    reason = serializers.CharField(max_length=1000)
