"""Who draws a third card."""

from functools import lru_cache
from typing import NamedTuple

from casino.refusals import Refused
from games.cards import POINTS, Cards

# For each total of the banker's, the player's third cards against which the banker draws.
DRAWS_AGAINST = (
    *[range(10)] * 3,
    (0, 1, 2, 3, 4, 5, 6, 7, 9),
    range(2, 8),
    range(4, 8),
    (6, 7),
    *[()] * 3,
)


class Coup(NamedTuple):
    """The two hands, as far as they have been dealt."""

    player: Cards
    banker: Cards
    due: int  # how many cards come next
    why: str  # they do, or the coup is over


def total(cards: Cards) -> int:
    return sum([POINTS[card] for card in cards]) % 10


def player_draws(player: int) -> bool:
    return player <= 5


def banker_draws(banker: int, players_third: int | None) -> bool:
    if players_third is None:
        return banker <= 5
    return players_third in DRAWS_AGAINST[banker]


def is_natural(player: int, banker: int) -> bool:
    return max(player, banker) >= 8


@lru_cache(maxsize=16)  # a coup is looked at several times while its round is settled and checked
def coup_of(cards: Cards) -> Coup:
    """Share out the cards, in the order dealt. One that the rules do not call for is refused."""
    coup = _dealt(cards)
    if (used := len(coup.player + coup.banker)) < len(cards):
        raise Refused("wrong_card_count", f"{coup.why}, so {cards[used]} is a card too many.", field="house_cards")
    return coup


def _dealt(cards: Cards) -> Coup:
    player, banker, rest = cards[0:4:2], cards[1:4:2], cards[4:]
    if len(cards) < 4:
        return Coup(player, banker, 4 - len(cards), "Player and banker start with two cards each")
    players, bankers, third = total(player), total(banker), None
    if is_natural(players, bankers):
        return Coup(player, banker, 0, f"Both stand on a natural {max(players, bankers)}")
    if player_draws(players):
        if not rest:
            return Coup(player, banker, 1, f"The player draws on {players}")
        player, rest, third = (*player, rest[0]), rest[1:], total(rest[:1])
    after = f"when the player stands on {players}" if third is None else f"against a third card of {third}"
    if not banker_draws(bankers, third):
        return Coup(player, banker, 0, f"The banker stands on {bankers} {after}")
    if not rest:
        return Coup(player, banker, 1, f"The banker draws on {bankers} {after}")
    return Coup(player, (*banker, rest[0]), 0, "The banker's third card ends the coup")
