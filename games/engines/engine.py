"""What every engine does: say what may happen next, make it happen, and settle."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar

from msgspec.structs import replace

from casino.money import Pence, spoken
from casino.refusals import Conflict, Refused, quoted
from casino.wording import count, in_words
from games.cards import Cards
from games.deals import Action, Deal, Hand, HandResult, WagerResult
from games.hands import FIVE_CARD_CLASSES
from games.paytables.terms import Pay, Section, Terms
from games.shoe import Shoe

LARGEST_STAKE: Pence = 1_000_000_00
TWO_PAIR_UP = FIVE_CARD_CLASSES[2:]

# A wager's result depends on its stake and line alone, and the same few come up again and again.
remembered = lru_cache(maxsize=8192)


class Engine(ABC):
    title: ClassVar[str]
    wagers: ClassVar[tuple[str, str]]  # the main wager, then the other
    house_rules: ClassVar[tuple[str, ...]]
    sections: ClassVar[Mapping[str, Section]]
    hand_size: ClassVar[int]
    seats: ClassVar[int] = 7
    spots: ClassVar[int] = 1  # how many times the stake is laid before the deal
    has_jackpot: ClassVar[bool] = False
    is_machine: ClassVar[bool] = False
    walk_away: ClassVar[tuple[str, ...]]  # what an abandoned hand does

    def __init__(self, paytable: Terms) -> None:
        self.paytable = paytable
        self.rules = paytable.rules
        self.pays = paytable.pays

    # A whole round

    def settle(self, deal: Deal) -> list[HandResult]:
        """Pay a finished round, hand by hand, or refuse one that cannot have happened."""
        self.check_bets(deal)
        _check_no_card_twice(deal)
        self._check_finished(deal)
        return self._pay(deal)

    def check_bets(self, deal: Deal) -> None:
        if not deal.hands:
            raise Refused("no_wager", "A round needs at least one hand.", field="hands")
        taken = set()
        for hand in deal.hands:
            if not 1 <= hand.seat <= self.seats:
                seats = f"seats 1 to {self.seats}" if self.seats > 1 else "only seat 1"
                raise refusal(hand, "bad_seat", "seat", f"There is no seat {hand.seat}: {self.title} has {seats}.")
            if hand.seat in taken:
                raise refusal(hand, "bad_seat", "seat", f"Seat {hand.seat} has two hands.")
            taken.add(hand.seat)
            if not (0 <= hand.stake <= LARGEST_STAKE and 0 <= hand.side_stake <= LARGEST_STAKE):
                raise _impossible_stake(hand)
            if not hand.stake and not hand.side_stake:
                raise refusal(hand, "no_wager", "stake", "The hand has no wager at all.")
            self._check_stakes(hand)

    def laid(self, hand: Hand) -> Pence:
        """What the hand has on the table at "no more bets"."""
        return hand.stake * self.spots + hand.side_stake

    def shown(self, house_cards: Cards) -> Cards:
        """The house's cards, less a discard that a hand log may list first."""
        return house_cards

    def final_cards(self, hand: Hand, house_cards: Cards) -> Cards:
        """The cards that the hand is paid on."""
        return hand.cards

    def contribution(self, hand: Hand) -> Pence:
        """What the hand adds to the jackpot meter."""
        jackpot = self.paytable.jackpot
        if jackpot is None:
            return 0
        return hand.side_stake * jackpot.contribution.numerator // jackpot.contribution.denominator

    def fixed_stakes(self, wager: str) -> Sequence[Pence]:
        """The only stakes that this wager takes, from the least. There are none where the player chooses freely."""
        return [self.rules.side_stake] if self.rules.side_stake and wager == self.wagers[1] else []

    @abstractmethod
    def largest_payout(self, stake: Pence, side_stake: Pence) -> Pence:
        """The most that one hand can win before any clip. A side stake that the paytable fixes is used instead."""

    # Step by step

    @abstractmethod
    def choices(self, deal: Deal, hand: Hand) -> tuple[str, ...]:
        """The actions open to this hand now."""

    @abstractmethod
    def house_cards_due(self, deal: Deal) -> int:
        """How many cards the house is to turn now."""

    @abstractmethod
    def turn_cards(self, deal: Deal, shoe: Shoe) -> Deal:
        """Turn from the shoe every card that the players may see by now."""

    def already_won(self, deal: Deal, hand: Hand) -> Pence:
        """The payout, before any clip, of which a hand that is face up in an open round can make sure."""
        return 0

    def is_finished(self, deal: Deal) -> bool:
        return not self.house_cards_due(deal) and not any(self.choices(deal, hand) for hand in deal.hands)

    def act(self, deal: Deal, action: Action) -> Deal:
        """The round after one more action. `choices` alone decides whether it is in turn."""
        if action.name == "show" and action.seat is None:
            deal = self._show_house(deal, action.cards)
        else:
            hand = self._hand_in_turn(deal, action)
            moved = self._move(hand, action)
            deal = replace(deal, hands=tuple(moved if other is hand else other for other in deal.hands))
        _check_no_card_twice(deal)
        return deal

    def default_actions(self, deal: Deal) -> Iterator[Action]:
        """What each hand that is waited for does now, if its player has walked away."""
        for hand in deal.hands:
            for name in self.choices(deal, hand):
                if name in self.walk_away:
                    yield Action(name, hand.seat, cards=hand.cards, position=1)

    def _hand_in_turn(self, deal: Deal, action: Action) -> Hand:
        hand = next((hand for hand in deal.hands if hand.seat == action.seat), None)
        if hand is None:
            cause = f"Seat {action.seat} has no hand in this round." if action.seat else "The action needs a seat."
            raise Refused("bad_seat", cause, field="seat")
        choices = self.choices(deal, hand)
        if action.name not in choices:
            instead = f"It may {' or '.join(choices)}." if choices else "It has nothing to do."
            raise Conflict("out_of_turn", f"Seat {hand.seat} cannot {action.name} now. {instead}", field="action")
        return hand

    def _show_house(self, deal: Deal, cards: Cards) -> Deal:
        due, shown = self.house_cards_due(deal), deal.house_cards
        if not due:
            raise Conflict("out_of_turn", "The house has no card to turn now.", field="action")
        if len(cards) == len(shown) + due and cards[: len(shown)] == shown:
            return replace(deal, house_cards=cards)  # the cards already face up were named again
        if len(cards) != due:
            raise Refused(
                "wrong_card_count", f"The house turns {count(due, 'card')} now, not {len(cards)}.", field="cards"
            )
        return replace(deal, house_cards=shown + cards)

    # Each game's own part

    @abstractmethod
    def _check_stakes(self, hand: Hand) -> None: ...

    @abstractmethod
    def _check_finished(self, deal: Deal) -> None: ...

    @abstractmethod
    def _move(self, hand: Hand, action: Action) -> Hand: ...

    @abstractmethod
    def _pay(self, deal: Deal) -> list[HandResult]: ...

    def _check_hand_size(self, hand: Hand) -> None:
        if len(hand.cards) != self.hand_size:
            cause = f"A hand of {self.title} has {self.hand_size} cards, not {len(hand.cards)}."
            raise refusal(hand, "wrong_card_count", "cards", cause)

    def _check_decision(self, hand: Hand, decision: str, options: tuple[str, ...]) -> None:
        if decision not in options:
            cause = f"{quoted(decision)} is not a decision in {self.title}: choose {' or '.join(options)}."
            raise refusal(hand, "bad_decision", "decisions", cause)


