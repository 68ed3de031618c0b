"""Side bets, finer lines, and the limits that a paytable can put on a prize."""

from dataclasses import replace
from fractions import Fraction

import pytest

from casino.refusals import Refused
from games.catalogue import analyst_for, engine_for
from games.deals import Action
from games.paytables.files import read_paytable, write_paytable
from games.paytables.review import better_hands_paying_less, differences, edges
from tests.support.play import (
    BLACKJACK,
    DEUCES,
    DOUBLE_BONUS,
    LET_IT_RIDE,
    SIX_CARD,
    STUD,
    STUD_DEALER,
    STUD_ROYAL,
    THREE_CARD,
    VIDEO_POKER,
    deal,
    hand,
    nets,
    play,
    varied,
    without,
)

THREE_CARD_BONUS = varied(
    LET_IT_RIDE,
    ("[pays.bonus]", '[pays.three_card_bonus]\npair = "1 to 1"\nstraight_flush = "40 to 1"\n\n[pays.bonus]'),
)
TENS = varied(VIDEO_POKER, ("jacks_or_better", "tens_or_better"))


def clipped(paytable, most):
    return varied(paytable, ("[rules]", f"[rules]\nmax_payout = {most}"))


def drawn(paytable, cards, stake=1):
    return play(paytable, cards=cards, decisions=f"hold {cards}", stake=stake)


@pytest.mark.parametrize(
    ("paytable", "wager", "stake", "edge"),
    [
        (BLACKJACK, "insurance", 1, 23 / 311),
        (BLACKJACK, "perfect_pairs", 1, 19 / 311),
        (BLACKJACK, "twenty_one_plus_three", 1, 0.046209697366),
        (SIX_CARD, "pair_plus", 1, 0.070950226244),
        (SIX_CARD, "six_card_bonus", 1, 0.102247904072),
        (DOUBLE_BONUS, "bet", 5, 0.010192165131),
        (DEUCES, "bet", 5, 0.002717053483),
        (THREE_CARD_BONUS, "three_card_bonus", 1, 1 - (2 * 3744 + 41 * 48) / 22_100),
    ],
)
def test_the_exact_edges(paytable, wager, stake, edge):
    assert float(analyst_for(paytable).odds(wager, 100 * stake).house_edge) == pytest.approx(edge, abs=1e-12)


@pytest.mark.parametrize(
    ("cards", "up", "pairs", "three"),
    [
        ("8S 8H", "2D", 6, -1),
        ("8S 8C", "8H", 12, 30),
        ("8S 8S", "8S", 25, 100),
        ("8S 2S", "8S", -1, 5),
        ("KS QS", "AS", -1, 40),
        ("KS 10H", "2D", -1, -1),
        ("2S 3H", "AD", -1, 10),
    ],
)
def test_blackjacks_side_bets_read_the_first_cards(cards, up, pairs, three):
    engine = engine_for(BLACKJACK)
    laid = engine.tidied(hand(f"{cards} 9C", bets={"Perfect Pairs": 1, "21+3": 1}))
    assert [result.net for result in engine.side_bets(laid, (up, "7H"))] == [100 * pairs, 100 * three]


def test_a_finer_line_that_is_left_out_pays_as_the_one_that_it_refines():
    royal = {"house": "JS 9D 4C", "cards": "AH KH QH", "decisions": "play", "side_stake": 10}
    assert [nets(play(each, **royal))["pair_plus"] for each in (SIX_CARD, THREE_CARD)] == [500_00, 400_00]
    no_kickers = varied(DOUBLE_BONUS, ('four_aces_with_kicker = "400 for 1"', ""))
    paid = [drawn(each, "AS AH AD AC 4S").payout for each in (DOUBLE_BONUS, no_kickers, VIDEO_POKER)]
    assert paid == [400_00, 160_00, 25_00]


@pytest.mark.parametrize(
    ("cards", "pays"),
    [
        ("AS AH AD AC 5S", 160),
        ("4S 4H 4D 4C AS", 160),
        ("2S 2H 2D 2C 3S", 160),
        ("4S 4H 4D 4C 5S", 80),
        ("5S 5H 5D 5C AS", 50),
    ],
)
def test_bonus_quads(cards, pays):
    assert drawn(DOUBLE_BONUS, cards).payout == 100 * pays


@pytest.mark.parametrize(
    ("cards", "line"),
    [
        ("AS KS QS JS 10S", "royal_flush"),
        ("2S 2H 2D 2C AS", "four_deuces"),
        ("2S 2H 2D KC AC", "wild_royal"),
        ("2S 2H 2D KC KH", "five_of_a_kind"),
        ("2H AS 3S 4S 5S", "straight_flush"),
        ("2H 2S 9S KS QS", "straight_flush"),
        ("2S 2H 2D 3C KH", "four_of_a_kind"),
        ("2S 9H 9D 3C 3H", "full_house"),
        ("2H AS 3S 4S 6S", "flush"),
        ("2H AS KD QS 10S", "straight"),
        ("2H 2S KD 8S 3S", "three_of_a_kind"),
        ("2H AS KD QS 3S", "less_than_three_of_a_kind"),
    ],
)
def test_with_wild_deuces_a_hand_is_the_best_that_it_can_make(cards, line):
    assert drawn(DEUCES, cards).hand == line


def test_tens_may_stand_in_place_of_jacks():
    assert [drawn(TENS, f"{rank}S {rank}H 2D 5C 7H").net for rank in ("9", "10", "A")] == [-1_00, 0, 0]
    assert analyst_for(TENS).odds("bet", 500).house_edge < analyst_for(VIDEO_POKER).odds("bet", 500).house_edge - 0.04


