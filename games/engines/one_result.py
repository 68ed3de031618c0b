"""The course of a game with no choices, in which one result settles every bet at the table."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from msgspec.structs import replace

from casino.money import Pence
from casino.refusals import Conflict
from games.deals import Action, Bet, Deal, Hand, HandResult, WagerResult
from games.engines.engine import Engine, refusal, remembered
from games.shoe import Shoe

Fall = TypeVar("Fall", bound=Hashable)  # all that the bets need to know of a result


class OneResult(Engine, Generic[Fall]):
    takes_bare_results = True
    hand_size = 0
    walk_away = ()

    @property
    @abstractmethod
    def falls(self) -> Sequence[Fall]:
        """Every way in which a round can fall."""

    @abstractmethod
    def fall_of(self, deal: Deal) -> Fall:
        """Refuses a result that is unfinished, or cannot have happened."""

    @abstractmethod
    def name_of(self, deal: Deal) -> str:
        """The result in a few words."""

    @abstractmethod
    def bet(self, name: str, stake: Pence, fall: Fall) -> WagerResult:
        """Before any clip."""

    def pay_bets(self, bets: Iterable[Bet], fall: Fall) -> list[WagerResult]:
        """One seat's. Its main wagers use up `max_payout` in their order."""
        results = [self._bet(bet.name, bet.stake, fall) for bet in bets]
        if (left := self.rules.max_payout) is not None:
            for number, result in enumerate(results):
                if self.offered[result.wager].is_main:
                    results[number] = self.clip(result, left)
                    left -= results[number].payout
        return results

    def largest_payout(self, stake: Pence, side_stake: Pence) -> Pence:
        return self.most_won({name: stake if wager.is_main else side_stake for name, wager in self.offered.items()})

    def most_won(self, stakes: Mapping[str, Pence]) -> Pence:
        bets = [Bet(name, stakes[self.wager_of(name)]) for name in self.every_bet]
        return max(sum(self.bet(bet.name, bet.stake, fall).payout for bet in bets) for fall in self.falls)

    def choices(self, deal: Deal, hand: Hand) -> tuple[str, ...]:
        return ()

    def house_cards_due(self, deal: Deal) -> int:
        return 0

    def turn_cards(self, deal: Deal, shoe: Shoe) -> Deal:
        """Unless cards decide, the server's pack is the outcomes, and the first of them is the one that comes."""
        return replace(deal, outcome=shoe.deck(0)[0])

    def dealers_call(self, deal: Deal) -> str:
        return self.name_of(deal).capitalize() if self.is_finished(deal) else ""

    def most_cards(self, seats: int) -> int:
        return 1

    def _show(self, deal: Deal, action: Action) -> Deal:
        if not self.outcomes:
            return super()._show(deal, action)
        deal = replace(deal, house_cards=action.cards, outcome=action.outcome)
        self.fall_of(deal)
        return deal

    @remembered
    def _bet(self, name: str, stake: Pence, fall: Fall) -> WagerResult:
        return self.bet(name, stake, fall)

    def _move(self, hand: Hand, action: Action) -> Hand:
        raise Conflict("out_of_turn", f"{self.title} has no decisions.", field="action")

    def _check_finished(self, deal: Deal) -> None:
        for hand in deal.hands:
            if hand.cards:
                raise refusal(hand, "wrong_card_count", "cards", f"In {self.title}, a seat has no cards of its own.")
            if hand.decisions:
                raise refusal(hand, "bad_decision", "decisions", f"{self.title} has no decisions.")
            self._check_no_playoff(hand)

    def _pay(self, deal: Deal) -> list[HandResult]:
        fall = self.fall_of(deal)
        name = self.name_of(deal)
        return [HandResult.of(hand, name, self.pay_bets(hand.bets, fall)) for hand in deal.hands]
