"""Progressive stud: the dealer's 163,185 hidden hands behind every player's hand and up card.

Suits matter only to the dealer's flushes, which must be in the suit of the up card. So a case is the
player's strength, the ranks that the player holds in that suit, and the rank of the up card.
"""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb
from operator import mul

import numpy as np

from casino.money import Pence
from casino.wording import in_words
from games.cards import DECK, RANK_OF, Card, Cards
from games.deals import Deal, Hand
from games.engines.stud import ACE_KING, Stud
from games.engines.table_game import Showdown
from games.engines.tens_or_better import LINES, line_of
from games.odds.analyst import Analyst, Choice, Misplay, Odds, Spot, folded, lowest_terms, spread
from games.odds.cache import Counts, counted
from games.odds.enumeration import Array, all_hands, line_numbers, merge_rows, rate_all, row_of, suit_masks
from games.odds.lookout import AgainstADealer

DEALER_HANDS = comb(46, 4)
_RANK_BITS = 1 << np.arange(13)


def stud_showdowns(ace_low: bool) -> Counts:
    """For each case, the dealer's hands by Showdown, in that enum's order."""
    hands = all_hands(5)
    strengths, strength = rate_all(hands, ace_low)
    example = hands[np.unique(strength, return_index=True)[1]]
    ranks = ((example >> 2)[:, :, None] == np.arange(13)).sum(axis=1)
    suited = ((example & 3) == (example & 3)[:, :1]).all(axis=1)
    qualifier = bisect_left(strengths, ACE_KING)

    holdings, weights = np.unique(strength.astype(np.int32) << 13 | suit_masks(hands)[:, 0], return_counts=True)
    player, in_suit = holdings >> 13, holdings & 0x1FFF
    weaker = _weaker_by_rank(ranks, suited, qualifier)[player]
    weaker += _flush_correction(ranks, suited, qualifier, player, in_suit)
    showdowns = np.diff(weaker, axis=2, prepend=0, append=DEALER_HANDS)

    lines = line_numbers(strengths, LINES, line_of)
    possible = in_suit[:, None] & _RANK_BITS == 0
    holding = np.nonzero(possible)[0]
    merged, case = merge_rows(np.column_stack([lines[player[holding]], showdowns[possible]]))
    cases = np.full(possible.shape, -1, dtype=np.int32)
    cases[possible] = case
    return {
        "lines": merged[:, 0].astype(np.int8),
        "showdowns": merged[:, 1:].astype(np.int32),
        "weights": np.bincount(case, weights[holding] * 4).astype(np.int64),
        "holdings": holdings,
        "cases": cases,
        "strength_of_hand": strength,
        "hands_of_strength": np.bincount(strength),
        "line_of_strength": lines,
        "qualifier": np.array(qualifier),
    }


def _bars(player: Array, qualifier: int) -> Array:
    """The strengths below which the dealer fails to qualify, loses, and loses or ties."""
    return np.column_stack([np.zeros_like(player), player, player + 1]).clip(min=qualifier)


def _weaker_by_rank(ranks: Array, suited: Array, qualifier: int) -> Array:
    """Dealer's hands below each bar, by player's strength and up rank, as if there were no flushes."""
    dealer = np.flatnonzero(~suited)
    choose = np.array([[comb(4 - held, wanted) for wanted in range(5)] for held in range(5)], dtype=np.int16)
    wanted = ranks[dealer].astype(np.float32)
    weaker = np.zeros((len(ranks), 13, 3), dtype=np.int64)
    for players in np.array_split(np.arange(len(ranks)), 16):
        ways = np.ones((len(players), len(dealer)), dtype=np.int16)
        for rank in range(13):
            ways *= choose[:, ranks[dealer, rank]][ranks[players, rank]]
        for n, bar in enumerate(_bars(players, qualifier).T):
            weaker[players, :, n] = (ways * (dealer < bar[:, None])).astype(np.float32) @ wanted
    # Each card of the rank that is left in the deck is as likely to be the one face up.
    weaker //= np.maximum(1, 4 - ranks)[:, :, None]
    return weaker


