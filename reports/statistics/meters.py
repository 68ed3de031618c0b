"""Whether a metered machine's win fits its stated return.

Meters do not say how many games were played, or for what. So every game is taken to be at the top stake, which
gives the most variance, and Bernstein's inequality bounds the chance. The true chance is never more.
"""

from math import exp

from casino.money import Pence


def chance_of_win(
    staked: Pence, win: Pence, stated_return: float, volatility: float, top_stake: Pence, top_prize: Pence
) -> float:
    """`volatility` is the standard deviation of one game, in stakes."""
    gap = win - staked * (1 - stated_return)
    if not staked or not gap:
        return 1
    variance = volatility**2 * top_stake * staked
    largest_step = top_stake if gap > 0 else top_prize
    return min(1, max(1e-300, 2 * exp(-(gap**2) / (2 * (variance + largest_step * abs(gap) / 3)))))
