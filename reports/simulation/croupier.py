"""Dealing and playing seeded rounds through the real engines."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from casino.money import Pence
from casino.refusals import Refused
from games.cards import Cards
from games.catalogue import analyst_for, engine_for
from games.deals import Action, Deal, Hand
from games.engines.engine import Engine
from games.odds.peeking import action_with_a_peek, knows_a_peek
from games.paytables.terms import Terms
from games.shoe import Shoe, shuffle

CUT_CARD = 0.25  # the part of a shoe that is never dealt


@dataclass(frozen=True)
class Players:
    seats: int = 1
    stakes: Sequence[Pence] = (10_00,)
    side_bets: float = 1  # how often one is made; at a machine, how often a playoff is
    careless: bool = False
    muck_folds: bool = False  # folded cards go unrecorded


@dataclass(frozen=True)
class Faults:
    missing_cards: Cards = ()  # from every deck of a shoe
    peeking_seat: int | None = None
    overpays: float = 0  # the share of winning hands that are paid one stake too many
    pays_by: Terms | None = None


HONEST = Faults()


class Croupier:
    def __init__(self, paytable: Terms, players: Players, faults: Faults = HONEST, *, seed: int | str) -> None:
        self.engine, self.analyst = engine_for(paytable), analyst_for(paytable)
        self.players, self.faults, self.seed, self.chance = players, faults, seed, random.Random(seed)
        self.habits = self.analyst.habits_class(self.analyst, self.chance, players.side_bets, players.careless)
        self.cards = tuple(card for card in self.engine.pack if card not in faults.missing_cards)
        self.cards_used = self.engine.most_cards(players.seats)
        self._shoes, self._left = 0, Cards()
        self._check()

    def play(self, meter: Pence | None = None) -> Deal:
        """A finished round, dealt by hand, with each hand's `result` if any payout is at fault."""
        if self.engine.has_shoe:
            deal = self._play_from_the_shoe()
        else:  # only as many cards are shuffled as a round can use
            deal = self.play_from(Shoe([tuple(self.chance.sample(self.cards, self.cards_used))], self.chance))
        if self.players.muck_folds:
            deal = replace(deal, hands=tuple(self._mucked(deal, hand) for hand in deal.hands))
        deal = replace(deal, meter=meter) if meter else deal
        return self._mispaid(deal) if self.faults.overpays or self.faults.pays_by else deal

    def play_from(self, shoe: Shoe) -> Deal:
        engine, stakes = self.engine, self.players.stakes
        hands = (self.habits.hand(seat, self.chance.choice(stakes)) for seat in range(1, self.players.seats + 1))
        deal = engine.turn_cards(engine.placed(Deal(tuple(hands))), shoe)
        while not engine.is_finished(deal):
            for hand in deal.hands:
                if choices := engine.choices(deal, hand):
                    deal = engine.act(deal, self._choose(deal, hand, choices, shoe))
            deal = engine.turn_cards(deal, shoe)
        return deal

    def _play_from_the_shoe(self) -> Deal:
        if len(self._left) < max(CUT_CARD * len(self.cards), self.cards_used):
            self._shoes, self._left = self._shoes + 1, shuffle(self.chance, self.cards)
        deal = self.play_from(Shoe([self._left]))
        self._left = self._left[len(deal.house_cards) + sum(len(hand.cards) for hand in deal.hands) :]
        return replace(deal, shoe=f"S{self.seed}-{self._shoes}")

    def _choose(self, deal: Deal, hand: Hand, choices: tuple[str, ...], shoe: Shoe) -> Action:
        if hand.seat == self.faults.peeking_seat:
            return action_with_a_peek(self.analyst, deal, hand, shoe)
        return self.habits.choose(deal, hand, choices)

    def _mucked(self, deal: Deal, hand: Hand) -> Hand:
        unseen = replace(hand, cards=())
        return hand if not hand.folded or "show" in self.engine.choices(deal, unseen) else unseen

    def _mispaid(self, deal: Deal) -> Deal:
        payer: Engine = engine_for(self.faults.pays_by) if self.faults.pays_by else self.engine
        hands = []
        for hand, result in zip(deal.hands, payer.settle(deal), strict=True):
            is_overpaid = result.net > 0 and self.chance.random() < self.faults.overpays
            hands.append(replace(hand, result=result.net + result.wagers[0].stake * is_overpaid))
        return replace(deal, hands=tuple(hands))

    def _check(self) -> None:
        engine, faults, seats = self.engine, self.faults, self.players.seats
        for stake in self.players.stakes:
            engine.check_bets(Deal(tuple(engine.plain_hand(seat, stake) for seat in range(1, seats + 1))))
        if faults.missing_cards and self.cards == engine.pack:
            raise Refused("bad_fault", f"{engine.title} has no cards to go missing.")
        if len(self.cards) < self.cards_used:
            raise Refused(
                "bad_fault", f"A round of {seats} seats needs {self.cards_used} cards, and {len(self.cards)} are left."
            )
        if faults.peeking_seat and (not knows_a_peek(self.analyst) or faults.peeking_seat > seats):
            raise Refused("bad_fault", "A peek needs a table game of poker, and a player in that seat.")
        if not 0 <= faults.overpays <= 1:
            raise Refused("bad_fault", "The share of hands that are overpaid runs from 0 to 1.")
        if faults.pays_by and faults.pays_by.game != engine.paytable.game:
            raise Refused("bad_fault", f"{faults.pays_by.name} is not a paytable for {engine.title}.")
