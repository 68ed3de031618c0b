"""Video poker."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from casino.money import Pence, spoken
from casino.refusals import Refused
from casino.wording import count
from games.cards import JACK, Cards
from games.deals import Action, Deal, Hand, HandResult, Offer, PlayoffRound, WagerResult
from games.engines import draw_lines
from games.engines.engine import TWO_PAIR_UP, Engine, by_the_line, refusal, remembered
from games.engines.playoff import GAMBLES, POSITIONS, Playoff, play_off
from games.hands import Strength, rate
from games.paytables.terms import Pay, Section, Terms
from games.pictures import Spread
from games.shoe import Shoe
from games.wagers import Wager

# For scripts. The engine goes by `draw_lines.Ranking`, which also knows bonus quads and wild deuces.
LINES = ("high_card", "low_pair", "jacks_or_better", *TWO_PAIR_UP)


def line_of(strength: Strength) -> str:
    return strength.line(JACK, "jacks_or_better")


class VideoPoker(Engine):
    title = "Video poker"
    menu = (Wager("bet", "stake", is_main=True), Wager("playoff", taken_by="double", counts_in_hold=False))
    house_rules = ("ace_low", "coin", "max_coins", "playoff_rounds", "deuces_wild", "max_payout")
    sections = {
        "bet": Section(draw_lines.EVERY_LINE, usually_for=True),
        "max_coins": Section(draw_lines.EVERY_LINE, optional=True, usually_for=True),
    }
    decisions = ("hold", *GAMBLES, "pick", "collect")
    hand_size = 5
    seats = 1
    is_machine = True
    # A player who has seen the machine's card must pick: walking away is no way out of a bad one.
    walk_away = ("hold", "pick", "collect")

    def __init__(self, paytable: Terms) -> None:
        super().__init__(paytable)
        if not self.rules.playoff_rounds:
            del self.offered["playoff"]  # `wagers` still names both, as scripts unpack it

    @classmethod
    def contradictions(cls, paytable: Terms) -> Iterator[tuple[str, str]]:
        can_come = draw_lines.Ranking.of(paytable).lines
        for section, line in ((section, line) for section, pays in paytable.pays.items() for line in pays):
            if line in can_come:
                continue
            if paytable.rules.deuces_wild:
                yield f"pays.{section}.{line}", "there is no such line when deuces are wild."
            elif line == "jacks_or_better":
                yield f"pays.{section}.{line}", "tens_or_better stands in its place, so give only one of the two."
            else:
                yield f"pays.{section}.{line}", "it needs wild deuces, and deuces_wild is false."

    @cached_property
    def ranking(self) -> draw_lines.Ranking:
        return draw_lines.Ranking.of(self.paytable)

    def ranked_lines(self, section: str) -> Sequence[str]:
        return self.ranking.lines

    @property
    def max_bet(self) -> Pence:
        return self.rules.coin * self.rules.max_coins

    @remembered
    def bet(self, stake: Pence, line: str) -> WagerResult:
        pays = self._max_coin_pays if stake == self.max_bet else self.pays["bet"]
        return self.clip(by_the_line("bet", stake, line, pays))

    def final_cards(self, hand: Hand, house_cards: Cards) -> Cards:
        return hand.held + house_cards

    def fixed_stakes(self, wager: str) -> Sequence[Pence]:
        return range(self.rules.coin, self.max_bet + 1, self.rules.coin) if wager == "bet" else []

    def already_won(self, deal: Deal, hand: Hand) -> Pence:
        if playoff := self.playoff(deal, hand):
            return playoff.collected + self._final_bet(deal, hand).clipped
        bet = self.bet(hand.stake, self.ranking.line_of(hand.cards))
        return hand.stake + bet.net + bet.clipped

    def on_offer(self, deal: Deal, hand: Hand) -> Offer | None:
        playoff = self.playoff(deal, hand)
        return Offer(self._name_of(deal, hand), playoff.offer, playoff.banked) if playoff else None

    def risks(self, deal: Deal, hand: Hand, result: WagerResult) -> Sequence[Pence]:
        playoff = self.playoff(deal, hand) if result.wager == "playoff" else None
        return playoff.risks if playoff else (result.stake,)

    def house_spreads(self, deal: Deal) -> list[Spread]:
        return [Spread("Drawn", deal.house_cards)] if deal.house_cards else []

    def largest_payout(self, stake: Pence, side_stake: Pence) -> Pence:
        bets = [self.bet(stake, line) for line in self.ranking.lines]
        return max(((stake + bet.net) << self.rules.playoff_rounds) + bet.clipped for bet in bets)

    def playoff(self, deal: Deal, hand: Hand) -> Playoff | None:
        """What is on offer, once the draw is complete."""
        if not hand.decisions or self.house_cards_due(deal):
            return None
        prize = hand.stake + self._final_bet(deal, hand).net
        return play_off(hand, prize, self.rules.playoff_rounds)

    def choices(self, deal: Deal, hand: Hand) -> tuple[str, ...]:
        if not hand.decisions:
            return ("hold",)
        playoff = self.playoff(deal, hand)
        if playoff is None or playoff.ended_by or "collect" in hand.decisions:
            return ()
        return ("pick",) if len(hand.playoff) > len(playoff.risks) else (*playoff.gambles, "collect")

    def house_cards_due(self, deal: Deal) -> int:
        (hand,) = deal.hands
        return self.hand_size - len(hand.held) - len(deal.house_cards) if hand.decisions else 0

    def turn_cards(self, deal: Deal, shoe: Shoe) -> Deal:
        (hand,) = deal.hands
        dealt, rest = shoe.deck(0)[: self.hand_size], shoe.deck(0)[self.hand_size :]
        playoff = tuple(
            replace(turn, shown=shoe.deck(n)[0], picked=shoe.deck(n)[turn.position] if turn.position else None)
            for n, turn in enumerate(hand.playoff, start=1)
        )
        drawn = rest[: self.hand_size - len(hand.held)] if hand.decisions else ()
        return replace(deal, hands=(replace(hand, cards=dealt, playoff=playoff),), house_cards=drawn)

    @cached_property
    def _max_coin_pays(self) -> dict[str, Pay]:
        return {**self.pays["bet"], **self.pays["max_coins"]}

    def final(self, deal: Deal, hand: Hand) -> Strength:
        return rate(self.final_cards(hand, deal.house_cards), ace_low=self.rules.ace_low)

    def _final_bet(self, deal: Deal, hand: Hand) -> WagerResult:
        return self.bet(hand.stake, self.ranking.line_of(self.final_cards(hand, deal.house_cards)))

    def _name_of(self, deal: Deal, hand: Hand) -> str:
        if self.rules.deuces_wild:
            return self.ranking.line_of(self.final_cards(hand, deal.house_cards))
        return self.final(deal, hand).name

    def _move(self, hand: Hand, action: Action) -> Hand:
        if action.name in GAMBLES:
            return replace(hand, playoff=(*hand.playoff, PlayoffRound(action.name)))
        if action.name == "pick":
            if action.position not in POSITIONS:
                raise refusal(hand, "bad_playoff", "position", "A pick needs a position from 1 to 4.")
            return replace(hand, playoff=(*hand.playoff[:-1], replace(hand.playoff[-1], position=action.position)))
        if action.name == "hold":
            hand = replace(hand, held=action.cards)
            self._check_held(hand, "cards")
        return replace(hand, decisions=(*hand.decisions, action.name))

    def _pay(self, deal: Deal) -> list[HandResult]:
        (hand,) = deal.hands
        name, bet = self._name_of(deal, hand), self._final_bet(deal, hand)
        prize = hand.stake + bet.net
        # The payout is what the player collects at the very end.
        if not hand.playoff:
            return [HandResult.of(hand, name, [replace(bet, payout=prize)])]
        playoff = play_off(hand, prize, self.rules.playoff_rounds)
        gamble = WagerResult(
            "playoff", sum(playoff.risks), playoff.collected - prize, playoff.collected, ". ".join(playoff.story)
        )
        return [HandResult.of(hand, name, [replace(bet, payout=0), gamble])]

    def _check_stakes(self, hand: Hand) -> None:
        if hand.stake % self.rules.coin or hand.stake > self.max_bet:
            allowed = f"1 to {count(self.rules.max_coins, 'coin')} of {spoken(self.rules.coin)}"
            raise refusal(hand, "bad_stake", "stake", f"The bet is {allowed}, not {spoken(hand.stake)}.")

    def _check_finished(self, deal: Deal) -> None:
        (hand,) = deal.hands
        self._check_hand_size(hand)
        if hand.decisions not in (("hold",), ("hold", "collect")):
            raise refusal(hand, "bad_decision", "decisions", "The decision is “hold” and the cards kept, if any.")
        self._check_held(hand, "decisions")
        if self.house_cards_due(deal):
            held, drawn = len(hand.held), len(deal.house_cards)
            cause = f"Holding {count(held, 'card')} draws {self.hand_size - held}, not {drawn}."
            raise Refused("wrong_card_count", cause, field="house_cards")
        if not all(turn.shown and turn.picked for turn in hand.playoff):
            raise refusal(hand, "bad_playoff", "playoff", "A playoff round needs the machine's card and the pick.")

    def _check_held(self, hand: Hand, field: str) -> None:
        for card in hand.held:
            if card not in hand.cards:
                raise refusal(hand, "bad_hold", field, f"{card} is held, but was not dealt.")
            if hand.held.count(card) > 1:
                raise refusal(hand, "bad_hold", field, f"{card} is held twice.")
