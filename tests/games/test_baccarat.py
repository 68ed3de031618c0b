from fractions import Fraction

import pytest

from casino.refusals import Refused
from games.baccarat.roads import roads
from games.baccarat.tableau import banker_draws
from games.catalogue import analyst_for, engine_for
from tests.support.play import BACCARAT, deal, nets, play, varied, without

NO_COMMISSION = varied(BACCARAT, ('win = "19 to 20"', 'win = "1 to 1"\nwin_on_six = "1 to 2"'))
EVERY_BET = dict.fromkeys(("player", "banker", "tie", "player_pair", "banker_pair"), 10)


def coup(cards, bets=EVERY_BET, paytable=BACCARAT):
    return play(paytable, cards, stake=0, bets=bets)


def test_the_bankers_third_card():
    draws = {banker: "".join(str(n) for n in range(10) if banker_draws(banker, n)) for banker in range(8)}
    assert draws == dict.fromkeys((0, 1, 2), "0123456789") | {3: "012345679", 4: "234567", 5: "4567", 6: "67", 7: ""}
    assert [banker for banker in range(8) if banker_draws(banker, None)] == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("cards", "says"),
    [
        ("2S 4D 3H 5C 9D", "Both stand on a natural 9, so 9D is a card too many"),
        ("2S KD 3H 3C 8D 4C", "The banker stands on 3 against a third card of 8, so 4C is a card too many"),
        ("KS 2D 6H 4C 2C", "The banker stands on 6 when the player stands on 6, so 2C is a card too many"),
        ("AS 10D AS KC 7H 4H 2S", "2S is a card too many"),
        ("2S KD 3H 7C", "The player draws on 5, so a card is missing"),
        ("2S KD 3H 3C 9D", "The banker draws on 3 against a third card of 9, so a card is missing"),
        ("2S KD", "2 cards are missing"),
    ],
)
def test_a_card_too_many_or_too_few_is_refused_with_the_rule(cards, says):
    with pytest.raises(Refused, match=says) as caught:
        coup(cards)
    assert (caught.value.code, caught.value.field) == ("wrong_card_count", "house_cards")


def test_a_tie_pushes_the_two_sides_and_a_pair_goes_by_the_first_two_cards():
    result = coup("4S KD 4H 8C")
    assert nets(result) == {"player": 0, "banker": 0, "tie": 80_00, "player_pair": 110_00, "banker_pair": -10_00}
    assert coup("2S 7D 3H KC 3D", {"player_pair": 5}).net == -5_00


def test_a_win_on_six_pays_its_own_line_or_else_as_any_win():
    on_six, on_seven = "KS 2D 5H 4C KD", "KS 2D 6H 5C"
    assert [coup(cards, {"banker": 10}, NO_COMMISSION).net for cards in (on_six, on_seven)] == [5_00, 10_00]
    assert coup(on_six, {"banker": 10}).net == 9_50


def test_a_card_may_come_as_often_as_there_are_decks():
    assert coup("4S 4S 4S 4S").hand == "tie at 8"
    with pytest.raises(Refused, match="4S appears 4 times, in a shoe of 3 decks"):
        coup("4S 4S 4S 4S", paytable=varied(BACCARAT, ("decks = 8", "decks = 3")))


def test_a_bet_that_is_left_out_is_not_offered():
    plain = without(BACCARAT, "pays.player_pair", "pays.banker_pair")
    assert engine_for(plain).wagers == ("player", "banker", "tie")
    with pytest.raises(Refused, match=r"offers no bet “player_pair”\. It offers: player, banker, tie"):
        coup("4S KD 4H 8C", paytable=plain)


def test_a_result_with_no_bets_must_still_follow_the_rules():
    assert engine_for(BACCARAT).settle(deal("2S 4D 3H 5C")) == []
    with pytest.raises(Refused, match="too many"):
        engine_for(BACCARAT).settle(deal("2S 4D 3H 5C 9D"))


@pytest.mark.parametrize(
    ("paytable", "wager", "edge"),
    [
        (BACCARAT, "banker", 0.010579057842),
        (NO_COMMISSION, "banker", 0.014581044640),
        (BACCARAT, "player", 0.012350813289),
        (BACCARAT, "tie", 0.143596287787),
    ],
)
def test_the_exact_edges(paytable, wager, edge):
    assert float(analyst_for(paytable).odds(wager, 100).house_edge) == pytest.approx(edge, abs=1e-12)


def test_the_ways_to_deal_six_cards():
    analyst = analyst_for(BACCARAT)
    odds = analyst.odds("player", 100)
    ways = {net: ways for _, net, ways in odds.outcomes}
    assert (odds.ways, ways[-100], ways[100]) == (4_998_398_275_503_360, 2_292_252_566_437_888, 2_230_518_282_592_256)
    assert {analyst.odds(pair, 100).house_edge for pair in ("player_pair", "banker_pair")} == {Fraction(43, 415)}


def test_the_roads_of_a_shoe_worked_by_the_rules():
    names = {"B": "banker", "P": "player", "T": "tie"}
    beads, big, eye, small, pig = roads([names[letter] for letter in "TBBPTTPPBPPBBBBBBBP"])
    assert (beads.marks[7][:2], beads.marks[0].label) == ((1, 1), "T")
    assert [(mark.x, mark.y, mark.label) for mark in big.marks if mark.label] == [(0, 0, "1"), (1, 0, "2")]
    assert [mark[:2] for mark in big.marks[-3:]] == [(4, 5), (5, 5), (5, 0)]
    # The columns are 2, 3, 1, 2, 7 and 1 long.
    told = ["".join(mark.colour[0] for mark in road.marks) for road in (eye, small, pig)]
    assert told == ["rbbbbbrbrrrrb", "brbbrrrrrb", "rrrrbrrrb"]
