"""Dealing and playing seeded rounds through the real engines."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from casino.money import Pence
from casino.refusals import Refused
from games.blackjack.counting import hi_lo, true_count
from games.blackjack.engine import Blackjack
from games.cards import Cards
from games.catalogue import analyst_for, engine_for
from games.deals import Action, Deal, Hand
from games.engines.engine import Engine
from games.engines.table_game import TableGame
from games.odds.peeking import action_with_a_peek, knows_a_peek
from games.paytables.terms import Terms
from games.roulette.wheel import clockwise
from games.shoe import Shoe, shuffle
from reports.simulation.staking import by_a_system, counters_units

CUT_CARD = 0.25  # the part of a shoe that is never dealt
BEST_OF = 7
TILTED = slice(6, 11)  # of the pockets, clockwise from zero


@dataclass(frozen=True)
class Players:
    seats: int = 1
    stakes: Sequence[Pence] = (10_00,)
    side_bets: float = 1  # how often one is made; at a machine, how often a playoff is
    careless: bool = False
    muck_folds: bool = False  # folded cards go unrecorded
    staking: str = "whim"  # one of `STAKING`


@dataclass(frozen=True)
class Faults:
    missing_cards: Cards = ()  # from every deck of a shoe
    peeking_seat: int | None = None
    overpays: float = 0  # the share of winning hands that are paid one stake too many
    pays_by: Terms | None = None
    favoured_seat: int | None = None  # it is given the best of seven hands
    lucky_seat: int | None = None  # each round is the best for it of three
    counting_seat: int | None = None
    counts_sloppily: bool = False
    tilt: float = 1  # how many times their share the `TILTED` pockets get

    @property
    def seats(self) -> list[int]:
        named = self.peeking_seat, self.favoured_seat, self.lucky_seat, self.counting_seat
        return [seat for seat in named if seat is not None]


HONEST = Faults()


class Croupier:
    def __init__(self, paytable: Terms, players: Players, faults: Faults = HONEST, *, seed: int | str) -> None:
        self.engine, self.analyst = engine_for(paytable), analyst_for(paytable)
        self.players, self.faults, self.seed, self.chance = players, faults, seed, random.Random(seed)
        self.habits = self.analyst.habits_class(self.analyst, self.chance, players.side_bets, players.careless)
        self.cards = tuple(card for card in self.engine.pack if card not in faults.missing_cards)
        self.cards_used = self.engine.most_cards(players.seats)
        self._shoes, self._left = 0, Cards()
        self._last: dict[int, tuple[Pence, Pence]] = {}  # each seat's stake and net
        self._check()

    @property
    def shoes(self) -> int:
        """How many have been begun."""
        return self._shoes

    def play(self, meter: Pence | None = None) -> Deal:
        """A finished round, dealt by hand, with each hand's `result` if any payout is at fault."""
        if self.engine.has_shoe and len(self._left) < max(CUT_CARD * len(self.cards), self.cards_used):
            self._shoes, self._left = self._shoes + 1, shuffle(self.chance, self.cards)
        deal = self._play_luckily(meter) if self.faults.lucky_seat else self.play_from(self._next_cards())
        if self.engine.has_shoe:
            self._left = self._left[len(deal.house_cards) + sum(len(hand.cards) for hand in deal.hands) :]
            deal = replace(deal, shoe=f"S{self.seed}-{self._shoes}")
        if self.players.staking != "whim":
            results = self.engine.settle(replace(deal, meter=meter))
            self._last = {result.seat: (result.wagers[0].stake, result.net) for result in results}
        if self.players.muck_folds:
            deal = replace(deal, hands=tuple(self._mucked(deal, hand) for hand in deal.hands))
        deal = replace(deal, meter=meter) if meter else deal
        return self._mispaid(deal) if self.faults.overpays or self.faults.pays_by else deal

    def play_from(self, shoe: Shoe) -> Deal:
        engine = self.engine
        hands = (self.habits.hand(seat, self._stake_at(seat)) for seat in range(1, self.players.seats + 1))
        deal = engine.turn_cards(engine.placed(Deal(tuple(hands))), shoe)
        while not engine.is_finished(deal):
            for hand in deal.hands:
                if choices := engine.choices(deal, hand):
                    deal = engine.act(deal, self._choose(deal, hand, choices, shoe))
            deal = engine.turn_cards(deal, shoe)
        return deal

    def _stake_at(self, seat: int) -> Pence:
        players, faults = self.players, self.faults
        if seat == faults.counting_seat:
            count = true_count(-hi_lo(self._left), len(self._left))
            return min(players.stakes) * counters_units(count, self.chance, sloppily=faults.counts_sloppily)
        if players.staking == "whim":
            return self.chance.choice(players.stakes)
        return by_a_system(players.staking, min(players.stakes), *self._last.get(seat, (0, 0)))

    def _next_cards(self) -> Shoe:
        if self.engine.has_shoe:
            return Shoe([self._left])
        if self.faults.tilt != 1:
            return Shoe([(self._tilted_pocket(),)])
        if seat := self.faults.favoured_seat:
            return Shoe([self._stacked_for(seat)])
        # Only as many cards are shuffled as a round can use.
        return Shoe([tuple(self.chance.sample(self.cards, self.cards_used))], self.chance)

    def _tilted_pocket(self) -> str:
        pockets = clockwise(self.engine.rules.zeros)
        low = pockets[TILTED]
        is_low = self.chance.random() < self.faults.tilt * len(low) / len(pockets)
        return self.chance.choice(low if is_low else [pocket for pocket in pockets if pocket not in low])

    def _stacked_for(self, seat: int) -> Cards:
        engine, deck = self.engine, shuffle(self.chance, self.cards)
        size, seats = engine.hand_size, self.players.seats
        hands, rest = [deck[n * size : (n + 1) * size] for n in range(BEST_OF)], deck[BEST_OF * size :]
        house = rest[1:3]  # as Let It Ride turns them
        best = max(hands, key=lambda cards: self.analyst.lookout.standing(Hand(seat, cards=cards), house) or ())
        place = hands.index(best)
        hands[place], hands[seat - 1] = hands[seat - 1], best
        return (*(card for hand in hands[:seats] for card in hand), *rest)

    def _play_luckily(self, meter: Pence | None) -> Deal:
        tries = []
        for _ in range(3):
            self._left = shuffle(self.chance, self._left)
            deal = self.play_from(self._next_cards())
            net = self.engine.settle(replace(deal, meter=meter))[(self.faults.lucky_seat or 1) - 1].net
            tries.append((net, deal, self._left))
        _, deal, self._left = max(tries, key=lambda each: each[0])
        return deal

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
        if not all(1 <= seat <= seats for seat in faults.seats):
            raise Refused("bad_fault", f"A fault needs a player in its seat, and the seats run from 1 to {seats}.")
        if faults.favoured_seat and not isinstance(engine, TableGame):
            raise Refused("bad_fault", "The best of seven hands needs a table game of poker. Try the fault lucky.")
        if faults.counting_seat and not isinstance(engine, Blackjack):
            raise Refused("bad_fault", "A counter needs blackjack.")
        if faults.tilt != 1 and not (engine.has_wheel and 0 <= faults.tilt <= 7):
            raise Refused("bad_fault", "A tilt needs roulette, and runs from 0 to 7.")
        if self.players.staking != "whim" and engine.fixed_stakes(engine.wagers[0]):
            raise Refused("bad_stake", f"{engine.title} has fixed stakes, so it cannot be played by a system.")
        if not 0 <= faults.overpays <= 1:
            raise Refused("bad_fault", "The share of hands that are overpaid runs from 0 to 1.")
        if faults.pays_by and faults.pays_by.game != engine.paytable.game:
            raise Refused("bad_fault", f"{faults.pays_by.name} is not a paytable for {engine.title}.")
