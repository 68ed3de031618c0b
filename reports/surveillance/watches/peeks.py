"""Choices that fit cards which the player should not know."""

from collections.abc import Sequence

import numpy as np

from casino.money import Pence
from casino.wording import count
from games.cards import RANK_OF, RANKS, Cards
from games.odds.enumeration import Array
from games.odds.peeking import WHOLE_HAND, Fit
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Path, Policy, Scene, Telling, Watch

# A place holds one peek for each game, so that a player's evidence adds up from one game to another.
_PLACES = (
    {
        "three_card_poker": "the dealer's first card",
        "stud": "the dealer's fifth card",
        "let_it_ride": "the house's first card",
    },
    {"three_card_poker": "the dealer's second card", "let_it_ride": "the house's last card"},
    {"three_card_poker": "the dealer's third card"},
    {"stud": "the dealer's fourth card"},
    {"three_card_poker": WHOLE_HAND},
)
_PLACE_OF = {peek: number for number, place in enumerate(_PLACES) for peek in place.values()}
_RATES = np.array([0.97, 0.5])  # how often the suspect is supposed to get their peek
_GUESS = np.tile((1 - _RATES) / 2 / _RATES, len(_PLACES))  # and otherwise they toss a coin
# What seeing one card adds to each stake, by the shipped paytables. benchmarks/detection.py measures it.
WORTH = {"three_card_poker": 0.07, "stud": 0.04, "let_it_ride": 0.28}
SORTED = 0.85  # of the house's hands in order of rank: the log has sorted them, and lost their places


class Peeks(Watch):
    """Facts: each place's fit, then its fit by chance, whether the house's cards were in order, and stakes by game."""

    name, kind, share, roles = "peeks", "advantage_play", 0.5, {Role.PLAYER: 1}
    weights = (0.8 / len(_PLACES), 0.2 / len(_PLACES)) * len(_PLACES)

    @staticmethod
    def facts_of(fits: Sequence[Fit], house_in_order: bool, game: str, stake: Pence) -> list[float]:
        facts = [0.0] * (2 * len(_PLACES)) + [house_in_order, *[stake * (game == each) for each in WORTH]]
        for peek, fit, by_chance in fits:
            place = _PLACE_OF[peek]
            facts[place], facts[len(_PLACES) + place] = fit, by_chance
        return facts

    def ratios(self, facts: Array) -> Array:
        fit, by_chance = np.split(facts[:, : 2 * len(_PLACES)].repeat(len(_RATES), axis=1), 2, axis=1)
        ratios: Array = (fit + _GUESS) / (by_chance + _GUESS)
        return ratios

    def sums(self, facts: Array) -> Array:
        return facts[:, 2 * len(_PLACES) :]

    def path(self, subject: Subject, record: Record, policy: Policy) -> Path | None:
        trials = record.trials.get(self.name)
        if trials is None or trials.sums[0] < SORTED * trials.number:
            return super().path(subject, record, policy)
        unknown = [0.0] * (len(self.weights) - len(_RATES))
        return Path(unknown + trials.logs[-len(_RATES) :], unknown + trials.peaks[-len(_RATES) :])

    def tell(self, scene: Scene) -> Telling:
        staked = dict(zip(WORTH, scene.trials.sums[1:], strict=True))
        place, rate = divmod(scene.likeliest, len(_RATES))
        peek = _PLACES[place].get(max(staked, key=staked.__getitem__)) or next(iter(_PLACES[place].values()))
        worth = float(_RATES[rate]) * sum(WORTH[game] * stakes for game, stakes in staked.items())
        return Telling(
            f"{scene.who} chose as if seeing {peek}, over {count(scene.trials.number, 'hand')} {scene.where}. That is "
            f"worth {'at least' if peek == WHOLE_HAND else 'about'} {scene.an_hour(worth)} more than blind play. "
            f"Choices should not fit hidden cards at all, and the chance of so close a fit is {scene.chance}.",
            worth,
        )


def is_in_order(hidden: Cards) -> bool:
    """Either way round, with the ace high or low, or with any pairs first."""
    ranks = [RANK_OF[card] for card in hidden]
    orders = (
        ranks,
        [(rank + 1) % len(RANKS) for rank in ranks],
        [rank + len(RANKS) * ranks.count(rank) for rank in ranks],
    )
    return len(ranks) > 2 and any(sorted(order) in (order, order[::-1]) for order in orders)
