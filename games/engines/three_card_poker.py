"""Three Card Poker."""

from casino.money import Pence, spoken
from casino.wording import in_words
from games.cards import QUEEN
from games.deals import Bet, Deal, Hand, HandResult, WagerResult
from games.engines.engine import refusal, remembered
from games.engines.table_game import Showdown, TableGame, showdown
from games.hands import Strength, rate
from games.paytables.terms import Section, paying_line
from games.side_bets import SIX_CARD_BONUS, THREE_CARD_LINES, three_card_line
from games.wagers import Wager

QUEEN_HIGH = Strength(0, (QUEEN,), "high_card")
ANTES_WON = {
    Showdown.DEALER_DOES_NOT_QUALIFY: 1,
    Showdown.PLAYER_WINS: 2,
    Showdown.PUSH: 0,
    Showdown.DEALER_WINS: -2,
}


class ThreeCardPoker(TableGame):
    title = "Three Card Poker"
    menu = (
        Wager("ante", "stake", is_main=True),
        Wager("pair_plus", "side_stake", stands_alone=True),
        Wager("six_card_bonus", reads=SIX_CARD_BONUS),
    )
    house_rules = ("fold_forfeits_pair_plus", "pair_plus_at_most_ante", "max_payout")
    sections = {
        "ante_bonus": Section(THREE_CARD_LINES[1:], optional=True, to_only=True),
        "pair_plus": Section(THREE_CARD_LINES[1:], side_bet=True),
        "six_card_bonus": SIX_CARD_BONUS.section,
    }
    hand_size = house_size = 3
    made_together = ("play",)
    options = decisions = ("play", "fold")
    raises = 1
    face_up = (0, 3)
    walk_away = ("fold",)

    @remembered
    def ante(self, stake: Pence, line: str, outcome: Showdown) -> WagerResult:
        """The ante, the play bet and the ante bonus of a hand that played."""
        net, reason = stake * ANTES_WON[outcome], outcome.value
        bonus, line = 0, paying_line(line, self.pays["ante_bonus"])
        if pay := self.pays["ante_bonus"].get(line):
            bonus = pay.payout(stake)
            reason += f". {in_words(line)} earns the ante bonus at {pay.words}"
        return self.clip(WagerResult("ante", stake, net + bonus, max(net, 0) + bonus, reason))

    def pair_plus(self, stake: Pence, line: str) -> WagerResult:
        return self.side_bet("pair_plus", stake, line)

    def largest_payout(self, stake: Pence, side_stake: Pence) -> Pence:
        return max(
            self.ante(stake, line, Showdown.PLAYER_WINS).unclipped + self.pair_plus(side_stake, line).payout
            for line in THREE_CARD_LINES
        )

    def already_won(self, deal: Deal, hand: Hand) -> Pence:
        line = three_card_line(hand.cards) if hand.cards else ""
        if hand.folded or deal.house_cards:
            won = list(self._pay_hand(hand, deal).wagers)
        else:
            won = [self.ante(hand.stake, line, Showdown.DEALER_WINS), self.pair_plus(hand.side_stake, line)]
        if line == "three_of_a_kind" and not deal.house_cards:  # the least that the six cards can then make
            won += [self.side_bet(bet.name, bet.stake, line) for bet in hand.bets]
        return sum(wager.unclipped for wager in won)

    def bets_out(self, deal: Deal, hand: Hand) -> list[Bet]:
        return self.bets_of(hand) + [Bet("play", hand.stake)] * ("play" in hand.decisions)

    def _pay(self, deal: Deal) -> list[HandResult]:
        return [self._pay_hand(hand, deal) for hand in deal.hands]

    def _pay_hand(self, hand: Hand, deal: Deal) -> HandResult:
        name, line = (rate(hand.cards).name, three_card_line(hand.cards)) if hand.cards else (None, "")
        wagers = []
        if hand.folded:
            wagers.append(WagerResult("ante", hand.stake, -hand.stake, 0, "Folded"))
        elif hand.stake:
            wagers.append(self.ante(hand.stake, line, showdown(rate(hand.cards), rate(deal.house_cards), QUEEN_HIGH)))
        if hand.side_stake:
            if not line or (hand.folded and self.rules.fold_forfeits_pair_plus):
                wagers.append(WagerResult("pair_plus", hand.side_stake, -hand.side_stake, 0, "Forfeited by the fold"))
            else:
                wagers.append(self.pair_plus(hand.side_stake, line))
        if hand.bets:
            wagers += self.side_bets(hand, deal.house_cards)
        return HandResult.of(hand, name, wagers)

    def _needs_cards(self, hand: Hand) -> bool:
        return super()._needs_cards(hand) or (hand.side_stake > 0 and not self.rules.fold_forfeits_pair_plus)

    def _check_stakes(self, hand: Hand) -> None:
        if self.rules.pair_plus_at_most_ante and 0 < hand.stake < hand.side_stake:
            cause = f"Pair Plus of {spoken(hand.side_stake)} may not exceed the ante of {spoken(hand.stake)}."
            raise refusal(hand, "bad_stake", "side_stake", cause)
