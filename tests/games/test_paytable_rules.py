"""Rules that contradict each other, and hints that must not mislead."""

import pytest

from casino.refusals import Refused
from games.paytables.files import read_paytable, shipped_paytables, write_paytable
from games.paytables.review import better_hands_paying_less
from tests.support.play import BACCARAT, BLACKJACK, DEUCES, ROULETTE, STUD, THREE_CARD, VIDEO_POKER, varied

BET = "[pays.bet]"


@pytest.mark.parametrize(
    ("paytable", "old", "new", "field", "says"),
    [
        (BLACKJACK, "surrender = false", "surrender = true", "rules.surrender", "needs a hole card"),
        (BLACKJACK, '"any"', '"8-11"', "rules.double_on", "not one of “any”, “9-11”, “10-11”"),
        (BLACKJACK, "decks = 6", "decks = 0", "rules.decks", "from 1 to 8"),
        (BLACKJACK, 'blackjack = "3 to 2"', "", "pays.bet.blackjack", "missing"),
        (BACCARAT, 'win = "19 to 20"', 'win_on_six = "1 to 2"', "pays.banker.win", "missing"),
        (BACCARAT, 'tie = "8 to 1"', "", "pays.tie", "leave the section out"),
        (ROULETTE, "dozen =", 'top_line = "6 to 1"\ndozen =', "pays.bets.top_line", "two zeros"),
        (ROULETTE, "zeros = 1", "zeros = 3", "rules.zeros", "from 1 to 2"),
        (VIDEO_POKER, BET, f'{BET}\ntens_or_better = "1 for 1"', "pays.bet.jacks_or_better", "only one of the two"),
        (VIDEO_POKER, BET, f'{BET}\nwild_royal = "25 for 1"', "pays.bet.wild_royal", "needs wild deuces"),
        (DEUCES, BET, f'{BET}\ntwo_pair = "1 for 1"', "pays.bet.two_pair", "no such line when deuces are wild"),
        (
            STUD,
            "at_least = 5000 ",
            "at_least = 5000, at_most = 4000 ",
            "pays.progressive.straight_flush.at_most",
            "less than",
        ),
    ],
)
def test_rules_that_cannot_stand_get_their_key_and_cause(paytable, old, new, field, says):
    with pytest.raises(Refused, match=says) as caught:
        varied(paytable, (old, new))
    assert caught.value.field == field


@pytest.mark.parametrize(
    ("paytable", "key", "typed", "is_a_slip"),
    [
        (BLACKJACK, "hits_soft_17", "hit_soft_17", True),
        (BLACKJACK, "hole_card", "holecard", True),
        (ROULETTE, "zeros", "zeroes", True),
        (STUD, "at_least", "at_laest", True),
        (BLACKJACK, "hits_soft_17", "stands_soft_17", False),
        (BLACKJACK, "hits_soft_17", "hits_soft_18", False),
        (BLACKJACK, "hole_card", "no_hole_card", False),
        (BLACKJACK, "surrender", "early_surrender", False),
        (BLACKJACK, "twenty_one_plus_three", "twenty_one_plus_two", False),
        (STUD, "at_least", "at_max", False),
        (STUD, "four_of_a_kind", "five_of_a_kind", False),
        (VIDEO_POKER, "max_coins =", "min_coins =", False),
        (VIDEO_POKER, "jacks_or_better", "kings_or_better", False),
        (THREE_CARD, "pair_plus_at_most_ante", "pair_plus_at_least_ante", False),
    ],
)
def test_a_hint_is_given_for_a_slip_and_never_for_a_word_with_another_meaning(paytable, key, typed, is_a_slip):
    with pytest.raises(Refused, match=f"Did you mean {key}" if is_a_slip else "Choose from"):
        varied(paytable, (key, typed))


@pytest.mark.parametrize("paytable", shipped_paytables().values(), ids=shipped_paytables())
def test_a_shipped_paytable_draws_no_warning_and_is_written_as_it_is_read(paytable):
    again = read_paytable(write_paytable(paytable).encode())
    assert (again.rules, again.pays, again.shares) == (paytable.rules, paytable.pays, paytable.shares)
    assert list(better_hands_paying_less(paytable)) == []
