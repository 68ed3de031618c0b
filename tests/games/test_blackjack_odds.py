import json
from collections import Counter

import pytest

from games.cards import DECK, POINTS, read_cards
from games.catalogue import analyst_for
from games.odds.analyst import Spot
from reports.simulation.croupier import Croupier, Players
from tests.support.floor import run
from tests.support.play import BLACKJACK, HOLE_CARD, blackjack_with, deal, hand, varied

WITH_A_HOLE = varied(BLACKJACK, ("hole_card = false", "hole_card = true"))


def edge_of(paytable, stake=1_00):
    return float(analyst_for(paytable).odds("bet", stake).house_edge)


def cost(paytable, cards, decisions, up):
    played = deal(up, hand(cards, decisions))
    return [round(float(each.cost) / 10_00, 3) for each in analyst_for(paytable).misplays(played, played.hands[0])]


@pytest.mark.parametrize(
    ("paytable", "edge"),
    [
        (BLACKJACK, 0.005140564553),
        (WITH_A_HOLE, 0.004028702361),
        (HOLE_CARD, 0.005271915469),
        (varied(HOLE_CARD, ('"3 to 2"', '"6 to 5"')), 0.018868811784),
    ],
)
def test_the_exact_edges(paytable, edge):
    assert edge_of(paytable) == pytest.approx(edge, abs=1e-12)


# The edges come from a separate program in C, which plays out every hand card by card.
@pytest.mark.parametrize(
    ("decks", "hits_soft_17", "hole_card", "double_on", "double_after_split", "split_to", "surrender", "pays", "edge"),
    [
        (1, 0, 1, "any", 1, 4, 1, "3 to 2", -0.002039823130),
        (1, 1, 0, "10-11", 0, 5, 0, "3 to 2", 0.005399870090),
        (1, 1, 1, "9-11", 0, 2, 1, "6 to 5", 0.016711798534),
        (2, 1, 1, "10-11", 1, 3, 0, "3 to 2", 0.006213864285),
        (2, 0, 0, "9-11", 1, 4, 0, "2 to 1", -0.018907985612),
        (3, 0, 1, "any", 0, 1, 1, "1 to 1", 0.030638088235),
        (4, 1, 0, "any", 1, 2, 0, "7 to 5", 0.011731626509),
        (5, 0, 0, "10-11", 0, 3, 0, "3 to 2", 0.008124011066),
        (7, 1, 1, "9-11", 1, 5, 1, "3 to 2", 0.006454231700),
        (8, 0, 1, "any", 1, 4, 1, "3 to 2", 0.003547628369),
        (8, 1, 0, "any", 0, 4, 0, "6 to 5", 0.022563736983),
    ],
)
def test_the_edge_of_any_rules_and_what_each_rule_adds_to_it(
    decks, hits_soft_17, hole_card, double_on, double_after_split, split_to, surrender, pays, edge
):
    paytable = blackjack_with(decks, hits_soft_17, hole_card, double_on, double_after_split, split_to, surrender, pays)
    assert edge_of(paytable) == pytest.approx(edge, abs=1e-12)
    assert sum(effect.adds for effect in analyst_for(paytable).rule_effects()) == pytest.approx(edge, abs=1e-12)


def test_a_rule_that_is_as_in_the_standard_game_adds_nothing():
    adding = {effect.rule: effect.adds for effect in analyst_for(BLACKJACK).rule_effects() if effect.adds}
    assert adding == pytest.approx({"the_standard_game": 0.004028702361, "hole_card": 0.001111862192}, abs=1e-11)


def test_the_edge_at_an_odd_stake_has_the_half_penny_that_a_blackjack_loses():
    paid = 2 * 24 * 96 / (312 * 311) * (1 - 2 * 23 * 95 / (310 * 309))
    assert edge_of(BLACKJACK, 1_01) - edge_of(BLACKJACK) == pytest.approx(paid * 0.5 / 101, abs=1e-12)


