from collections import Counter, deque
from fractions import Fraction
from itertools import combinations

import pytest

from casino.refusals import Refused
from games.catalogue import analyst_for, engine_for
from tests.support.play import DOUBLE_ZERO, ROULETTE, chips, deal, nets, play, varied


def spin(outcome, bets, paytable=ROULETTE):
    return play(paytable, outcome=outcome, stake=0, bets=bets)


def winners(bet, paytable=ROULETTE):
    return " ".join(n for n in engine_for(paytable).outcomes if spin(n, {bet: 1}, paytable).net > 0)


@pytest.mark.parametrize(
    ("bet", "covers"),
    [
        ("red", "1 3 5 7 9 12 14 16 18 19 21 23 25 27 30 32 34 36"),
        ("black", "2 4 6 8 10 11 13 15 17 20 22 24 26 28 29 31 33 35"),
        ("even", " ".join(map(str, range(2, 37, 2)))),
        ("odd", " ".join(map(str, range(1, 37, 2)))),
        ("low", " ".join(map(str, range(1, 19)))),
        ("high", " ".join(map(str, range(19, 37)))),
        ("dozen 2", " ".join(map(str, range(13, 25)))),
        ("column 1", "1 4 7 10 13 16 19 22 25 28 31 34"),
        ("Six line 18-17-16-15-14-13", "13 14 15 16 17 18"),
        ("corner 21, 17, 20, 18", "17 18 20 21"),
        ("STRAIGHT 07", "7"),
    ],
)
def test_what_a_bet_covers(bet, covers):
    assert winners(bet) == winners(bet, DOUBLE_ZERO) == covers


@pytest.mark.parametrize(
    ("paytable", "by_the_zeros"),
    [
        (ROULETTE, "straight 0; split 0 1; split 0 2; split 0 3; street 0 1 2; street 0 2 3; corner 0 1 2 3"),
        (
            DOUBLE_ZERO,
            "straight 0; straight 00; split 0 00; split 0 1; split 0 2; split 00 2; split 00 3; "
            "street 0 1 2; street 0 00 2; street 00 2 3; top_line 0 00 1 2 3",
        ),
    ],
)
def test_the_layout_has_these_bets_and_no_others(paytable, by_the_zeros):
    engine = engine_for(paytable)
    with_a_zero = {bet for bet in engine.every_bet if {"0", "00"} & {*bet.split()}}
    assert with_a_zero == {*by_the_zeros.split("; ")}
    assert Counter(engine.wager_of(bet) for bet in {*engine.every_bet} - with_a_zero) == {
        "straight": 36,
        "split": 57,
        "street": 12,
        "corner": 22,
        "six_line": 11,
    } | {"dozen": 3, "column": 3, "even_money": 6}


def test_two_numbers_make_a_split_only_if_they_touch():
    for low, high in combinations(range(1, 37), 2):
        touch = high - low == 3 or (high - low == 1 and low % 3 != 0)
        assert (f"split {low} {high}" in engine_for(ROULETTE).places) == touch


@pytest.mark.parametrize(
    ("bet", "says"),
    [
        ("split 3 4", "a split needs two pockets that touch"),
        ("split 17 17", "a split needs"),
        ("street 2 3 4", "a street needs a row of three"),
        ("corner 3 4 6 7", "a corner needs four pockets that meet"),
        ("six_line 1 2 3 7 8 9", "a six line needs two rows that touch"),
        ("straight 37", "no pocket “37”"),
        ("straight 00", "no pocket “00”"),
        ("straight -1", "no pocket “-1”"),
        ("straight 1.5", "no pocket “1.5”"),
        ("straight", "a straight needs one pocket"),
        ("dozen 4", "a dozen needs 1, 2 or 3"),
        ("top_line 0 00 1 2 3", "roulette does not offer top line"),
        ("even_money", "red, black, odd, even, low or high"),
        ("red 1", "A bet is one of straight, split"),
        ("voisins", "A bet is one of"),
    ],
)
def test_numbers_that_make_no_bet_are_refused(bet, says):
    with pytest.raises(Refused, match=says) as caught:
        spin("17", {bet: 5})
    assert (caught.value.code, caught.value.field, caught.value.seat) == ("bad_bet", "bets", 1)


