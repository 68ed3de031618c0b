"""Choices that fit cards which the player should not know."""

from collections.abc import Sequence

import numpy as np

from casino.wording import count
from games.cards import RANK_OF, Cards
from games.odds.enumeration import Array
from games.odds.peeking import WHOLE_HAND, Fit
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Path, Policy, Scene, Telling, Watch

# A place holds one peek for each game, so that a player's evidence adds up from one game to another.
_PLACES = (
    ("the dealer's first card", "the dealer's fifth card", "the house's first card"),
    ("the dealer's second card", "the house's last card"),
    ("the dealer's third card",),
    ("the dealer's fourth card",),
    (WHOLE_HAND,),
)
_PLACE_OF = {peek: number for number, place in enumerate(_PLACES) for peek in place}
_RATES = np.array([0.97, 0.5])  # how often the suspect is supposed to get their peek
_GUESS = np.tile((1 - _RATES) / 2 / _RATES, len(_PLACES))  # and otherwise they toss a coin
SORTED = 0.85  # of the house's hands in order of rank: the log has sorted them, and lost their places


class Peeks(Watch):
    """Facts: each place's fit, then its fit by chance, then whether the house's cards were in order, then the game."""

    name, kind, share, roles = "peeks", "advantage_play", 0.5, {Role.PLAYER: 1}
    weights = (0.8 / len(_PLACES), 0.2 / len(_PLACES)) * len(_PLACES)

    @staticmethod
    def facts_of(fits: Sequence[Fit], house_in_order: bool) -> list[float]:
        facts = [0.0] * (2 * len(_PLACES)) + [house_in_order, len(fits) == len(_PLACES), len(fits) == 2]
        for peek, fit, by_chance in fits:
            facts[place := _PLACE_OF[peek]], facts[len(_PLACES) + place] = fit, by_chance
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
        hands, (_, of_stud, of_let_it_ride) = scene.trials.number, scene.trials.sums
        place, luck = _PLACES[scene.likeliest // len(_RATES)], scene.record.luck
        peek = place[-1] if 2 * of_let_it_ride > hands else place[0]
        peek = place[1] if 2 * of_stud > hands and place is _PLACES[0] else peek
        made = f" It has made them about {scene.an_hour(luck)}." if luck > 0 else ""
        return Telling(
            f"{scene.who} chose as if seeing {peek}, over {count(hands, 'hand')} {scene.where}.{made} Choices should "
            f"not fit hidden cards at all, and the chance of so close a fit is {scene.chance}.",
            max(0, luck),
        )


def is_in_order(hidden: Cards) -> bool:
    ranks = [RANK_OF[card] for card in hidden]
    return len(ranks) > 2 and sorted(ranks) in (ranks, ranks[::-1])