@pytest.mark.parametrize(
    ("paytable", "cards", "earlier", "up", "best"),
    [
        (WITH_A_HOLE, "10S 6D", "", "KH", "hit"),
        (WITH_A_HOLE, "4S 5D 7C", "hit", "KH", "stand"),  # sixteen too, but the small cards are gone
        (WITH_A_HOLE, "6S 5D", "", "KH", "double"),
        (BLACKJACK, "6S 5D", "", "KH", "hit"),  # the dealer's blackjack would take the double
        (BLACKJACK, "8S 8D", "", "KH", "hit"),
        (BLACKJACK, "10S 10D", "", "AH", "decline"),
        (HOLE_CARD, "10S 6D", "", "KH", "surrender"),
        (HOLE_CARD, "8S 8D 8C", "split", "KH", "split"),
        (HOLE_CARD, "8S 8D 7C", "split", "KH", "hit"),  # unsplit, it would surrender
    ],
)
def test_best_play(paytable, cards, earlier, up, best):
    assert analyst_for(paytable).best(Spot(10_00, read_cards(cards), (up,), tuple(earlier.split()))) == best


def test_each_choice_is_priced_against_best_play_and_insurance_only_by_its_own_edge():
    assert cost(BLACKJACK, "8S 8D 3H 9D KC", "split double stand", "6H") == []
    assert cost(BLACKJACK, "10S 9D", "insure stand", "AH") == []
    assert cost(WITH_A_HOLE, "10S 10D KC", "hit", "6H") == [pytest.approx(0.703 + 0.852, abs=0.005)]
    assert len(cost(BLACKJACK, "10S 10D 9C 5H", "split stand stand", "7H")) == 2


def test_standing_on_nothing_is_worth_the_dealers_chance_of_busting_counted_card_by_card():
    left = Counter(POINTS[card] for card in DECK * 6) - Counter([10, 2, 7])

    def busts(hard, has_ace):
        if hard > 21 or hard + 10 * (has_ace and hard <= 11) >= 17:
            return hard > 21
        chance = 0
        for card, copies in list(left.items()):
            share = copies / left.total()
            left[card] -= 1
            chance += share * busts(hard + card, has_ace or card == 1)
            left[card] += 1
        return chance

    stood = analyst_for(BLACKJACK).prospect(Spot(1_00, ("10S", "2D"), ("7H",)), "stand")
    assert float(stood.mean) == pytest.approx(100 * (2 * busts(7, False) - 1), abs=1e-9)


def test_the_spread_and_what_seats_share_agree_with_dealt_play():
    croupier = Croupier(BLACKJACK, Players(7, [1_00], side_bets=0), seed=1)
    rounds = [[each.net / 100 for each in croupier.engine.settle(croupier.play())] for _ in range(4000)]
    squares, shared = sum(net**2 for nets in rounds for net in nets), sum(sum(nets) ** 2 for nets in rounds)
    assert squares / 28_000 == pytest.approx(croupier.analyst.odds("bet", 100).standard_deviation ** 2, rel=0.03)
    assert (shared - squares) / 42 / 4000 == pytest.approx(croupier.analyst.seat_covariance("bet"), rel=0.08)


def test_odds_lists_what_a_paytable_offers_with_the_rules_effects_and_the_chart():
    odds = json.loads(run("odds", "hole-card-blackjack", "--format=json"))
    assert (list(odds["wagers"]), odds["basis"]) == (["bet", "insurance"], "off the top of a full shoe, for one seat")
    assert " ".join(odds["best_play"]["rows"]["Soft 18"]) == "Ds Ds Ds Ds Ds S S H H H"
    assert " ".join(odds["best_play"]["rows"]["Hard 15"]) == "S S S S S H H H Rh* Rh"
    assert "Hits soft 17 yes no +0.2125%" in " ".join(run("odds", "hole-card-blackjack").split())
    assert list(json.loads(run("odds", "deuces-wild", "--format=json"))["wagers"]) == ["bet"]
