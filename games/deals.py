"""What goes into an engine, and what comes out."""

from msgspec import Struct

from casino.money import Pence
from games.cards import Card, Cards


class PlayoffRound(Struct, frozen=True, omit_defaults=True):
    gamble: str  # "double" or "half"
    shown: Card | None = None
    picked: Card | None = None
    position: int | None = None  # which of the four, when the machine dealt it here


class Hand(Struct, frozen=True, omit_defaults=True):
    """One seat's wagers, with its cards and choices so far."""

    seat: int
    stake: Pence = 0
    side_stake: Pence = 0
    cards: Cards = ()
    decisions: tuple[str, ...] = ()
    held: Cards = ()
    playoff: tuple[PlayoffRound, ...] = ()
    player: str = ""
    result: Pence | None = None  # the net that was really paid, if known

    @property
    def folded(self) -> bool:
        return "fold" in self.decisions


class Deal(Struct, frozen=True, omit_defaults=True):
    """A round so far. It holds turned cards only, so showing it can give nothing away."""

    hands: tuple[Hand, ...]
    house_cards: Cards = ()
    meter: Pence | None = None  # at settlement: bets in, prizes not yet out


class Action(Struct, frozen=True):
    name: str
    seat: int | None = None
    cards: Cards = ()
    position: int | None = None


class WagerResult(Struct, frozen=True):
    wager: str
    stake: Pence
    net: Pence
    payout: Pence
    reason: str
    clipped: Pence = 0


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
