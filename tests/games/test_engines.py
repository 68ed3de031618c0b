import pytest
from msgspec.structs import replace

from casino.money import pounds
from casino.refusals import Refused
from games.catalogue import engine_for
from games.deals import Action
from tests.support.play import (
    LET_IT_RIDE,
    STUD,
    STUD_DEALER,
    STUD_ROYAL,
    THREE_CARD,
    THREE_CARD_ONLINE,
    VIDEO_POKER,
    deal,
    hand,
    play,
    varied,
)

FLUSH = {"stake": 5, "cards": "2H 5H 8H JH QH", "decisions": "hold 2H 5H 8H JH QH"}


def test_the_bonus_is_paid_on_top_of_a_clipped_royal():
    result = play(LET_IT_RIDE, "KS AS", stake=25, side_stake=1, cards="10S JS QS", decisions="ride ride")
    assert (result.payout, result.clipped) == (pounds(80_000), pounds(25_000))
    assert [wager.reason for wager in result.wagers] == [
        "Royal flush pays 1000 to 1 on all three bets, clipped to 50,000.00",
        "Royal flush pays 30000 for 1",
    ]


def test_a_prize_that_does_not_come_out_even_is_rounded_down():
    paytable = varied(THREE_CARD, ('pair = "1 to 1"', 'pair = "3 to 2"'))
    assert play(paytable, stake=0, side_stake="0.05", cards="7H 7D 3S").net == 7


def test_half_double_banks_the_odd_penny():
    paytable = varied(VIDEO_POKER, ("coin = 1", "coin = 0.01"))
    assert play(paytable, **FLUSH | {"stake": "0.01"}, playoff="half AS KD").payout == 3


def test_straight_flushes_take_their_shares_in_seat_order():
    second, first = hand("5D 6D 7D 8D 9D", "raise", 5, 1, seat=6), hand("3C 4C 5C 6C 7C", "raise", 5, 1, seat=2)
    results = engine_for(STUD).settle(deal(STUD_DEALER, second, first, meter=100_000))
    assert [result.jackpot for result in results] == [pounds(9_000), pounds(10_000)]


def test_the_house_makes_a_share_up_to_its_minimum():
    other = replace(hand("10C JC QC KC AC", "raise", 5, 1), seat=2)
    results = engine_for(STUD).settle(deal(STUD_DEALER, STUD_ROYAL, other, meter="80000.01"))
    assert [(result.jackpot, result.from_meter) for result in results] == [(pounds(50_000), pounds(40_000))] * 2


@pytest.mark.parametrize(
    ("paytable", "one_hand", "cause"),
    [
        (VIDEO_POKER, FLUSH | {"playoff": "double 2S 3S " * 6}, "after 5 rounds, the most allowed"),
        (VIDEO_POKER, FLUSH | {"playoff": "double KS 3S double 2S 4S"}, "after a loss"),
        (VIDEO_POKER, FLUSH | {"playoff": "double KS KS"}, "KS appears twice"),
        (VIDEO_POKER, FLUSH | {"decisions": "hold 2H 2H 8H JH QH"}, "held twice"),
        (VIDEO_POKER, FLUSH | {"seat": 2}, "only seat 1"),
        (
            THREE_CARD,
            {"stake": 5, "side_stake": 6, "cards": "7H 7D 3S", "decisions": "fold"},
            "may not exceed the ante",
        ),
        (THREE_CARD, {"cards": "7H 7D 3S", "decisions": "raise"}, "choose play or fold"),
        (THREE_CARD, {"cards": "7H 7D 3S", "decisions": "play"}, "house shows 3 cards"),
        (THREE_CARD_ONLINE, {"side_stake": 5, "decisions": "fold"}, "has 3 cards, not 0"),
    ],
)
def test_a_round_that_cannot_have_happened_is_refused(paytable, one_hand, cause):
    with pytest.raises(Refused, match=cause):
        play(paytable, **one_hand)


def test_walking_away_from_the_machines_card_still_picks():
    engine = engine_for(VIDEO_POKER)
    doubled = engine.act(deal("", hand(**FLUSH)), Action("double", 1))
    assert [action.name for action in engine.default_actions(doubled)] == ["pick"]
