"""Cards, or luck, that are too good."""

import numpy as np

from casino.wording import count
from games.odds.enumeration import Array
from reports.surveillance.subjects import Role
from reports.surveillance.watch import Scene, Telling, Watch

_ROLES = {Role.PLAYER: 0.6, Role.SEAT: 0.2, Role.PAIR: 0.2}
_INTERFERENCE = ("voids", "corrections", "corrections_for_one", "late_rounds")
BEST_OF = 7
TOP = 0.75


class GoodCards(Watch):
    """Facts: the shares of all hands that are worse than this one, and no better. Both are 0 if it was not seen."""

    name, kind, share, roles = "good_cards", "favoured", 0.05, _ROLES
    weights = (1 / 3, 1 / 3, 1 / 3)
    explained_by = _INTERFERENCE
    rates = np.array([0.1, 0.35, 0.9])  # how often the best of seven hands is supposed to be given

    def ratios(self, facts: Array) -> Array:
        worse, no_better = facts.T
        lift = (no_better**BEST_OF - worse**BEST_OF) / np.maximum(no_better - worse, 1e-12)
        ratios: Array = 1 - self.rates + self.rates * lift[:, None]
        return ratios

    def sums(self, facts: Array) -> Array:
        worse, no_better = facts.T
        return np.column_stack([((no_better - TOP) / np.maximum(no_better - worse, 1e-12)).clip(0, 1)])

    def tell(self, scene: Scene) -> Telling:
        hands, (top,) = scene.trials.number, scene.trials.sums
        return Telling(
            f"{scene.who} held a hand from the best quarter {count(round(top), 'time')} in {hands:,} {scene.where}, "
            f"where a fair deal gives {hands * (1 - TOP):,.0f}. {_won(scene)} "
            f"The chance of cards so good is {scene.chance}.",
            scene.record.luck,
        )


class Luck(Watch):
    """Facts: the hand's luck, as a part of the most that it could have lost."""

    name, kind, share, roles = "luck", "favoured", 0.03, _ROLES
    weights = (1 / 3, 1 / 3, 1 / 3)
    explained_by = (*_INTERFERENCE, "peeks", "counters", "wheels", "good_cards")
    boldness = np.array([0.04, 0.2, 0.7])

    def ratios(self, facts: Array) -> Array:
        # Only a jackpot that makes the bet worth far more than its stake could take luck so low.
        ratios: Array = 1 + self.boldness * facts.clip(-1.4)
        return ratios

    def tell(self, scene: Scene) -> Telling:
        record = scene.record
        return Telling(
            f"{scene.who} was {scene.about(record.luck)} luckier than fair over {count(record.rounds, 'round')} "
            f"{scene.where}. {_won(scene)} The chance of such luck is {scene.chance}.",
            record.luck,
        )


def _won(scene: Scene) -> str:
    net, fair = scene.record.net, scene.record.net - scene.record.luck
    return (
        f"Those hands {'won' if net >= 0 else 'lost'} {scene.money(abs(net))}, where they could expect to "
        f"{'win' if fair > 0 else 'lose'} {scene.about(abs(fair))}."
    )
