import random

import pytest

from casino.refusals import Conflict, Refused
from games.cards import read_cards
from games.catalogue import engine_for
from games.deals import Action
from games.shoe import Shoe
from tests.support.play import BLACKJACK, HOLE_CARD, blackjack_with, deal, hand, nets, play, varied, without

TIGHT = varied(BLACKJACK, ('"any"', '"9-11"'), ("after_split = true", "after_split = false"), ("to = 4", "to = 2"))
ONE_DECK = varied(BLACKJACK, ("decks = 6", "decks = 1"))


@pytest.mark.parametrize(
    ("paytable", "cards", "decisions", "house", "net", "payout"),
    [
        (BLACKJACK, "AS KD", "", "AH KS", 0, 0),
        (BLACKJACK, "AS KD", "decline", "AH 5S", 15, 15),
        (BLACKJACK, "AS KD", "insure", "AH 5S", 10, 15),  # even money
        (BLACKJACK, "AS KD", "insure", "AH KS", 10, 10),
        (BLACKJACK, "7S 7D 7C", "hit", "KH AS", -10, 0),
        (BLACKJACK, "7S 7D 7C", "hit", "KH 5S 6D", 0, 0),
        (BLACKJACK, "AS 2D 9C 5H", "hit hit stand", "6H KS 9D", 10, 10),
        (BLACKJACK, "KS 6D 9C", "hit", "6H KS 9D", -10, 0),  # a bust loses though the dealer busts too
        (BLACKJACK, "KS 6D 9C", "hit", "6H KS", -10, 0),
        (BLACKJACK, "KS QD AH 9C", "split stand", "KH AS", -20, 0),
        (BLACKJACK, "KS QD AH 9C", "split stand", "KH QS", 0, 10),
        (BLACKJACK, "AS AD AH AC", "split", "6H KS 9D", 20, 20),
        # The newest split comes first: 8S-3C-KD doubled, 8H-10S, then 8D-9H.
        (BLACKJACK, "8S 8D 8H 3C KD 10S 9H", "split split double stand stand", "8C KH", 10, 20),
        (BLACKJACK, "8S 8D 8H 8C 8S KS KD KH", "split split split stand stand stand stand", "7C KH", 20, 30),
        (HOLE_CARD, "10S 9D", "insure", "AH KS", 0, 10),
        (HOLE_CARD, "10S 6D", "decline surrender", "AH 6S", -5, 0),
        (HOLE_CARD, "10S 6D KC", "hit", "KH", -10, 0),
        (TIGHT, "5S 4D KC", "double", "7H KS", 20, 20),
    ],
)
def test_what_a_hand_of_ten_pounds_is_paid(paytable, cards, decisions, house, net, payout):
    result = play(paytable, house, cards=cards, decisions=decisions)
    assert (result.net, result.payout) == (100 * net, 100 * payout)


