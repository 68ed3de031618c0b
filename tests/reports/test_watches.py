"""The watches' arithmetic, with no database."""

from collections import Counter
from itertools import combinations
from statistics import median

import numpy as np
import pytest
from msgspec.structs import replace

from games.cards import DECK, read_cards
from games.catalogue import analyst_for
from games.hands import rate
from games.odds.lookout import poker_chances, poker_standings
from games.paytables.files import shipped_paytables
from reports.simulation.croupier import Croupier, Faults, Players
from reports.statistics import thresholds
from reports.surveillance.records import Record
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Policy
from reports.surveillance.watches import WATCHES
from reports.surveillance.watches.drop import ranked
from reports.surveillance.watches.one_way import Fall
from reports.surveillance.watches.peeks import is_in_order
from tests.support.play import BLACKJACK, LET_IT_RIDE, STUD, THREE_CARD
from tests.support.statistics import NOON, Eye, hands_until_named


def test_the_shares_of_false_alarms_at_any_one_table_come_to_no_more_than_all():
    one_to_a_game = {"peeks", "counters", "wheels"}
    shares = [watch.share for name, watch in WATCHES.items() if name not in {*one_to_a_game, "drop_hold"}]
    assert sum(shares) + max(WATCHES[name].share for name in one_to_a_game) + 2 * thresholds.SHARE <= 1.0001
    for watch in WATCHES.values():
        assert (sum(watch.weights), sum(watch.roles.values())) == pytest.approx((1, 1))


def test_standings_are_those_of_every_hand_counted_one_by_one():
    ways, so_far = Counter(rate(cards) for cards in combinations(DECK, 3)), 0
    for strength in sorted(ways):
        assert poker_standings(3, True)[strength] == (so_far / 22_100, (so_far := so_far + ways[strength]) / 22_100)
    classes = Counter()
    for strength, (worse, no_better) in poker_standings(5, False).items():
        classes[strength.name] += no_better - worse
    assert classes == pytest.approx(poker_chances(5, False))


def test_every_ratio_has_a_mean_of_at_most_one_in_honest_play():
    standings = np.array([*poker_standings(5, True).values()])
    assert np.diff(standings).T[0] @ WATCHES["good_cards"].ratios(standings) == pytest.approx(1)
    falls = np.array([Fall(1, 0.55, 0, 0.4), Fall(0, 0.55, 1, 0.4), Fall(0, 0.55, 0, 0.4)])
    assert max([0.55, 0.4, 0.05] @ WATCHES["voids"].ratios(falls)) == pytest.approx(1)
    past = [(NOON.date(), 1000_00, 100 * win) for win in range(28)]
    ranks = [next(ranked([*past, (NOON.date(), 1000_00, 100 * win - 50)]))[1] for win in range(29)]
    assert WATCHES["drop_hold"].ratios(np.array(ranks)).mean(axis=0) == pytest.approx(1)
    for zeros in (1, 2):
        watch, pockets = WATCHES["wheels"], np.arange(36 + zeros)
        spins = (Record(trials={"wheels": each}) for _, each in watch.try_out(pockets, pockets, pockets[:, None]))
        logs = [watch.path(Subject(Role.WHEEL, detail=str(zeros)), spin, Policy()).logs for spin in spins]
        assert np.exp(logs).mean(axis=0) == pytest.approx(1)


@pytest.mark.parametrize("paytable", shipped_paytables().values(), ids=shipped_paytables())
def test_no_hand_loses_more_than_the_most_that_it_can(paytable):
    engine = analyst_for(paytable).engine
    croupier = Croupier(paytable, Players(1, engine.fixed_stakes("bet")[-1:] or (10_00,), careless=True), seed=1)
    deals = [croupier.play() for _ in range(150)]
    assert max(-engine.settle(deal)[0].net / engine.most_lost(deal.hands[0]) for deal in deals) <= 1


def test_evidence_is_the_same_however_the_rounds_are_batched():
    croupier = Croupier(BLACKJACK, Players(3), Faults(counting_seat=1), seed=1)
    deals, whole, singly = [croupier.play() for _ in range(40)], Eye(), Eye()
    whole.see(croupier.analyst, deals)
    for deal in deals:
        singly.see(croupier.analyst, [deal])
    for place, record in whole.records.items():
        for name, trials in record.trials.items():
            other = singly.records[place].trials[name]
            assert other.logs + other.peaks + other.sums == pytest.approx(
                trials.logs + trials.peaks + trials.sums, abs=0.01
            )


@pytest.mark.parametrize("paytable", [THREE_CARD, STUD, LET_IT_RIDE])
def test_the_best_of_seven_is_named_soon_and_alone_though_they_keep_moving(paytable):
    croupiers = [Croupier(paytable, Players(7), Faults(favoured_seat=3), seed=seed) for seed in range(5)]
    named = [hands_until_named(each, 100, watch="good_cards", moves_every=10, step=5) for each in croupiers]
    assert ({seat for each in named for seat in each}, median(each[3] for each in named) <= 50) == ({3}, True)


def test_a_counter_is_named_within_eight_shoes():
    croupiers = [Croupier(BLACKJACK, Players(2), Faults(counting_seat=1), seed=seed) for seed in range(5)]
    assert all(list(hands_until_named(each, 600, watch="counters", step=10)) == [1] for each in croupiers)
    assert median(each.shoes for each in croupiers) <= 8


@pytest.mark.parametrize("staking", ["whim", "doubling", "pressing"])
def test_stakes_that_follow_wins_and_losses_are_honest(staking):
    croupier, eye = Croupier(BLACKJACK, Players(2, (5_00, 40_00), side_bets=0, staking=staking), seed=1), Eye()
    eye.see(croupier.analyst, [croupier.play() for _ in range(700)])
    counters = [each.trials["counters"] for each in eye.records.values() if "counters" in each.trials]
    assert (eye.alarms(), [max(each.logs) < 0 < each.sums[0] for each in counters]) == (set(), [True, True])


def test_a_system_that_heeds_the_dealers_long_draws_is_no_counter():
    croupier, eye, deals, stake = Croupier(BLACKJACK, Players(side_bets=0), seed=1), Eye(), [], 10_00
    for deal in (croupier.play() for _ in range(2500)):
        deals.append(replace(deal, hands=(replace(deal.hands[0], stake=stake),)))
        stake = 20_00 if len(deal.house_cards) > 3 else 10_00
    eye.see(croupier.analyst, deals)
    assert max(eye.records[NOON.date(), 1, Subject(Role.PLAYER, "p1")].trials["counters"].peaks) > 15
    assert not eye.alarms("counters")


@pytest.mark.parametrize("cards", ["KS 9D 4C", "AS 4C 9D", "5S 5D KC 9H", "2C 9H 5S 5D"])
def test_each_usual_way_of_sorting_the_dealers_cards_is_known(cards):
    assert (is_in_order(read_cards(cards)), is_in_order(read_cards("9D KS 4C"))) == (True, False)