def test_one_bet_in_two_spellings_is_refused_and_so_cannot_slip_under_a_limit():
    with pytest.raises(Refused, match="“split 17 20” twice"):
        spin("17", {"split 17 20": 5, "split 20 17": 5})


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"outcome": "00"}, "“00” is not a pocket: this wheel has 0 to 36."),
        ({"outcome": ""}, "needs its outcome"),
        ({"house": "AS"}, "Roulette has no cards"),
        ({"cards": "AS KS"}, "no cards of its own"),
        ({"decisions": "hit"}, "no decisions"),
        ({"stake": 5}, "a stake needs the name of its bet"),
        ({"seat": 11}, "seats 1 to 10"),
    ],
)
def test_a_spin_that_cannot_have_happened(change, says):
    with pytest.raises(Refused, match=says):
        play(ROULETTE, **{"outcome": "17", "stake": 0, "bets": {"red": 5}} | change)


def test_la_partage_returns_half_of_an_even_money_bet_on_either_zero_and_that_is_no_payout():
    sharing = varied(DOUBLE_ZERO, ("false", "true"))
    for result in (spin("0", {"red": "7.35"}), spin("00", {"red": "7.35"}, sharing)):
        assert (result.net, result.payout) == (-3_68, 0)
    assert spin("0", {"red": "7.35"}, DOUBLE_ZERO).net == -7_35


def test_max_payout_clips_all_of_a_seats_bets_together_and_the_cap_goes_by_what_was_won():
    result = spin(
        "17",
        {"black": 100, "straight 17": 10, "split 17 20": 10},
        varied(ROULETTE, ("[rules]", "[rules]\nmax_payout = 400")),
    )
    assert nets(result) == {"straight 17": 350_00, "split 17 20": 50_00, "black": 0}
    assert (result.payout, result.clipped, result.is_over(619_99), result.is_over(620_00)) == (
        400_00,
        220_00,
        True,
        False,
    )


def test_a_result_needs_no_bets_but_a_round_needs_one_or_the_other():
    engine = engine_for(ROULETTE)
    assert engine.settle(deal("", outcome="4")) == []
    with pytest.raises(Refused, match="at least one hand, or a result"):
        engine.settle(deal(""))


@pytest.mark.parametrize(
    ("paytable", "usual", "others"),
    [
        (ROULETTE, Fraction(1, 37), {"even_money": Fraction(1, 74)}),
        (DOUBLE_ZERO, Fraction(2, 38), {"top_line": Fraction(3, 38)}),
    ],
)
def test_the_exact_edges(paytable, usual, others):
    analyst = analyst_for(paytable)
    edges = {wager: analyst.odds(wager, 100).house_edge for wager in analyst.engine.wagers}
    assert edges == dict.fromkeys(paytable.pays["bets"], usual) | others


def test_each_chip_is_drawn_on_the_boxes_that_it_covers():
    engine = engine_for(DOUBLE_ZERO)
    layout = engine.layout(engine.placed(deal("", chips(dict.fromkeys(engine.every_bet, 1)), outcome="00")))
    assert [box.label for box in layout.boxes if box.has_won] == ["00"]
    assert len({chip[:2] for chip in layout.chips}) == len(layout.chips) == 161
    for chip in (chip for chip in layout.chips if chip.bet.startswith(("straight", "split", "corner"))):
        under = {b.label for b in layout.boxes if 0 <= chip.x - b.x <= b.width and 0 <= chip.y - b.y <= b.height}
        assert under == {*chip.bet.split()[1:]}


@pytest.mark.parametrize(
    ("call", "first", "last", "chips"),
    [("voisins", "22", "25", 9), ("tiers", "27", "33", 6), ("zero_game", "12", "15", 4)],
)
def test_a_call_bet_covers_its_arc_of_the_wheel(call, first, last, chips):
    cloth = engine_for(ROULETTE).empty_layout()
    wheel, covers = deque(cloth.wheel), {place.bet: place.covers for place in cloth.places}
    wheel.rotate(-wheel.index(first))
    assert {pocket for bet in cloth.calls[call] for pocket in covers[bet]} == {*list(wheel)[: wheel.index(last) + 1]}
    assert sum(cloth.calls[call].values()) == chips


def test_the_three_calls_share_out_the_wheel_and_two_zeros_have_none():
    cloth, other = engine_for(ROULETTE).empty_layout(), engine_for(DOUBLE_ZERO)
    covered = [{n for bet in cloth.calls[call] for n in bet.split()[1:]} for call in ("voisins", "tiers", "orphelins")]
    assert sorted(n for arc in covered for n in arc) == sorted(cloth.wheel)
    assert (other.empty_layout().calls, sorted(other.empty_layout().wheel)) == ({}, sorted(other.outcomes))