def _flush_correction(ranks: Array, suited: Array, qualifier: int, player: Array, in_suit: Array) -> Array:
    """Move each flush that the dealer can make from its plain strength to its true one."""
    bits = (ranks > 0) @ _RANK_BITS
    flush = np.flatnonzero(suited).astype(np.int16)
    plain_with = {bits[n]: n for n in np.flatnonzero(~suited)}
    plain = np.array([plain_with[bits[n]] for n in flush], dtype=np.int16)
    wanted, needed = ranks[flush].astype(np.float32), bits[flush].astype(np.int16)
    correction = np.zeros((len(player), 13, 3), dtype=np.int64)
    for rows in np.array_split(np.arange(len(player)), 64):
        can_make = in_suit[rows, None].astype(np.int16) & needed == 0
        for n, bar in enumerate(_bars(player[rows], qualifier).astype(np.int16).T):
            moved = can_make & (plain < bar[:, None]) & (flush >= bar[:, None])
            correction[rows, :, n] = -(moved.astype(np.float32) @ wanted)
    return correction


@lru_cache(maxsize=16)
def _strategy(ace_low: bool, nets: tuple[int, ...]) -> tuple[Array, Array, int]:
    """Which cases raise, their ways by line and Showdown, and the ways that fold. `nets` ends with the fold."""
    counts = counted(stud_showdowns, ace_low)
    lines, showdowns, weights = counts["lines"], counts["showdowns"], counts["weights"]
    by_line = np.array(nets[:-1], dtype=float).reshape(len(LINES), -1)
    raises = np.einsum("ij,ij->i", showdowns, by_line[lines]) > nets[-1] * DEALER_HANDS
    ways = np.column_stack([np.bincount(lines, column * weights * raises) for column in showdowns.T])
    return raises, ways, int(weights[~raises].sum()) * DEALER_HANDS


