"""Hands in a few words, with no database."""

import csv
from pathlib import Path

from casino.money import pounds
from games.cards import read_cards
from games.catalogue import engine_for
from games.deals import Bet, Deal, Hand
from games.notation import read_bet, read_decisions, read_playoff
from games.paytables.files import SHIPPED, paytable_from, read_paytable, shipped_paytables

DATA = Path(__file__).parents[1] / "data"
WORKED, REFUSED = DATA / "worked-hands.csv", DATA / "refused-rounds.csv"
MORE_WORKED = DATA / "more-worked-hands.csv"
RELEASES = sorted((DATA / "releases").iterdir())

THREE_CARD, THREE_CARD_ONLINE, LET_IT_RIDE, STUD, VIDEO_POKER = (
    shipped_paytables()[name]
    for name in (
        "three-card-poker",
        "three-card-poker-online",
        "bonus-let-it-ride",
        "progressive-stud",
        "jacks-or-better",
    )
)


ROULETTE, DOUBLE_ZERO, BACCARAT, BLACKJACK, HOLE_CARD, SIX_CARD, DOUBLE_BONUS, DEUCES = (
    shipped_paytables()[name]
    for name in (
        *("roulette", "double-zero-roulette", "punto-banco", "blackjack", "hole-card-blackjack"),
        *("six-card-bonus", "double-double-bonus", "deuces-wild"),
    )
)


def hand(cards="", decisions="", stake=10, side_stake=0, seat=1, playoff="", bets=None, **more):
    return Hand(
        seat,
        pounds(stake),
        pounds(side_stake),
        read_cards(cards),
        *read_decisions(decisions),
        read_playoff(playoff),
        bets=tuple(Bet(read_bet(name), pounds(amount)) for name, amount in (bets or {}).items()),
        **more,
    )


def chips(bets, seat=1, **more):
    """A hand that is all named bets."""
    return hand(stake=0, bets=bets, seat=seat, **more)


def deal(house, *hands, meter=None, **more):
    return Deal(hands, read_cards(house), meter and pounds(meter), **more)


def play(paytable, house="", outcome="", **one_hand):
    return engine_for(paytable).settle(deal(house, hand(**one_hand), outcome=outcome))[0]


def nets(result):
    return {wager.bet: wager.net for wager in result.wagers}


def source(paytable, *changes):
    text = (SHIPPED / f"{paytable.name}.toml").read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def varied(paytable, *changes):
    return read_paytable(source(paytable, *changes).encode())


def blackjack_with(decks, hits_soft_17, hole_card, double_on, double_after_split, split_to, surrender, pays):
    switches = {"hits_soft_17": hits_soft_17, "hole_card": hole_card, "double_after_split": double_after_split}
    rules = {name: bool(value) for name, value in (switches | {"surrender": surrender}).items()}
    rules |= {"decks": decks, "double_on": double_on, "split_to": split_to}
    pays = {"bet": {"win": "1 to 1", "blackjack": pays}}
    return paytable_from({"name": "blackjack", "game": "blackjack", "rules": rules, "pays": pays})


def without(paytable, *sections):
    parts = source(paytable).split("\n[")
    return read_paytable("\n[".join(part for part in parts if part.partition("]")[0] not in sections).encode())


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


ROYAL_RIDE = deal("KS AS", hand("10S JS QS", "ride ride", stake=25, side_stake=1))
STUD_ROYAL = hand("10H JH QH KH AH", "raise", stake=5, side_stake=1)
STUD_DEALER = "2S 2D 9C 7H 4S"
PAIR_OF_SEVENS = deal("JS 9D 4C", hand("7H 7D 3S", "play", side_stake=10, seat=2))

LOSES_100 = deal("JS 9D 4C", hand("", "fold", stake=100))