def by_the_line(wager: str, stake: Pence, line: str, pays: Mapping[str, Pay]) -> WagerResult:
    """Settle a wager that wins by a paytable line or loses."""
    pay = pays.get(line)
    if pay is None:
        return WagerResult(wager, stake, -stake, 0, f"{in_words(line)} does not pay")
    return WagerResult(wager, stake, pay.net(stake), pay.payout(stake), f"{in_words(line)} pays {pay.words}")


def refusal(hand: Hand, code: str, field: str, cause: str) -> Refused:
    return Refused(code, cause, field=field, seat=hand.seat)


def _impossible_stake(hand: Hand) -> Refused:
    field, stake = ("side_stake", hand.side_stake) if 0 <= hand.stake <= LARGEST_STAKE else ("stake", hand.stake)
    cause = "negative" if stake < 0 else f"more than {spoken(LARGEST_STAKE)}"
    return refusal(hand, "bad_stake", field, f"A stake cannot be {cause}, and this one is {spoken(stake)}.")


def _check_no_card_twice(deal: Deal) -> None:
    cards = deal.house_cards
    for hand in deal.hands:
        cards += hand.cards
    if len(set(cards)) == len(cards):
        return
    holders: dict[str, Hand | None] = {}
    for holder in (*deal.hands, None):
        for card in holder.cards if holder else deal.house_cards:
            if card in holders:
                first, second = (f"seat {h.seat}'s" if h else "the house's" for h in (holders[card], holder))
                where = f"in {first} cards" if first == second else f"in {first} cards and in {second}"
                field, seat = ("cards", holder.seat) if holder else ("house_cards", None)
                raise Refused("duplicate_card", f"{card} appears twice, {where}.", field=field, seat=seat)
            holders[card] = holder