@pytest.mark.parametrize(
    ("paytable", "cards", "decisions", "house", "field", "says"),
    [
        (
            BLACKJACK,
            "7S 7D 7C 2H",
            "hit hit",
            "9H KS",
            "decisions",
            r"\(21\) has no decision at 21 or more, so it cannot “hit”",
        ),
        (BLACKJACK, "AS KD", "stand", "9H", "decisions", "no decision at 21"),
        (BLACKJACK, "10S 8D", "stand", "6H KS", "house_cards", "The dealer must draw on 16, so a card is missing"),
        (HOLE_CARD, "10S 8D", "stand", "6H AS", "house_cards", "must draw on soft 17"),
        (BLACKJACK, "10S 8D", "stand", "6H AS 3C", "house_cards", "stands on soft 17, so 3C is a card too many"),
        (BLACKJACK, "KS 6D 9C", "hit", "9H KS 2D", "house_cards", "stands on 19"),
        (BLACKJACK, "AS KD", "", "KH", "house_cards", "A blackjack against KH needs the dealer's second card"),
        (BLACKJACK, "KS 6D 9C", "insure hit", "AH", "house_cards", "Insurance needs the dealer's second card"),
        (BLACKJACK, "10S 8D", "stand", "", "house_cards", "needs the dealer's up card"),
        (BLACKJACK, "10S 8D", "", "9H KS", "decisions", "needs a decision: hit or stand or double"),
        (BLACKJACK, "10S 2D", "hit", "9H KS", "cards", "needs another card"),
        (BLACKJACK, "10S 2D 5C", "stand", "9H KS", "cards", "has stood, so 5C is a card too many"),
        (BLACKJACK, "6S 5D 2C 4H", "double hit", "9H KS", "decisions", "has doubled"),
        (BLACKJACK, "2S 3D 6C KH", "hit double", "9H KS", "decisions", "only for two cards"),
        (BLACKJACK, "9S 8D 2C 2H", "split", "9H KS", "decisions", "not of one value"),
        (BLACKJACK, "AS AD 5C 2H 4D", "split hit", "9H KS", "decisions", "is a split ace"),
        (BLACKJACK, "AS AD AC 2H 4D", "split split", "9H KS", "decisions", "is a split ace"),
        (BLACKJACK, "10S 6D", "surrender", "KH", "decisions", "has no surrender"),
        (BLACKJACK, "10S 8D", "insure stand", "KH KS", "decisions", "only under an ace"),
        (BLACKJACK, "10S 8D", "stick", "KH KS", "decisions", "the decisions are hit, stand"),
        (BLACKJACK, "10S", "", "KH KS", "cards", "starts with 2 cards"),
        (HOLE_CARD, "10S 8D", "stand", "KH AS", "decisions", "ends the round before any decision"),
        (HOLE_CARD, "8S 8D 8H KS", "split surrender", "KH 7S", "decisions", "it has been split"),
        (TIGHT, "AS 8D 2C", "double", "6H AS", "decisions", "only a hard 9 to 11 may"),
        (TIGHT, "8S 8D 3C 9H KS", "split double stand", "6H AS", "decisions", "no double after a split"),
        (TIGHT, "8S 8D 8C", "split split", "6H AS", "decisions", "2 hands at most"),
        (
            without(BLACKJACK, "pays.insurance"),
            "10S 8D",
            "insure stand",
            "AH 9S",
            "decisions",
            "does not offer insurance",
        ),
        (ONE_DECK, "10S 10S", "stand", "AH 9S", "cards", "10S appears twice"),
    ],
)
def test_a_hand_that_cannot_have_happened_gets_its_place_and_cause(paytable, cards, decisions, house, field, says):
    with pytest.raises(Refused, match=says) as caught:
        play(paytable, house, cards=cards, decisions=decisions)
    assert caught.value.field == field


def test_insurance_is_a_wager_of_its_own_at_half_the_stake_rounded_down_and_a_double_adds_nothing_to_the_unit():
    result = play(BLACKJACK, "AH KS", stake="7.35", cards="6S 5D 9C", decisions="insure double")
    assert [(w.wager, w.stake, w.net) for w in result.wagers] == [("bet", 7_35, -14_70), ("insurance", 3_67, 7_34)]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"stake": 0, "bets": {"perfect_pairs": 5}}, "Perfect Pairs needs the main wager"),
        ({"bets": {"insurance": 5}}, "It is the choice “insure”"),
        ({"bets": {"bet": 5}}, "“bet” twice"),
        ({"side_stake": 5}, "a side bet needs the name of its bet"),
    ],
)
def test_bets_that_cannot_be_laid(change, says):
    with pytest.raises(Refused, match=says):
        play(BLACKJACK, "9H KS", cards="10S 10D", decisions="stand", **change)


def test_max_payout_clips_the_winnings_of_all_a_seats_hands_and_no_side_bet():
    clipping = varied(BLACKJACK, ("[rules]", "[rules]\nmax_payout = 25"))
    result = play(clipping, "7H QS", cards="8S 8S 3H 9D KC", decisions="split double stand", bets={"perfect_pairs": 5})
    assert (nets(result), result.clipped) == ({"bet": 25_00, "perfect_pairs": 125_00}, 5_00)


