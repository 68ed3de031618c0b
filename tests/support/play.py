"""Hands in a few words, with no database."""

import csv
from pathlib import Path

from casino.money import pounds
from games.cards import read_cards
from games.catalogue import engine_for
from games.deals import Deal, Hand
from games.notation import read_decisions, read_playoff
from games.paytables.files import SHIPPED, read_paytable, shipped_paytables

DATA = Path(__file__).parents[1] / "data"
WORKED, REFUSED = DATA / "worked-hands.csv", DATA / "refused-rounds.csv"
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


def hand(cards="", decisions="", stake=10, side_stake=0, seat=1, playoff="", **more):
    return Hand(
        seat,
        pounds(stake),
        pounds(side_stake),
        read_cards(cards),
        *read_decisions(decisions),
        read_playoff(playoff),
        **more,
    )


def deal(house, *hands, meter=None):
    return Deal(hands, read_cards(house), meter and pounds(meter))


def play(paytable, house="", **one_hand):
    return engine_for(paytable).settle(deal(house, hand(**one_hand)))[0]


def source(paytable, *changes):
    text = (SHIPPED / f"{paytable.name}.toml").read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def varied(paytable, *changes):
    return read_paytable(source(paytable, *changes).encode())


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


ROYAL_RIDE = deal("KS AS", hand("10S JS QS", "ride ride", stake=25, side_stake=1))
STUD_ROYAL = hand("10H JH QH KH AH", "raise", stake=5, side_stake=1)
STUD_DEALER = "2S 2D 9C 7H 4S"
PAIR_OF_SEVENS = deal("JS 9D 4C", hand("7H 7D 3S", "play", side_stake=10, seat=2))
