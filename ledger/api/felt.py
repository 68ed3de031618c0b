"""A round as it lies on the table, so that a terminal can draw it and pay it without knowing the game."""

from collections import Counter
from typing import Annotated

from msgspec import Meta

from casino.money import plain
from games.deals import HOUSE, Hand, HandResult
from games.keying import Keying, Sheet
from ledger.api.shapes import Answer, Card, Money
from ledger.rounds.recall import Recall


class Slot(Answer):
    place: Annotated[int, Meta(description="Which of its seat's cards it is, from 1.")]
    card: Card | None
    turn: Annotated[int | None, Meta(description="If it is empty, how many cards are to be keyed before it.")]


class Spread(Answer):
    label: str
    note: str
    slots: list[Slot]


class BetOut(Answer):
    bet: str
    stake: Money


class Payment(Answer):
    """The three that are paid, less `take`, are the hand's net."""

    from_tray: Money
    from_cage: Money
    held: Annotated[Money, Meta(description="Nobody is to pay this yet.")]
    take: Money


class FeltSeat(Answer):
    seat: int
    spreads: list[Spread]
    decisions: tuple[str, ...]
    abandoned: bool
    bets_out: Annotated[list[BetOut], Meta(description="With raises, doubles and splits, and without pulled bets.")]
    payment: Payment | None


class Felt(Answer):
    """It holds all that was keyed, a hand's first few cards too."""

    house: list[Spread]
    seats: list[FeltSeat]
    deciding: Annotated[int | None, Meta(description="The seat that the next decision goes to.")]
    call: Annotated[str, Meta(description="What the dealer announces, such as who draws.")]
    can_be_dropped: Annotated[bool, Meta(description="By the dealer alone, with `drop/`.")]


def of_felt(recall: Recall) -> Felt:
    drawing, is_void = _Drawing(recall), recall.state == "void"
    deciding = drawing.keying.deciding if recall.state == "open" else None
    return Felt(
        house=drawing.house(),
        seats=[drawing.seat(hand, result) for hand, result in sorted(recall.hands, key=lambda pair: pair[0].seat)],
        deciding=deciding.seat if deciding else None,
        call="" if is_void else recall.engine.dealers_call(recall.deal),
        can_be_dropped=recall.can_be_dropped,
    )


class _Drawing:
    def __init__(self, recall: Recall) -> None:
        self.recall, self.engine, self.deal = recall, recall.engine, recall.deal
        self.keying = Keying(self.engine, self.deal, recall.course.sheet or Sheet.of(self.deal))
        self.is_going = recall.state == "open" and not recall.is_ready
        self.turns: dict[tuple[int, int], int] = {}
        self.sizes = Counter({seat: len(cards) for seat, cards in self.keying.cards.items()})
        for turn, seat in enumerate(self.keying.coming if self.is_going else ()):
            self.turns[seat, self.sizes[seat]] = turn
            self.sizes[seat] += 1

    def house(self) -> list[Spread]:
        notes = [spread.note for spread in self.engine.house_spreads(self.deal)]
        return self._spreads(HOUSE, self.engine.house_size * self.is_going, notes, self.engine.house_labels)

    def seat(self, hand: Hand, result: HandResult | None) -> FeltSeat:
        notes = [spread.note for spread in self.engine.seat_spreads(self.deal, hand)]
        return FeltSeat(
            seat=hand.seat,
            spreads=self._spreads(hand.seat, self.engine.hand_size * (self.is_going and not hand.folded), notes),
            decisions=self.keying.decisions[hand.seat],
            abandoned=hand.seat in self.keying.gone,
            bets_out=[BetOut(bet.name, plain(bet.stake)) for bet in self.engine.bets_out(self.deal, hand)],
            payment=self._payment(result) if result else None,
        )

    def _spreads(self, seat: int, least: int, notes: list[str], labels: tuple[str, ...] = ()) -> list[Spread]:
        cards, slots = self.keying.cards[seat], dict[int, list[Slot]]()
        for number in range(max(least, self.sizes[seat])):
            slot = Slot(number + 1, cards[number] if number < len(cards) else None, self.turns.get((seat, number)))
            slots.setdefault(self.engine.spread_of(self.deal, seat, number), []).append(slot)
        label_of, note_of = dict(enumerate(labels)), dict(enumerate(notes))
        return [Spread(label_of.get(at, ""), note_of.get(at, ""), slots[at]) for at in sorted(slots)]

    def _payment(self, result: HandResult) -> Payment:
        held = result.payout if result.seat in self.recall.held else 0
        from_cage = (result.payout if result.seat in self.recall.large else result.jackpot) - held
        return Payment(*map(plain, (result.payout - from_cage - held, from_cage, held, result.payout - result.net)))
