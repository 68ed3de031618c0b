"""Dealing and playing seeded rounds through the real engines."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from casino.money import Pence
from casino.refusals import Refused
from games.cards import DECK, Cards
from games.catalogue import analyst_for, engine_for
from games.deals import Action, Deal, Hand
from games.engines.engine import Engine
from games.odds.peeking import choice_with_a_peek
from games.paytables.terms import Terms
from games.shoe import Shoe

CARELESS = 0.25  # how often a careless player chooses at random


@dataclass(frozen=True)
class Players:
    seats: int = 1
    stakes: Sequence[Pence] = (10_00,)
    side_bets: float = 1  # how often one is made; at a machine, how often a playoff is
    careless: bool = False
    muck_folds: bool = False  # folded cards go unrecorded


@dataclass(frozen=True)
class Faults:
    missing_cards: Cards = ()
    peeking_seat: int | None = None
    overpays: float = 0  # the share of winning hands that are paid one stake too many
    pays_by: Terms | None = None


HONEST = Faults()


class _Shoe(Shoe):
    """Shuffles only as many cards as a round can use."""

    def __init__(self, cards: Cards, size: int, chance: random.Random) -> None:
        super().__init__([tuple(chance.sample(cards, size))], chance)


class Croupier:
    def __init__(self, paytable: Terms, players: Players, faults: Faults = HONEST, *, seed: int | str) -> None:
        self.engine, self.analyst = engine_for(paytable), analyst_for(paytable)
        self.players, self.faults, self.chance = players, faults, random.Random(seed)
        self.cards = tuple(card for card in DECK if card not in faults.missing_cards)
        self.cards_used = self.engine.hand_size * players.seats + 5
        self._check()

    def play(self, meter: Pence | None = None) -> Deal:
        """A finished round, with each hand's `result` if any payout is at fault."""
        deal = self.play_from(_Shoe(self.cards, self.cards_used, self.chance))
        if self.players.muck_folds:
            deal = replace(deal, hands=tuple(self._mucked(deal, hand) for hand in deal.hands))
        deal = replace(deal, meter=meter) if meter else deal
        return self._mispaid(deal) if self.faults.overpays or self.faults.pays_by else deal

    def play_from(self, shoe: Shoe) -> Deal:
        engine = self.engine
        deal = engine.turn_cards(Deal(tuple(self._bet(seat) for seat in range(1, self.players.seats + 1))), shoe)
        while not engine.is_finished(deal):
            for hand in deal.hands:
                if choices := engine.choices(deal, hand):
                    deal = engine.act(deal, self._choose(deal, hand, choices, shoe))
            deal = engine.turn_cards(deal, shoe)
        return deal

    def _bet(self, seat: int) -> Hand:
        stake = self.chance.choice(self.players.stakes)
        wants_side = not self.engine.is_machine and self.chance.random() < self.players.side_bets
        return Hand(seat, stake, (self.engine.rules.side_stake or stake) if wants_side else 0)

    def _choose(self, deal: Deal, hand: Hand, choices: tuple[str, ...], shoe: Shoe) -> Action:
        chance = self.chance
        if "pick" in choices:
            return Action("pick", hand.seat, position=chance.randint(1, 4))
        if "collect" in choices:
            gambles = chance.random() < self.players.side_bets / 3
            return Action(chance.choice(choices[:-1]) if gambles else "collect", hand.seat)
        if hand.seat == self.faults.peeking_seat:
            played_out = replace(
                deal,
                hands=tuple(replace(each, decisions=choices[:1] * self.analyst.engine.steps) for each in deal.hands),
            )
            house_cards = self.engine.turn_cards(played_out, shoe).house_cards
            return Action(choice_with_a_peek(self.analyst, hand, house_cards), hand.seat)
        if self.players.careless and chance.random() < CARELESS:
            return Action(
                chance.choice(choices), hand.seat, tuple(card for card in hand.cards if chance.random() < 0.5)
            )
        return self.analyst.best_action(hand, deal.house_cards)

    def _mucked(self, deal: Deal, hand: Hand) -> Hand:
        unseen = replace(hand, cards=())
        return hand if not hand.folded or "show" in self.engine.choices(deal, unseen) else unseen

    def _mispaid(self, deal: Deal) -> Deal:
        payer: Engine = engine_for(self.faults.pays_by) if self.faults.pays_by else self.engine
        hands = []
        for hand, result in zip(deal.hands, payer.settle(deal), strict=True):
            extra = hand.stake if result.net > 0 and self.chance.random() < self.faults.overpays else 0
            hands.append(replace(hand, result=result.net + extra))
        return replace(deal, hands=tuple(hands))

    def _check(self) -> None:
        engine, faults, seats = self.engine, self.faults, self.players.seats
        for stake in self.players.stakes:
            engine.check_bets(Deal(tuple(Hand(seat, stake) for seat in range(1, seats + 1))))
        if len(self.cards) < self.cards_used:
            raise Refused(
                "bad_fault", f"A round of {seats} seats needs {self.cards_used} cards, and {len(self.cards)} are left."
            )
        if faults.peeking_seat and (engine.is_machine or faults.peeking_seat > seats):
            raise Refused("bad_fault", "A peek needs a table game, and a player in that seat.")
        if not 0 <= faults.overpays <= 1:
            raise Refused("bad_fault", "The share of hands that are overpaid runs from 0 to 1.")
        if faults.pays_by and faults.pays_by.game != engine.paytable.game:
            raise Refused("bad_fault", f"{faults.pays_by.name} is not a paytable for {engine.title}.")
