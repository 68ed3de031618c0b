from fractions import Fraction
from statistics import median

import numpy as np
import pytest
from msgspec.structs import replace

from games.cards import RANK_OF, read_cards
from games.catalogue import analyst_for
from reports.simulation.croupier import Croupier, Faults, Players
from reports.statistics.distribution import Total
from reports.statistics.hold import Hold
from reports.statistics.tally import Tally
from reports.statistics.thresholds import cards_threshold
from tests.support.play import LET_IT_RIDE, PAIR_OF_SEVENS, STUD, STUD_DEALER, THREE_CARD, VIDEO_POKER, deal, hand
from tests.support.statistics import hands_until_named, holds_of, simulated_holds, surprise_after

MIXED = (1_00, 5_00, 25_00, 100_00)


def convolved(bets):
    """The plain way, in pounds: the least total, and the chance of each from there up."""
    least, chances = 0, np.ones(1)
    for odds, number in bets:
        nets = np.array([outcome.net // 100 for outcome in odds.outcomes])
        one = np.bincount(nets - nets.min(), [outcome.ways / odds.ways for outcome in odds.outcomes])
        for _ in range(number):
            least, chances = least + nets.min(), np.convolve(chances, one)
    return least, chances


@pytest.mark.parametrize(
    ("paytable", "wager", "bets"),
    [
        (THREE_CARD, "pair_plus", {1: 1}),
        (THREE_CARD, "pair_plus", {1: 3000}),
        (THREE_CARD, "ante", {1: 40, 5: 30, 25: 3}),
        (VIDEO_POKER, "bet", {1: 150}),
        (LET_IT_RIDE, "bet", {1: 12}),
    ],
)
def test_the_tails_are_those_of_plain_convolution(paytable, wager, bets):
    bets = [(analyst_for(paytable).odds(wager, 100 * stake), number) for stake, number in bets.items()]
    (least, chances), total = convolved(bets), Total.of(bets, {}, 0)
    for quantile in (1e-6, 0.001, 0.3, 0.97, 0.9995, 1 - 1e-6):
        at = np.searchsorted(chances.cumsum(), quantile)
        exact = np.array([chances[: at + 1].sum(), chances[at:].sum()])
        ratios = total.tails(100.0 * (least + at)) / exact
        # Never too small. Far out, where one royal stretches the grid, it may be somewhat too large.
        assert 0.99 < ratios.min() <= ratios.max() < (1.03 if exact.min() > 1e-4 else 1.5)


def test_one_royal_in_2000_hands_is_luck_though_the_textbook_says_otherwise():
    tally = Tally(hands=2000, staked=10_000_00, win=-3_600_00, theoretical=Fraction(270_16), bets={0: {5_00: 2000}})
    hold = Hold(analyst_for(VIDEO_POKER), "bet", tally)
    assert (hold.verdict, hold.textbook_probability < 0.001, 0.01 < hold.probability < 0.1) == (
        "as_expected",
        True,
        True,
    )


@pytest.mark.parametrize(
    ("paytable", "players", "rounds"),
    [
        (THREE_CARD, Players(7, MIXED, careless=True), 15),
        (THREE_CARD, Players(7, muck_folds=True), 15),
        (STUD, Players(7, careless=True), 15),
        (LET_IT_RIDE, Players(7, MIXED, careless=True), 15),
        (VIDEO_POKER, Players(1, (1_00, 5_00), careless=True), 100),
    ],
)
def test_honest_play_seldom_looks_unlikely(paytable, players, rounds):
    croupier = Croupier(paytable, players, seed=1)
    chances = np.array([simulated_holds(croupier, rounds)[croupier.engine.wagers[0]].probability for _ in range(150)])
    assert (chances < 0.001).sum() <= 1
    assert 1 <= (chances < 0.05).sum() <= 16


def test_seats_that_share_the_dealer_have_twice_the_textbooks_variance():
    hold = simulated_holds(Croupier(THREE_CARD, Players(7), seed=1), 10)["ante"]
    assert (hold._total.deviation / hold._textbook_deviation) ** 2 == pytest.approx(2.16, abs=0.05)


def test_the_parts_add_up_to_the_penny_and_name_each_cause():
    hold = simulated_holds(Croupier(STUD, Players(7, MIXED, careless=True), Faults(overpays=0.1), seed=1), 50)["ante"]
    assert hold.theoretical + hold.decisions + hold.tally.payout_errors + hold.luck == hold.tally.win
    assert hold.decisions > 0 > hold.tally.payout_errors


def test_theoretical_uses_the_edge_at_each_hands_stake_and_meter():
    hands = [deal("KS 2D", hand("3C 8H 9D", "pull pull", stake=stake)) for stake in (16, 500)]
    assert holds_of(analyst_for(LET_IT_RIDE), hands)["bet"].theoretical == round(
        1600 * 0.035056791948 + 50000 * 0.052171022255
    )
    hands = [deal(STUD_DEALER, hand("", "fold", side_stake=1), meter=meter) for meter in (50_000, 300_000)]
    assert holds_of(analyst_for(STUD), hands)["progressive"].edge == pytest.approx(
        1 - (941_800 + 7.6 * 175_000) / 2_598_960
    )


def test_a_fold_costs_the_side_bet_that_it_forfeits():
    holds = holds_of(analyst_for(STUD), [deal(STUD_DEALER, hand("2H 5H 8H JH QH", "fold", side_stake=1))])
    assert holds["progressive"].decisions == 50_00


def test_careless_folds_that_nobody_saw_never_put_the_house_ahead():
    croupier = Croupier(THREE_CARD, Players(3, careless=True, muck_folds=True), seed=1)
    for hold in simulated_holds(croupier, 3000).values():
        assert (hold.tally.unseen_folds > 2500, hold.verdict) == (True, "as_expected")
        assert hold.textbook_probability < 0.01


def test_a_dealer_who_never_loses_puts_the_house_ahead_though_folds_are_unseen():
    played = deal("AS AD AC", hand("KH KD 2S", "play"), hand("", "fold", seat=2))
    assert holds_of(analyst_for(THREE_CARD), [played] * 300)["ante"].verdict == "house_ahead"


def test_no_hands_one_hand_and_the_impossible_all_give_a_number():
    analyst = analyst_for(THREE_CARD)
    nothing = Hold(analyst, "ante", Tally())
    assert (nothing.probability, nothing.hold, nothing.textbook_band, nothing.is_thin) == (1, None, (None, None), True)
    assert holds_of(analyst, [PAIR_OF_SEVENS])["pair_plus"].probability == pytest.approx(2 * 5660 / 22_100)
    rigged = holds_of(analyst, [deal("JS 9D 4C", hand("QH KH AH", "play", side_stake=10))] * 500)["pair_plus"]
    assert (0 < rigged.probability < 1e-100, rigged.verdict) == (True, "players_ahead")


@pytest.mark.parametrize("muck_folds", [False, True])
def test_a_player_who_sees_one_dealer_card_is_named_soon_and_alone(muck_folds):
    players = Players(3, careless=True, muck_folds=muck_folds)
    named = [
        hands_until_named(Croupier(THREE_CARD, players, Faults(peeking_seat=2), seed=seed), 150) for seed in range(25)
    ]
    assert all(list(each) == [2] for each in named)
    assert median(each[2] for each in named) <= (65 if muck_folds else 50)


@pytest.mark.parametrize("paytable", [STUD, LET_IT_RIDE])
def test_a_peek_is_caught_in_the_other_table_games(paytable):
    assert list(
        hands_until_named(Croupier(paytable, Players(3, careless=True), Faults(peeking_seat=2), seed=1), 300)
    ) == [2]


def test_a_log_that_sorts_the_dealers_cards_accuses_nobody():
    def sort(deal):
        return replace(deal, house_cards=tuple(sorted(deal.house_cards, key=RANK_OF.get, reverse=True)))

    assert not hands_until_named(Croupier(THREE_CARD, Players(7), seed=1), 500, sort, step=50)


@pytest.mark.parametrize("paytable", [THREE_CARD, STUD, LET_IT_RIDE])
@pytest.mark.parametrize("muck_folds", [False, True])
def test_a_deck_short_of_four_cards_shows_within_200_rounds_and_a_whole_one_does_not(paytable, muck_folds):
    players, short = Players(7, muck_folds=muck_folds), Faults(missing_cards=read_cards("2S 7H JD AC"))
    surprise = surprise_after(Croupier(paytable, players, short, seed=1), 200)
    assert (surprise.what, surprise.seen, surprise.probability < cards_threshold(10)) == ("2S 7H JD AC", 0, True)
    assert surprise_after(Croupier(paytable, players, seed=1), 200).probability > 0.001
