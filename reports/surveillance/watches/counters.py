"""Stakes that follow the count of a blackjack shoe.

The trial is the other way round from the play: given where the count stood and what the player then staked, did the
last round's cards move it the way that the stake suggests? An honest stake, by any system or whim, knows nothing of
those cards beyond its own result, and that is allowed for.
"""

from collections.abc import Iterator, Sequence
from math import sqrt

import numpy as np
from msgspec import Struct

from casino.money import Pence
from casino.wording import count
from games.blackjack.counting import A_POINT_OF_COUNT, VARIANCE_OF_A_CARD, hi_lo, true_count
from games.deals import Deal, HandResult
from games.odds.enumeration import Array
from reports.surveillance.records import Record, Trials
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Path, Policy, Scene, Telling, Watch

# Each counter that is supposed: the true count from which they raise, how far out their count is, and how often
# they stake against it for cover.
_RAISES_AT, _BLUR, _COVER = np.array(
    [(1, 0.2, 0.01), (2, 0.2, 0.01), (1.5, 0.6, 0.05), (1, 1, 0.1), (2, 1, 0.1), (3, 0.7, 0.05)]
).T
_A_STEP = 0.5  # of the true count, for a raised stake to change
# What a seat's net, in stakes, says of the round's count: a blackjack is two high cards, and a double starts low.
# These are means over 60,000 rounds of best play. A plain win or loss says next to nothing.
_TOLD_BY = {-2: 2.1, 0: -0.4, 1.5: -1.85, 2: 1.1}
RICH = 2  # the true count from which a shoe is called rich
LEAST_SPREAD = 1.5  # between the mean stakes on rich shoes and on the rest


class _Stakes(Struct, array_like=True):
    least: Pence
    last: Pence
    told: float  # what their own result in that round said of its count


class ShoeCount(Struct, omit_defaults=True):
    """A shoe, as a counter has it before the next round."""

    seen: int = 0
    running: int = 0
    last_seen: int = 0  # in the round before
    last_running: int = 0
    players: dict[str, _Stakes] = {}  # of that round

    def take(
        self, deal: Deal, results: Sequence[HandResult], pack: int, edge: float
    ) -> Iterator[tuple[int, Sequence[float]]]:
        """Move on by a round, giving the facts of each player's trial with the place of their first hand."""
        hands: dict[str, list[int]] = {}
        for place, hand in enumerate(deal.hands):
            hands.setdefault(" ".join(Subject.playing(hand)[1:]), []).append(place)
        left, players = pack - self.seen, {}
        for player, places in hands.items() if left > 0 else ():
            stake, before = sum(deal.hands[place].stake for place in places), self.players.get(player)
            nets = (results[place].wagers[0].net / deal.hands[place].stake for place in places)
            told = sum(_TOLD_BY.get(max(-2, min(2, net)), 0) for net in nets)
            players[player] = _Stakes(min(stake, before.least) if before else stake, stake, told)
            now = true_count(self.running, left)
            worth = stake * (A_POINT_OF_COUNT * now - edge)
            yield places[0], (*self._trial(before, stake, left), now, stake, worth)
        cards = [*deal.house_cards, *(card for hand in deal.hands for card in hand.cards)]
        self.last_seen, self.last_running, self.players = len(cards), hi_lo(cards), players
        self.seen, self.running = self.seen + self.last_seen, self.running + self.last_running

    def _trial(self, before: _Stakes | None, stake: Pence, left: int) -> tuple[float, ...]:
        """Which way the stake points, if it is a change of a raised one, where the count should be, and how surely."""
        if before is None:
            return 0, 0, 0, 1
        was_left = left + self.last_seen
        expected = true_count(self.running - self.last_running, was_left) + true_count(before.told, left)
        spread = true_count(sqrt(VARIANCE_OF_A_CARD * self.last_seen * left / was_left), left)
        if before.least < min(stake, before.last) and stake != before.last:
            return 1 if stake > before.last else -1, 1, expected, spread
        return 1 if stake > before.least else -1, 0, expected, spread


class Counters(Watch):
    """Facts: as `ShoeCount` gives them."""

    name, kind, share, roles = "counters", "advantage_play", 0.5, {Role.PLAYER: 1}
    weights = (1 / len(_BLUR),) * len(_BLUR)

    def ratios(self, facts: Array) -> Array:
        from scipy.special import ndtr  # slow to import, and no page needs it

        way, is_a_step, expected, spread, now = facts.T[:5, :, None]
        turns_at = np.where(is_a_step, expected + way * _A_STEP, _RAISES_AT)
        given_the_cards = ndtr(way * (now - turns_at) / _BLUR)
        not_knowing_them = ndtr(way * (expected - turns_at) / np.hypot(_BLUR, spread))
        ratios: Array = (_COVER + given_the_cards) / (_COVER + not_knowing_them)
        return ratios

    def sums(self, facts: Array) -> Array:
        way, *_, now, stake, worth = facts.T
        is_rich = now >= RICH
        return np.column_stack([way > 0, is_rich, stake * is_rich, stake * ~is_rich, worth])

    def path(self, subject: Subject, record: Record, policy: Policy) -> Path | None:
        """Flat stakes make nobody a counter, however poor the shoes were."""
        trials = record.trials.get(self.name)
        return Path(trials.logs, trials.peaks) if trials and trials.sums[0] else None

    def matters(self, trials: Trials) -> bool:
        """A system may heed what the last round showed, such as a long draw. That does not find the rich shoes."""
        _, rich, on_rich, on_the_rest, _ = trials.sums
        return 0 < rich < trials.number and on_rich / rich >= LEAST_SPREAD * on_the_rest / (trials.number - rich)

    def tell(self, scene: Scene) -> Telling:
        rounds, (_, rich, on_rich, on_the_rest, worth) = scene.trials.number, scene.trials.sums
        made = f"is worth about {scene.an_hour(worth)} to them" if worth > 0 else "does not yet beat the house's edge"
        return Telling(
            f"{scene.who} staked as if counting cards, over {count(rounds, 'round')} {scene.where}: "
            f"{scene.about(on_rich / max(1, rich))} a round at a true count of {RICH} or more, and "
            f"{scene.about(on_the_rest / max(1, rounds - rich))} below it. "
            f"With best play that {made}. The chance that honest stakes follow the shoe so well is {scene.chance}.",
            max(0, worth),
        )
