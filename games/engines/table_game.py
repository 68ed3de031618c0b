"""The course of a round at a table: seats decide, and the house turns its cards in between."""

from enum import Enum
from typing import ClassVar

from msgspec.structs import replace

from casino.money import spoken
from casino.refusals import Refused
from casino.wording import count
from games.cards import Cards
from games.deals import HOUSE, Action, Deal, Hand
from games.engines.engine import Engine, refusal
from games.hands import Strength
from games.shoe import Shoe


class Showdown(Enum):
    DEALER_DOES_NOT_QUALIFY = "Dealer does not qualify"
    PLAYER_WINS = "Beats the dealer"
    PUSH = "Ties with the dealer"
    DEALER_WINS = "Loses to the dealer"


def showdown(player: Strength, dealer: Strength, qualifier: Strength) -> Showdown:
    if dealer < qualifier:
        return Showdown.DEALER_DOES_NOT_QUALIFY
    if player == dealer:
        return Showdown.PUSH
    return Showdown.PLAYER_WINS if player > dealer else Showdown.DEALER_WINS


class TableGame(Engine):
    options: ClassVar[tuple[str, str]]
    face_up: ClassVar[tuple[int, ...]]  # the house's cards on show before each decision, then at the end
    discards: ClassVar[int] = 0

    @property
    def steps(self) -> int:
        return len(self.face_up) - 1

    def shown(self, house_cards: Cards) -> Cards:
        return house_cards[-self.face_up[-1] :]

    def choices(self, deal: Deal, hand: Hand) -> tuple[str, ...]:
        made = len(hand.decisions)
        # A terminal may key in stud's up card late, so the first decision waits for nothing.
        in_turn = hand.stake and made < self.steps and (made == 0 or len(deal.house_cards) >= self.face_up[made])
        decisions = self.options if in_turn else ()
        return (*decisions, "show") if not hand.cards and self._needs_cards(hand) else decisions

    def house_cards_due(self, deal: Deal) -> int:
        if not self._needs_house(deal):
            return 0
        return max(0, self.face_up[self._stage(deal)] - len(deal.house_cards))

    def dealing_order(self, deal: Deal) -> list[int]:
        """The seats' cards are turned last."""
        return super().dealing_order(deal) if self._stage(deal) == self.steps else [HOUSE] * self.house_cards_due(deal)

    def turn_cards(self, deal: Deal, shoe: Shoe) -> Deal:
        deck, size = shoe.deck(0), self.hand_size
        hands = tuple(replace(hand, cards=deck[n * size : (n + 1) * size]) for n, hand in enumerate(deal.hands))
        house = deck[len(hands) * size + self.discards :]
        return replace(deal, hands=hands, house_cards=house[: self.face_up[self._stage(deal)]])

    def _stage(self, deal: Deal) -> int:
        return min((len(hand.decisions) for hand in deal.hands if hand.stake), default=self.steps)

    def _needs_cards(self, hand: Hand) -> bool:
        return not hand.folded or bool(hand.bets)

    def _needs_house(self, deal: Deal) -> bool:
        return any((hand.stake and not hand.folded) or hand.bets for hand in deal.hands)

    def _show_house(self, deal: Deal, cards: Cards) -> Deal:
        if not deal.house_cards and 0 < len(cards) == self.face_up[0]:
            return replace(deal, house_cards=cards)  # the up card, however late
        return super()._show_house(deal, cards)

    def _move(self, hand: Hand, action: Action) -> Hand:
        if action.name != "show":
            return replace(hand, decisions=(*hand.decisions, action.name))
        hand = replace(hand, cards=action.cards)
        self._check_hand_size(hand)
        return hand

    def _check_stakes(self, hand: Hand) -> None:
        main, side = self.menu[0].name, self.menu[1].name
        if not hand.stake:
            raise refusal(hand, "bad_stake", "stake", f"There is a {side} bet with no {main}.")
        if hand.side_stake not in (0, self.rules.side_stake):
            cause = f"The {side} bet is {spoken(self.rules.side_stake)}, not {spoken(hand.side_stake)}."
            raise refusal(hand, "bad_stake", "side_stake", cause)

    def _check_finished(self, deal: Deal) -> None:
        steps = self.steps
        for hand in deal.hands:
            for decision in hand.decisions:
                self._check_decision(hand, decision, self.options)
            if len(hand.decisions) != (steps if hand.stake else 0):
                raise refusal(hand, "bad_decision", "decisions", self._wrong_decision_count(hand))
            self._check_no_playoff(hand)
            if hand.cards or self._needs_cards(hand):
                self._check_hand_size(hand)
        size, full = len(deal.house_cards), self.face_up[-1]
        if size not in (full, full + self.discards) and (size not in (0, self.face_up[0]) or self._needs_house(deal)):
            cause = f"The house shows {full} cards in {self.title}, not {size}."
            raise Refused("wrong_card_count", cause, field="house_cards")

    def _wrong_decision_count(self, hand: Hand) -> str:
        if not hand.stake:
            return f"A hand with no {self.wagers[0]} has nothing to decide."
        needed = f"{count(self.steps, 'decision')} ({' or '.join(self.options)})"
        return f"The {self.wagers[0]} needs {needed}, and has {len(hand.decisions) or 'none'}."
