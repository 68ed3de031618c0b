"""Punto banco."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from casino.money import Pence
from casino.refusals import Refused
from games.baccarat.roads import roads
from games.baccarat.tableau import coup_of, player_draws, total
from games.cards import Cards
from games.deals import Deal, Hand, WagerResult
from games.engines.engine import OFF_THE_TOP
from games.engines.one_result import OneResult
from games.paytables.terms import Section, paying_line
from games.pictures import Board, Spread
from games.shoe import Shoe
from games.wagers import Wager

ENDS = ("player", "banker", "banker_on_six", "tie")


class Fall(NamedTuple):
    end: str  # one of ENDS
    player_pair: bool
    banker_pair: bool


def end_of(player: int, banker: int) -> str:
    if player == banker:
        return "tie"
    return "player" if player > banker else "banker_on_six" if banker == 6 else "banker"


class Baccarat(OneResult[Fall]):
    title = "Baccarat"
    menu = (
        *(Wager(name, is_main=True) for name in ("player", "banker", "tie")),
        *(Wager(name, stands_alone=True) for name in ("player_pair", "banker_pair")),
    )
    house_rules = ("decks", "max_payout")
    sections = {
        "player": Section(("win",), every_line=True),
        "banker": Section(("win_on_six", "win"), every_line=True, is_ranked=False),
        "tie": Section(("tie",), side_bet=True),
        "player_pair": Section(("pair",), side_bet=True),
        "banker_pair": Section(("pair",), side_bet=True),
    }
    seats = 9
    house_size = 4
    house_labels = ("Player", "Banker")
    has_shoe = True
    source_of_chance = "shoe"
    edge_basis = OFF_THE_TOP

    @property
    def falls(self) -> Sequence[Fall]:
        return [Fall(*each) for each in product(ENDS, (False, True), (False, True))]

    def bet(self, name: str, stake: Pence, fall: Fall) -> WagerResult:
        winner = fall.end.removesuffix("_on_six")
        if name in ("player_pair", "banker_pair"):
            has_pair = getattr(fall, name)
            line, told = "pair" * has_pair, "A pair" if has_pair else "No pair"
        elif name == "tie":
            line, told = ("tie", "A tie") if winner == "tie" else ("", "No tie")
        elif winner == "tie":
            return WagerResult(name, stake, 0, 0, "A tie pushes")
        elif winner != name:
            line, told = "", f"The {winner} wins"
        else:
            line = paying_line("win" if fall.end == winner else "win_on_six", self.pays[name])
            told = f"A {winner}'s win{' on six' * (line == 'win_on_six')}"
        if not line:
            return WagerResult(name, stake, -stake, 0, told)
        pay = self.pays[name][line]
        return WagerResult(name, stake, pay.net(stake), pay.payout(stake), f"{told} pays {pay.words}")

    def fall_of(self, deal: Deal) -> Fall:
        player, banker, due, why = coup_of(deal.house_cards)
        if due:
            cause = f"{why}, so {'a card is' if due == 1 else f'{due} cards are'} missing."
            raise Refused("wrong_card_count", cause, field="house_cards")
        return Fall(end_of(total(player), total(banker)), _is_a_pair(player), _is_a_pair(banker))

    def name_of(self, deal: Deal) -> str:
        player, banker = map(total, coup_of(deal.house_cards)[:2])
        if player == banker:
            return f"tie at {player}"
        return f"player {player} over {banker}" if player > banker else f"banker {banker} over {player}"

    def already_won(self, deal: Deal, hand: Hand) -> Pence:
        """The first four cards settle the pairs, and any end may follow."""
        if len(deal.house_cards) < 4:
            return 0
        pairs = [*map(_is_a_pair, coup_of(deal.house_cards)[:2])]
        return min(sum(bet.unclipped for bet in self.pay_bets(hand.bets, Fall(end, *pairs))) for end in ENDS)

    def house_cards_due(self, deal: Deal) -> int:
        return coup_of(deal.house_cards).due

    def turn_cards(self, deal: Deal, shoe: Shoe) -> Deal:
        cards: Cards = ()
        while due := coup_of(cards).due:
            cards = shoe.deck(0)[: len(cards) + due]
        return replace(deal, house_cards=cards)

    def most_cards(self, seats: int) -> int:
        return 6

    def house_spreads(self, deal: Deal) -> list[Spread]:
        hands = zip(self.house_labels, coup_of(deal.house_cards)[:2], strict=True)
        return [Spread(label, cards, str(total(cards))) for label, cards in hands if cards]

    def spread_of(self, deal: Deal, seat: int, number: int) -> int:
        if number < self.house_size:
            return number % 2
        return int(number > self.house_size or not player_draws(total(deal.house_cards[:4:2])))

    def dealers_call(self, deal: Deal) -> str:
        return ". ".join(filter(None, [coup_of(deal.house_cards).why, super().dealers_call(deal)]))

    def boards(self, deals: Sequence[Deal]) -> list[Board]:
        return roads([self.fall_of(deal).end.removesuffix("_on_six") for deal in deals])

    def _show_house(self, deal: Deal, cards: Cards) -> Deal:
        cards = self._after_showing(deal.house_cards, cards, self.house_cards_due(deal), "The house", or_more=True)
        coup_of(cards)
        return replace(deal, house_cards=cards)


def _is_a_pair(hand: Cards) -> bool:
    return hand[0][:-1] == hand[1][:-1]
