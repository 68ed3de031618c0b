"""Progressive stud."""

from casino.money import Pence
from casino.wording import in_words
from games.cards import ACE, KING, Cards
from games.deals import Bet, Deal, Hand, HandResult, WagerResult
from games.engines.engine import by_the_line, remembered
from games.engines.table_game import Showdown, TableGame, showdown
from games.engines.tens_or_better import LINES, line_of
from games.hands import Strength, rate
from games.paytables.terms import Section
from games.wagers import Wager

ACE_KING = Strength(0, (ACE, KING), "high_card")


class Stud(TableGame):
    title = "Progressive stud"
    menu = (Wager("ante", "stake", is_main=True), Wager("progressive", "side_stake", is_fixed=True, feeds_pool=True))
    house_rules = ("ace_low", "side_stake", "max_payout")
    sections = {
        "raise": Section(LINES, every_line=True),
        # Best play raises all of these, so the progressive never changes how the ante is played.
        "progressive": Section(
            LINES[2:], usually_for=True, shared_lines=("straight_flush", "royal_flush"), side_bet=True
        ),
    }
    hand_size = house_size = 5
    made_together = ("raise",)
    has_jackpot = True
    options = decisions = ("raise", "fold")
    raises = 2
    face_up = (1, 5)
    walk_away = ("fold",)

    @remembered
    def ante(self, stake: Pence, line: str, outcome: Showdown) -> WagerResult:
        """The ante and the raise of a hand that raised."""
        match outcome:
            case Showdown.DEALER_DOES_NOT_QUALIFY:
                return self.clip(WagerResult("ante", stake, stake, stake, outcome.value))
            case Showdown.PLAYER_WINS:
                pay = self.pays["raise"][line]
                reason = f"{outcome.value}. {in_words(line)} pays {pay.words} on the raise"
                net, payout = stake + pay.net(2 * stake), stake + pay.payout(2 * stake)
                return self.clip(WagerResult("ante", stake, net, payout, reason))
            case Showdown.PUSH:
                return WagerResult("ante", stake, 0, 0, outcome.value)
            case Showdown.DEALER_WINS:
                return WagerResult("ante", stake, -3 * stake, 0, outcome.value)

    @remembered
    def progressive(self, stake: Pence, line: str, from_meter: Pence) -> WagerResult:
        prize = self.paytable.shares.get(line)
        if prize is None:
            return by_the_line("progressive", stake, line, self.pays["progressive"])
        payout = max(from_meter, prize.at_least)
        return WagerResult("progressive", stake, payout - stake, payout, f"{in_words(line)} wins {prize.words}")

    def share_of(self, meter: Pence | None, line: str, winners: int = 1) -> Pence:
        """What the pool pays each of these winners."""
        prize = self.paytable.shares.get(line)
        if prize is None:
            return 0
        share = self.meter_or_start(meter) * prize.share.numerator // (prize.share.denominator * winners)
        return share if prize.at_most is None else min(share, prize.at_most)

    def meter_or_start(self, meter: Pence | None) -> Pence:
        if meter is None and self.paytable.jackpot:
            return self.paytable.jackpot.starts_at
        return meter or 0

    def rate(self, cards: Cards) -> Strength:
        return rate(cards, ace_low=self.rules.ace_low)

    def largest_payout(self, stake: Pence, side_stake: Pence) -> Pence:
        return max(
            self.ante(stake, line, Showdown.PLAYER_WINS).unclipped
            + self.progressive(self.rules.side_stake, line, self.share_of(None, line)).payout
            for line in LINES
        )

    def already_won(self, deal: Deal, hand: Hand) -> Pence:
        if hand.folded:
            return 0
        player, house = self.rate(hand.cards), deal.house_cards
        line = line_of(player)
        outcome = showdown(player, self.rate(house), ACE_KING) if len(house) == 5 else Showdown.DEALER_WINS
        progressive = self.progressive(hand.side_stake, line, self.share_of(deal.meter, line))
        return self.ante(hand.stake, line, outcome).unclipped + (progressive.payout if hand.side_stake else 0)

    def bets_out(self, deal: Deal, hand: Hand) -> list[Bet]:
        return self.bets_of(hand) + [Bet("raise", 2 * hand.stake)] * ("raise" in hand.decisions)

    def _pay(self, deal: Deal) -> list[HandResult]:
        awards = self._share_the_meter(deal)
        return [self._pay_hand(hand, deal, awards.get(hand.seat, 0)) for hand in deal.hands]

    def _share_the_meter(self, deal: Deal) -> dict[int, Pence]:
        """Straight flushes take their shares in seat order, then royals split theirs."""
        meter = self.meter_or_start(deal.meter)
        live = sorted((h.seat, self.rate(h.cards).name) for h in deal.hands if h.side_stake and not h.folded)
        awards = {}
        for seat, name in live:
            if name == "straight_flush":
                awards[seat] = self.share_of(meter, name)
                meter -= awards[seat]
        royals = [seat for seat, name in live if name == "royal_flush"]
        return awards | {seat: self.share_of(meter, "royal_flush", len(royals)) for seat in royals}

    def _pay_hand(self, hand: Hand, deal: Deal, from_meter: Pence) -> HandResult:
        stake, side = hand.stake, hand.side_stake
        if hand.folded:
            wagers = [WagerResult("ante", stake, -stake, 0, "Folded")]
            if side:
                wagers.append(WagerResult("progressive", side, -side, 0, "Forfeited by the fold"))
            return HandResult.of(hand, self.rate(hand.cards).name if hand.cards else None, wagers)
        player = self.rate(hand.cards)
        line = line_of(player)
        wagers = [self.ante(stake, line, showdown(player, self.rate(deal.house_cards), ACE_KING))]
        if side:
            wagers.append(self.progressive(side, line, from_meter))
        jackpot = wagers[-1].payout if side and line in self.paytable.shares else 0
        return HandResult.of(hand, player.name, wagers, jackpot, from_meter)