class Table:
    def __init__(self, paytable, seats=(1, 2), shoe=None):
        self.engine, self.deal = engine_for(paytable), deal("", *(hand(seat=seat) for seat in seats))
        self.shoe = shoe and Shoe([read_cards(shoe)])
        self.turn()

    def do(self, name, seat=None, cards=""):
        self.deal = self.engine.act(self.deal, Action(name, seat, read_cards(cards)))
        return self.turn()

    def turn(self):
        self.deal = self.engine.turn_cards(self.deal, self.shoe) if self.shoe else self.deal
        return self

    @property
    def choices(self):
        return [" ".join(self.engine.choices(self.deal, each)) for each in self.deal.hands]


def test_the_server_deals_round_the_table_and_seats_play_in_their_order():
    table = Table(HOLE_CARD, (5, 2), shoe="8S 10D 6H 8C 7D KS 3H 9C 2D")
    assert [each.cards for each in table.deal.hands] == [("10D", "7D"), ("8S", "8C")]
    assert (table.deal.house_cards, table.choices) == (("6H",), ["", "hit stand double split surrender"])
    with pytest.raises(Refused, match="Seat 5 cannot stand now"):
        table.do("stand", 5)
    assert table.do("split", 2).choices == ["", "hit stand double"]
    table.do("stand", 2).do("stand", 2).do("stand", 5)
    assert (table.deal.hands[1].cards, table.deal.house_cards) == (("8S", "8C", "3H", "9C"), ("6H", "KS", "2D"))


def test_a_blackjack_in_the_hole_stays_hidden_until_every_seat_has_answered_for_insurance():
    table = Table(HOLE_CARD, shoe="8S 10D AH 8C 7D KS")
    assert table.do("insure", 2).deal.house_cards == ("AH",)
    assert table.choices == ["insure decline", ""]
    assert table.do("decline", 1).deal.house_cards == ("AH", "KS")
    assert [result.net for result in table.engine.settle(table.deal)] == [-10_00, 0]


def test_dealt_by_hand_the_hole_card_is_shown_early_only_if_it_makes_a_blackjack():
    def dealt():
        return Table(HOLE_CARD, [1]).do("show", 1, "10S 2D").do("show", cards="KH")

    assert dealt().engine.is_finished(dealt().do("show", cards="AS").deal)
    with pytest.raises(Refused, match="stays face down"):
        dealt().do("show", cards="9S")
    with pytest.raises(Refused, match="ends the round before any decision"):
        dealt().do("stand", 1).do("show", cards="AS")
    played = dealt().do("hit", 1, "7C").do("stand", 1).do("show", cards="KH 2S 6D")
    assert played.engine.settle(played.deal)[0].net == 10_00


def test_a_player_who_walks_away_declines_and_stands():
    table = Table(BLACKJACK, [1], shoe="8S AH 4C 7D")
    while not table.engine.is_finished(table.deal):
        action = next(table.engine.default_actions(table.deal))
        table.do(action.name, action.seat, " ".join(action.cards))
    assert table.deal.hands[0].decisions == ("decline", "stand")


def test_a_full_table_that_draws_all_it_can_from_one_deck_can_always_stand():
    engine, ran_short = engine_for(blackjack_with(1, 1, 0, "any", 1, 5, 0, "3 to 2")), 0
    for seed in range(150):
        shoe = Shoe(source=random.Random(seed), pack=engine.pack)
        played = engine.turn_cards(deal("", *(hand(seat=seat) for seat in range(1, 8))), shoe)
        while waiting := next((each for each in played.hands if engine.choices(played, each)), None):
            greediest = "split" if "split" in engine.choices(played, waiting) else "hit"
            try:
                played = engine.turn_cards(engine.act(played, Action(greediest, waiting.seat)), shoe)
            except Conflict:
                played, ran_short = engine.turn_cards(engine.act(played, Action("stand", waiting.seat)), shoe), 1
        assert len(engine.settle(played)) == 7
    assert ran_short
