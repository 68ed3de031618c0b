"""Bonus Let It Ride."""

from collections import Counter

from casino.money import Pence
from casino.wording import in_words
from games.cards import RANK_OF, TEN, Cards
from games.deals import Bet, Deal, Hand, HandResult, WagerResult
from games.engines.engine import remembered
from games.engines.table_game import TableGame
from games.engines.tens_or_better import LINES, line_of
from games.hands import rate
from games.paytables.terms import Section
from games.side_bets import THREE_CARD_BONUS
from games.wagers import Wager

_BETS = ("", "one bet", "two bets", "all three bets")
_MADE = {(4,): "four_of_a_kind", (3,): "three_of_a_kind", (2, 2): "two_pair", (2,): "tens_or_better"}


class LetItRide(TableGame):
    title = "Let It Ride"
    menu = (
        Wager("bet", "stake", is_main=True),
        Wager("bonus", "side_stake", is_fixed=True),
        Wager("three_card_bonus", reads=THREE_CARD_BONUS),
    )
    house_rules = ("ace_low", "side_stake", "max_payout")
    sections = {
        "bet": Section(LINES[2:]),
        "bonus": Section(LINES[2:], usually_for=True, side_bet=True),
        "three_card_bonus": THREE_CARD_BONUS.section,
    }
    hand_size = 3
    house_size = 2
    house_labels = ("Community",)
    spots = 3
    options = decisions = made_together = ("ride", "pull")
    face_up = (0, 1, 2)
    discards = 1
    walk_away = ("pull",)

    @remembered
    def bet(self, stake: Pence, line: str, riding: int) -> WagerResult:
        """The `riding` bets that are still out."""
        out, pay = stake * riding, self.pays["bet"].get(line)
        if pay is None:
            return WagerResult("bet", stake, -out, 0, f"{in_words(line)} loses {_BETS[riding]}")
        reason = f"{in_words(line)} pays {pay.words} on {_BETS[riding]}"
        return self.clip(WagerResult("bet", stake, pay.net(out), pay.payout(out), reason))

    def bonus(self, stake: Pence, line: str) -> WagerResult:
        return self.side_bet("bonus", stake, line)

    def final_cards(self, hand: Hand, house_cards: Cards) -> Cards:
        return hand.cards + self.shown(house_cards)

    def largest_payout(self, stake: Pence, side_stake: Pence) -> Pence:
        best_cases = [(self.bet(stake, line, riding=3), self.bonus(self.rules.side_stake, line)) for line in LINES]
        return max(bet.unclipped + bonus.payout for bet, bonus in best_cases)

    def already_won(self, deal: Deal, hand: Hand) -> Pence:
        cards = self.final_cards(hand, deal.house_cards)
        line = line_of(rate(cards, ace_low=self.rules.ace_low)) if len(cards) == 5 else _made_so_far(cards)
        bet = self.bet(hand.stake, line, riding=3 - hand.decisions.count("pull"))
        sides = [self.bonus(hand.side_stake, line), *self.side_bets(hand, deal.house_cards)]
        return bet.unclipped + sum(side.payout for side in sides)

    def bets_out(self, deal: Deal, hand: Hand) -> list[Bet]:
        bet, *sides = self.bets_of(hand)
        return [bet] * (self.spots - hand.decisions.count("pull")) + sides

    def _pay(self, deal: Deal) -> list[HandResult]:
        return [self._pay_hand(hand, deal) for hand in deal.hands]

    def _pay_hand(self, hand: Hand, deal: Deal) -> HandResult:
        final = rate(self.final_cards(hand, deal.house_cards), ace_low=self.rules.ace_low)
        line = line_of(final)
        wagers = [self.bet(hand.stake, line, riding=1 + hand.decisions.count("ride"))]
        if hand.side_stake:
            wagers.append(self.bonus(hand.side_stake, line))
        if hand.bets:
            wagers += self.side_bets(hand, deal.house_cards)
        return HandResult.of(hand, final.name, wagers)


def _made_so_far(cards: Cards) -> str:
    """The line that three or four cards have made, whatever is still to come."""
    groups = {rank: size for rank, size in Counter(RANK_OF[card] for card in cards).items() if size > 1}
    line = _MADE.get(tuple(groups.values()), "high_card")
    return "low_pair" if line == "tens_or_better" and min(groups) < TEN else line
