"""What a paytable says."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from casino.money import Pence, spoken

# Each finer line, and the one that it pays as when a paytable leaves it out.
REFINES = {
    "mini_royal": "straight_flush",
    "suited_three_of_a_kind": "three_of_a_kind",
    "four_aces": "four_of_a_kind",
    "four_2s_to_4s": "four_of_a_kind",
    "four_aces_with_kicker": "four_aces",
    "four_2s_to_4s_with_kicker": "four_2s_to_4s",
    "win_on_six": "win",
}


@dataclass(frozen=True)
class Pay:
    """`wins to per`, where the stake comes back, or `wins for per`, where the house keeps it."""

    wins: int
    per: int
    returns_stake: bool

    def payout(self, stake: Pence) -> Pence:
        return stake * self.wins // self.per

    def net(self, stake: Pence) -> Pence:
        return stake * self.wins // self.per - (0 if self.returns_stake else stake)

    @cached_property
    def words(self) -> str:
        return f"{self.wins} {'to' if self.returns_stake else 'for'} {self.per}"


@dataclass(frozen=True)
class Share:
    """A prize that is a part of the jackpot meter."""

    share: Fraction
    at_least: Pence
    at_most: Pence | None = None

    @property
    def words(self) -> str:
        most = "" if self.at_most is None else f" and at most {spoken(self.at_most)}"
        return f"{percent(self.share)} of the meter, at least {spoken(self.at_least)}{most}"


@dataclass(frozen=True)
class Jackpot:
    starts_at: Pence
    contribution: Fraction


@dataclass(frozen=True)
class Rules:
    """Every house rule of every game. An engine names the ones that are its own."""

    ace_low: bool = True
    side_stake: Pence = 0
    max_payout: Pence | None = None
    coin: Pence = 0
    max_coins: int = 0
    playoff_rounds: int = 0
    fold_forfeits_pair_plus: bool = False
    pair_plus_at_most_ante: bool = False
    deuces_wild: bool = False
    zeros: int = 1
    la_partage: bool = False
    decks: int = 1
    hole_card: bool = False
    hits_soft_17: bool = False
    double_on: str = "any"
    double_after_split: bool = False
    split_to: int = 1
    surrender: bool = False


@dataclass(frozen=True, eq=False)
class Terms:
    name: str
    game: str
    rules: Rules
    pays: Mapping[str, Mapping[str, Pay]]
    shares: Mapping[str, Share] = field(default_factory=dict)
    jackpot: Jackpot | None = None


@dataclass(frozen=True)
class Section:
    """The lines that one `[pays.…]` section may have, worst hand first."""

    lines: tuple[str, ...]
    optional: bool = False
    every_line: bool = False  # no hand may be left without a pay
    to_only: bool = False  # there is no stake of its own for the house to keep
    usually_for: bool = False  # so `3:1` might mean either
    shared_lines: tuple[str, ...] = ()  # those that may pay from the meter
    side_bet: bool = False  # a paytable without it does not offer the wager of its name
    lines_are_wagers: bool = False  # so one that is left out is not offered
    is_ranked: bool = True  # a later line ought to pay no less


def paying_line(line: str, pays: Container[str]) -> str:
    """The line itself, or if it is a finer one that is left out, the line that it refines."""
    while line not in pays and line in REFINES:
        line = REFINES[line]
    return line


def percent(share: Fraction) -> str:
    return f"{(Decimal(share.numerator * 100) / share.denominator).normalize():f}%"


def setting_in_words(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
