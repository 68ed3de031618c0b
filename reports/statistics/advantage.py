"""A running likelihood ratio that a player's choices fit cards they should not know.

Under any honest play, however poor, each hand multiplies the ratio by something whose mean is at most 1.
So each day's fresh stake of 1 has at most a 1-in-N chance of ever growing to N, however often it is looked at.
"""

from collections.abc import Sequence
from datetime import date

import msgspec

from games.cards import RANK_OF, Cards
from games.odds.peeking import WHOLE_HAND, Fit

# How often the suspect is supposed to get their peek, and the part of the day's stake that rides on each guess.
ALWAYS, SOMETIMES = 0.97, 0.5
ON_ALWAYS, ON_SOMETIMES = 0.8, 0.2
MOST_PEEKS = 5
CEILING = 1e100


class Suspicion(msgspec.Struct, omit_defaults=True):
    day: date | None = None
    hands: int = 0
    in_order: int = 0  # hands at which the house's cards were written down in order of rank
    ratios: dict[str, list[float]] = {}  # for each peek: always, and sometimes
    peak: float = 0
    peak_peek: str = ""
    peak_hands: int = 0
    # A run of evidence starts with a day on which nothing is left of the days before.
    run_since: date | None = None
    run_peak: float = 0

    def watch(self, fits: Sequence[Fit], day: date, house_in_order: bool) -> bool:
        """Weigh one hand, and say whether the evidence is now the strongest of its run."""
        if day != self.day:
            if sum(map(sum, self.ratios.values())) < 1:
                self.run_since, self.run_peak = day, 0
            self.day, self.run_since = day, min(self.run_since or self.day or day, day)
            for ratio in self.ratios.values():
                ratio[0] += ON_ALWAYS / MOST_PEEKS
                ratio[1] += ON_SOMETIMES / MOST_PEEKS
        self.hands += 1
        self.in_order += house_in_order
        # A log that sorts the dealer's cards has lost their places, and only the whole hand can be judged.
        has_places = self.in_order < 0.85 * self.hands
        total, strongest, likeliest = 0.0, 0.0, ""
        for peek, fit, by_chance in fits:
            ratio = self.ratios.get(peek) or self.ratios.setdefault(
                peek, [ON_ALWAYS / MOST_PEEKS, ON_SOMETIMES / MOST_PEEKS]
            )
            ratio[0] = min(CEILING, ratio[0] * (fit + _GUESS_ALWAYS) / (by_chance + _GUESS_ALWAYS))
            ratio[1] = min(CEILING, ratio[1] * (fit + _GUESS_SOMETIMES) / (by_chance + _GUESS_SOMETIMES))
            if has_places or peek == WHOLE_HAND:
                total += (both := ratio[0] + ratio[1])
                if both > strongest:
                    strongest, likeliest = both, peek
        if total > self.peak:
            self.peak, self.peak_peek, self.peak_hands = total, likeliest, self.hands
        if total < min(self.run_peak, CEILING):
            return False
        self.run_peak = total
        return True


def is_in_order(hidden: Cards) -> bool:
    ranks = [RANK_OF[card] for card in hidden]
    return len(ranks) > 2 and sorted(ranks) in (ranks, ranks[::-1])


# Without a peek the suspect is supposed to toss a coin.
_GUESS_ALWAYS, _GUESS_SOMETIMES = ((1 - rate) / 2 / rate for rate in (ALWAYS, SOMETIMES))