def test_the_six_card_bonus_needs_an_ante_and_after_a_fold_both_hands():
    engine, bonus = engine_for(SIX_CARD), {"six_card_bonus": 5}
    folded = engine.act(deal("", hand(bets=bonus)), Action("fold", 1))
    assert (engine.choices(folded, folded.hands[0]), engine.house_cards_due(folded)) == (("show",), 3)
    with pytest.raises(Refused, match="needs the main wager, the ante"):
        play(SIX_CARD, "JS 9D 4C", cards="7H 7D 3S", stake=0, side_stake=5, bets=bonus)


@pytest.mark.parametrize(
    ("decision", "house", "won"),
    [("", "", 40 + 25), ("fold", "", 25), ("fold", "JS 9D 4C", 25), ("fold", "7C 9D 4C", 250)],
)
def test_three_of_a_kind_is_sure_of_its_six_card_bonus_even_after_a_fold(decision, house, won):
    sevens = hand("7H 7D 7S", decision, bets={"six_card_bonus": 5})
    assert engine_for(SIX_CARD).already_won(deal(house, sevens), sevens) == 100 * won


def test_the_three_card_bonus_stands_after_a_pull():
    result = play(THREE_CARD_BONUS, "2D 9C", cards="AH KH QH", decisions="pull pull", bets={"three_card_bonus": 5})
    assert nets(result) == {"bet": -10_00, "three_card_bonus": 200_00}


@pytest.mark.parametrize(
    ("paytable", "side", "round"),
    [
        (THREE_CARD, "pair_plus", {"house": "JS 9D 4C", "cards": "7H 7D 3S", "decisions": "play"}),
        (LET_IT_RIDE, "bonus", {"house": "JS 9D", "cards": "7H 7D 3S", "decisions": "pull pull"}),
        (STUD, "progressive", {"house": STUD_DEALER, "cards": "8H 8D 3S 3C KD", "decisions": "raise"}),
    ],
)
def test_a_paytable_without_a_side_bets_section_does_not_offer_it(paytable, side, round):
    plain = read_paytable(write_paytable(without(paytable, f"pays.{side}")).encode())
    assert (engine_for(plain).wagers, plain.jackpot) == (engine_for(paytable).wagers[:1], None)
    assert play(plain, **round) == play(paytable, **round)
    for laid in ({"side_stake": 1}, {"bets": {side: 1}}):
        with pytest.raises(Refused, match=r"does not offer|offers no bet"):
            play(plain, **round, **laid)


def test_stake_and_side_stake_may_be_given_by_their_wagers_names_and_are_recorded_as_they_always_were():
    named = deal("JS 9D 4C", hand("7H 7D 3S", "play", stake=0, bets={"Pair Plus": 5, "ante": 10}))
    assert engine_for(THREE_CARD).placed(named) == deal("JS 9D 4C", hand("7H 7D 3S", "play", side_stake=5))


def test_max_payout_clips_the_main_wager_of_any_game():
    three = play(clipped(THREE_CARD, 30), "QS 9D 4C", cards="7H 7D 7S", decisions="play", side_stake=10)
    assert (nets(three), three.clipped) == ({"ante": 30_00, "pair_plus": 300_00}, 30_00)
    (stud,) = engine_for(clipped(STUD, 1000)).settle(deal(STUD_DEALER, STUD_ROYAL))
    assert (nets(stud), stud.clipped) == ({"ante": 1000_00, "progressive": 49_999_00}, 1005_00)
    poker = drawn(clipped(VIDEO_POKER, 1000), "AS KS QS JS 10S", stake=5)
    assert (poker.net, poker.payout, poker.clipped) == (995_00, 1000_00, 3000_00)


def test_a_clip_that_takes_the_profit_out_of_playing_changes_best_play():
    analyst, queen_high = analyst_for(clipped(THREE_CARD, 10)), hand("QS 7D 3C")
    assert [analyst.best_action(hand("QS 7D 3C", stake=stake), ()).name for stake in (5, 20)] == ["play", "fold"]
    assert analyst_for(THREE_CARD).best_action(queen_high, ()).name == "play"


def test_at_most_leaves_the_rest_of_a_share_in_the_pool_and_is_priced():
    bounded = varied(STUD, ("at_least = 50000 }", "at_least = 50000, at_most = 100000 }"))
    (result,) = engine_for(bounded).settle(deal(STUD_DEALER, STUD_ROYAL, meter=150_000))
    assert (result.jackpot, result.from_meter) == (100_000_00, 100_000_00)
    analyst, meter = analyst_for(bounded), 150_000_00
    lost = analyst_for(STUD).mean("progressive", 100, meter) - analyst.mean("progressive", 100, meter)
    assert lost == Fraction(4 * 50_000_00, 2_598_960)
    assert analyst.odds("progressive", 100, meter).mean == analyst.mean("progressive", 100, meter)


def test_a_finer_line_is_warned_of_only_if_it_pays_less_than_the_one_that_it_refines():
    stingy = varied(DOUBLE_BONUS, ('four_aces = "160', 'four_aces = "40'))
    assert list(better_hands_paying_less(stingy)) == ["Bet: four aces pays less than four of a kind."]


def test_terms_that_a_script_makes_need_not_name_the_side_bets_that_they_lack():
    terms = replace(THREE_CARD, pays={name: THREE_CARD.pays[name] for name in ("ante_bonus", "pair_plus")})
    assert (differences(THREE_CARD, terms), list(better_hands_paying_less(terms))) == ([], [])
    assert (write_paytable(terms), edges(terms)) == (write_paytable(THREE_CARD), edges(THREE_CARD))
