"""Seeded rounds of every game, with what a release paid for each."""

import gzip
import json

import msgspec

from games.cards import DECK, RANK_OF, TEN
from games.catalogue import engine_for
from games.paytables.files import write_paytable
from reports.simulation.croupier import Croupier, Faults, Players
from tests.support.play import (
    BACCARAT,
    BLACKJACK,
    DEUCES,
    DOUBLE_BONUS,
    DOUBLE_ZERO,
    HOLE_CARD,
    LET_IT_RIDE,
    ROULETTE,
    SIX_CARD,
    STUD,
    THREE_CARD,
    THREE_CARD_ONLINE,
    VIDEO_POKER,
    varied,
)

NO_LOW_ACE = ("ace_low = true", "ace_low = false")
PAYTABLES = [
    *(THREE_CARD, THREE_CARD_ONLINE, LET_IT_RIDE, STUD, VIDEO_POKER),
    varied(THREE_CARD, ('straight = "1 to 1"', 'straight = "3 to 2"')),
    varied(LET_IT_RIDE, NO_LOW_ACE, ("max_payout = 50000", "max_payout = 2500")),
    varied(STUD, NO_LOW_ACE, ('low_pair = "1 to 1"', 'low_pair = "0 to 1"')),
    varied(VIDEO_POKER, NO_LOW_ACE, ("playoff_rounds = 5", "playoff_rounds = 2")),
    *(SIX_CARD, DOUBLE_BONUS, DEUCES, ROULETTE, DOUBLE_ZERO, BACCARAT, BLACKJACK, HOLE_CARD),
]
# A whole deck would hardly ever give the hands that pay most.
DECKS = {
    DECK: 250,
    tuple(card for card in DECK if RANK_OF[card] >= TEN): 100,
    tuple(card for card in DECK if card[-1] == "H" or card == "AS" or card == "KS"): 150,
}


def deals_of(terms):
    engine = engine_for(terms)
    stakes = (1_00, 3_00, 5_00) if engine.is_machine else (1_00, 7_33, 25_00, 500_00)
    if engine.pack != DECK:  # a wheel or a shoe
        croupier = Croupier(terms, Players(3, stakes, side_bets=0.8, careless=True), Faults(), seed=terms.name)
        yield from (croupier.play() for _ in range(500))
        return
    for deck, rounds in DECKS.items():
        seats = min(engine.seats, (len(deck) - 5) // engine.hand_size)
        players = Players(seats, stakes, side_bets=0.8, careless=True, muck_folds=deck is DECK)
        croupier = Croupier(terms, players, Faults(tuple(set(DECK) - set(deck))), seed=f"{terms.name} {len(deck)}")
        for number in range(rounds):
            yield croupier.play(50_000_00 + 1_234_57 * number if terms.jackpot else None)


def write_settlements(path):
    games = [
        {"paytable": write_paytable(terms), "rounds": [(d, engine_for(terms).settle(d)) for d in deals_of(terms)]}
        for terms in PAYTABLES
    ]
    path.write_bytes(gzip.compress(msgspec.json.encode(games), mtime=0))


def read_settlements(path):
    return json.loads(gzip.decompress(path.read_bytes()))
