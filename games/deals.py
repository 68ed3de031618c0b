"""What goes into an engine, and what comes out."""

from msgspec import Struct

from casino.money import Pence
from games.cards import Card, Cards

HOUSE = 0  # in place of a seat's number


class _Fact(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """These are written into the journal for ever. A new field needs a default, which is then left out."""


class PlayoffRound(_Fact, frozen=True):
    gamble: str  # "double" or "half"
    shown: Card | None = None
    picked: Card | None = None
    position: int | None = None  # which of the four, when the machine dealt it here


class Bet(_Fact, frozen=True):
    name: str  # what it is on: "banker", "split 17 20"
    stake: Pence


class Hand(_Fact, frozen=True):
    """One seat's bets, with its cards and choices so far. `Engine.bets_of` gives all its bets alike."""

    seat: int
    stake: Pence = 0  # on the main wager, in a game that has just one
    side_stake: Pence = 0  # on Pair Plus, the Let It Ride bonus or the progressive
    cards: Cards = ()  # in the order in which they came, through any splits
    decisions: tuple[str, ...] = ()
    held: Cards = ()
    playoff: tuple[PlayoffRound, ...] = ()
    player: str = ""
    result: Pence | None = None  # the net that was really paid, if known
    bets: tuple[Bet, ...] = ()  # every other bet

    @property
    def folded(self) -> bool:
        return "fold" in self.decisions

    @property
    def as_laid(self) -> "Hand":
        """As it stood at "no more bets"."""
        return Hand(self.seat, self.stake, self.side_stake, player=self.player, bets=self.bets)


class Deal(_Fact, frozen=True):
    """A round so far. It holds turned cards only, so showing it can give nothing away."""

    hands: tuple[Hand, ...]
    house_cards: Cards = ()
    meter: Pence | None = None  # at settlement: bets in, prizes not yet out
    outcome: str = ""  # where no cards decide: roulette's pocket
    shoe: str = ""  # the table's own reference for a shoe that lasts many rounds
    edition: int = 1  # of the engine's reading of the rules, when the round began

    def hand_at(self, seat: int) -> Hand | None:
        return next((hand for hand in self.hands if hand.seat == seat), None)

    @property
    def as_laid(self) -> "Deal":
        return Deal(tuple(hand.as_laid for hand in self.hands), shoe=self.shoe, edition=self.edition)

    @property
    def has_begun(self) -> bool:
        """Whether it holds more than bets."""
        return bool(self.house_cards or self.outcome or any(hand.cards or hand.decisions for hand in self.hands))


class Action(Struct, frozen=True):
    name: str
    seat: int | None = None
    cards: Cards = ()
    position: int | None = None
    outcome: str = ""


class Offer(Struct, frozen=True):
    hand: str  # the class of hand that won it
    amount: Pence
    banked: Pence


class WagerResult(Struct, frozen=True):
    wager: str
    stake: Pence
    net: Pence
    payout: Pence
    reason: str
    clipped: Pence = 0
    bet_on: str = ""  # the bet, where a seat can have several of one wager

    @property
    def bet(self) -> str:
        return self.bet_on or self.wager

    @property
    def unclipped(self) -> Pence:
        return self.payout + self.clipped


class HandResult(Struct, frozen=True):
    seat: int
    hand: str | None  # the class of the final hand, unless it was mucked unseen
    wagers: tuple[WagerResult, ...]
    net: Pence
    payout: Pence
    clipped: Pence
    jackpot: Pence = 0  # the prize, where it is a share of the meter
    from_meter: Pence = 0  # the part of that prize which the pool paid

    @classmethod
    def of(
        cls, hand: Hand, name: str | None, wagers: list[WagerResult], jackpot: Pence = 0, from_meter: Pence = 0
    ) -> "HandResult":
        net = payout = clipped = 0
        for wager in wagers:
            net += wager.net
            payout += wager.payout
            clipped += wager.clipped
        return cls(hand.seat, name, tuple(wagers), net, payout, clipped, jackpot, from_meter)

    def is_over(self, cap: Pence) -> bool:
        return self.payout + self.clipped > cap