class StudAnalyst(Analyst[Stud]):
    lookout_class = AgainstADealer

    def __init__(self, engine: Stud) -> None:
        super().__init__(engine)
        self._nets = lru_cache(maxsize=4096)(self._nets_at)
        self._case_of = lru_cache(maxsize=16)(self._find_case)  # a hand is asked about several times running

    @cached_property
    def counts(self) -> Counts:
        return counted(stud_showdowns, self.ace_low)

    def main_odds(self, stake: Pence) -> Odds:
        _, ways, folds = _strategy(self.ace_low, self._nets(stake))
        raised = (row for line in range(len(LINES)) for row in self._raised(stake, line, ways[line]))
        return Odds.of(stake, [("Fold", -stake, folds), *raised])

    def side_odds(self, stake: Pence, meter: Pence | None) -> Odds:
        return Odds.of(
            stake,
            ((in_words(line), self._progressive(stake, line, meter), ways) for line, ways in self._line_ways.items()),
        )

    def best(self, spot: Spot) -> Choice:
        return "raise" if _strategy(self.ace_low, self._nets(spot.stake))[0][self._case(spot)] else "fold"

    def prospect(self, spot: Spot, choice: Choice) -> Odds:
        if choice == "fold":
            return folded(spot.stake)
        case = self._case(spot)
        return Odds.of(spot.stake, self._raised(spot.stake, self.counts["lines"][case], self.counts["showdowns"][case]))

    def choices_made(self, deal: Deal, hand: Hand) -> Iterator[tuple[Spot, Choice]]:
        if deal.house_cards:
            yield Spot(hand.stake, hand.cards, deal.house_cards[:1]), hand.decisions[0]

    def misplays(self, deal: Deal, hand: Hand) -> Iterator[Misplay]:
        if deal.house_cards:
            yield from super().misplays(deal, hand)
        else:
            yield self._fold_against_any_up_card(hand)
        if hand.folded and hand.side_stake:
            net = self._progressive(hand.side_stake, line_of(self.engine.rate(hand.cards)), deal.meter)
            yield Misplay("progressive", Fraction(net + hand.side_stake))

    def mean(self, wager: str, stake: Pence, meter: Pence | None = None) -> Fraction:
        if wager == "ante":
            return super().mean(wager, stake)
        # The meter differs at every round, so only the lines that depend on it are priced again.
        start = self.odds(wager, stake)
        shares = self.engine.paytable.shares.items()
        at = self.engine.share_of
        gained = sum(
            self._line_ways[line] * (max(at(meter, line), prize.at_least) - max(at(None, line), prize.at_least))
            for line, prize in shares
        )
        return start.mean + Fraction(gained, start.ways)

    def worth(self, deal: Deal, hand: Hand) -> float:
        if not deal.house_cards:
            return float(self._fold_against_any_up_card(hand).cost)
        case = self._case_of(hand.cards, deal.house_cards[0])
        *nets, fold = self._nets(hand.stake)
        first = len(Showdown) * int(self.counts["lines"][case])
        raised = sum(map(mul, self.counts["showdowns"][case].tolist(), nets[first:])) / DEALER_HANDS
        return max(0.0, float(hand.stake * (1 - raised / fold)))

    def chance_of_losing(self, spot: Spot) -> float:
        return int(self.counts["showdowns"][self._case(spot), -1]) / DEALER_HANDS

    def seat_covariance(self, wager: str) -> float:
        return self._ante_covariance if wager == "ante" else 0.0

    def _fold_against_any_up_card(self, hand: Hand) -> Misplay:
        """When every seat folds, a log may leave out the up card, so take the mean over all 47."""
        spots = [Spot(hand.stake, hand.cards, (card,)) for card in DECK if card not in hand.cards]
        missed = [self.prospect(spot, "raise") for spot in spots if self.best(spot) == "raise"]
        cost = sum((odds.mean + hand.stake for odds in missed), Fraction(0))
        return Misplay("ante", cost / len(spots))

    @cached_property
    def _ante_covariance(self) -> float:
        counts, stake = self.counts, self.usual_stake
        cases, player = counts["cases"], counts["holdings"] >> 13
        raises = _strategy(self.ace_low, self._nets(stake))[0][cases] & (cases >= 0)
        hands = counts["hands_of_strength"]
        raising = np.bincount(player, raises.sum(axis=1)) / np.bincount(player, (cases >= 0).sum(axis=1))
        raising *= hands / hands.sum()
        prize = np.array([self.engine.ante(stake, line, Showdown.PLAYER_WINS).net / stake for line in LINES])
        won = raising * prize[counts["line_of_strength"]]
        against = won.sum() - won.cumsum() - 3 * (raising.cumsum() - raising)
        against[: counts["qualifier"]] = raising.sum()
        return spread(against, hands)

    @cached_property
    def _line_ways(self) -> dict[str, int]:
        ways = np.bincount(self.counts["line_of_strength"], self.counts["hands_of_strength"])
        return dict(zip(LINES, ways.astype(int).tolist(), strict=True))

    def _progressive(self, stake: Pence, line: str, meter: Pence | None) -> Pence:
        return self.engine.progressive(stake, line, self.engine.share_of(meter, line)).net

    def _nets_at(self, stake: Pence) -> tuple[int, ...]:
        raised = [self.engine.ante(stake, line, outcome).net for line in LINES for outcome in Showdown]
        return lowest_terms([*raised, -stake])

    def _case(self, spot: Spot) -> int:
        return self._case_of(spot.cards, spot.house_cards[0])

    def _find_case(self, cards: Cards, up: Card) -> int:
        in_suit = sum([1 << RANK_OF[card] for card in cards if card[-1] == up[-1]])
        holding = int(self.counts["strength_of_hand"][row_of(cards)]) << 13 | in_suit
        return int(self.counts["cases"][self._holdings[holding], RANK_OF[up]])

    @cached_property
    def _holdings(self) -> dict[int, int]:
        return {holding: row for row, holding in enumerate(self.counts["holdings"].tolist())}

    def _raised(self, stake: Pence, line: int, showdowns: Array) -> Iterator[tuple[str, Pence, int]]:
        for outcome, ways in zip(Showdown, showdowns, strict=True):
            result = self.engine.ante(stake, LINES[line], outcome)
            yield result.reason, result.net, ways
