"""Three Card Poker."""

from casino.money import Pence, spoken
from casino.wording import in_words
from games.cards import QUEEN
from games.deals import Deal, Hand, HandResult, WagerResult
from games.engines.engine import by_the_line, refusal, remembered
from games.engines.table_game import Showdown, TableGame, showdown
from games.hands import THREE_CARD_CLASSES, Strength, rate
from games.paytables.terms import Section

QUEEN_HIGH = Strength(0, (QUEEN,), "high_card")
ANTES_WON = {
    Showdown.DEALER_DOES_NOT_QUALIFY: 1,
    Showdown.PLAYER_WINS: 2,
    Showdown.PUSH: 0,
    Showdown.DEALER_WINS: -2,
}


class ThreeCardPoker(TableGame):
    title = "Three Card Poker"
    wagers = ("ante", "pair_plus")
    house_rules = ("fold_forfeits_pair_plus", "pair_plus_at_most_ante")
    sections = {
        "ante_bonus": Section(THREE_CARD_CLASSES[1:], optional=True, to_only=True),
        "pair_plus": Section(THREE_CARD_CLASSES[1:]),
    }
    hand_size = 3
    options = ("play", "fold")
    face_up = (0, 3)
    walk_away = ("fold",)

    @remembered
    def ante(self, stake: Pence, line: str, outcome: Showdown) -> WagerResult:
        """The ante, the play bet and the ante bonus of a hand that played."""
        net, reason = stake * ANTES_WON[outcome], outcome.value
        bonus = 0
        if pay := self.pays["ante_bonus"].get(line):
            bonus = pay.payout(stake)
            reason += f". {in_words(line)} earns the ante bonus at {pay.words}"
        return WagerResult("ante", stake, net + bonus, max(net, 0) + bonus, reason)

    @remembered
    def pair_plus(self, stake: Pence, line: str) -> WagerResult:
        return by_the_line("pair_plus", stake, line, self.pays["pair_plus"])

    def largest_payout(self, stake: Pence, side_stake: Pence) -> Pence:
        return max(
            self.ante(stake, line, Showdown.PLAYER_WINS).payout + self.pair_plus(side_stake, line).payout
            for line in THREE_CARD_CLASSES
        )

    def already_won(self, deal: Deal, hand: Hand) -> Pence:
        if hand.folded or deal.house_cards:
            return self._pay_hand(hand, deal).payout
        name = rate(hand.cards).name
        return self.ante(hand.stake, name, Showdown.DEALER_WINS).payout + self.pair_plus(hand.side_stake, name).payout

    def _pay(self, deal: Deal) -> list[HandResult]:
        return [self._pay_hand(hand, deal) for hand in deal.hands]

    def _pay_hand(self, hand: Hand, deal: Deal) -> HandResult:
        wagers = []
        if hand.folded:
            wagers.append(WagerResult("ante", hand.stake, -hand.stake, 0, "Folded"))
        elif hand.stake:
            player = rate(hand.cards)
            wagers.append(self.ante(hand.stake, player.name, showdown(player, rate(deal.house_cards), QUEEN_HIGH)))
        name = rate(hand.cards).name if hand.cards else None
        if hand.side_stake:
            if name is None or (hand.folded and self.rules.fold_forfeits_pair_plus):
                wagers.append(WagerResult("pair_plus", hand.side_stake, -hand.side_stake, 0, "Forfeited by the fold"))
            else:
                wagers.append(self.pair_plus(hand.side_stake, name))
        return HandResult.of(hand, name, wagers)

    def _needs_cards(self, hand: Hand) -> bool:
        return not hand.folded or (hand.side_stake > 0 and not self.rules.fold_forfeits_pair_plus)

    def _check_stakes(self, hand: Hand) -> None:
        if self.rules.pair_plus_at_most_ante and 0 < hand.stake < hand.side_stake:
            cause = f"Pair Plus of {spoken(hand.side_stake)} may not exceed the ante of {spoken(hand.stake)}."
            raise refusal(hand, "bad_stake", "side_stake", cause)
