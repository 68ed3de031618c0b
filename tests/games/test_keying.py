"""A round keyed one card at a time, and put right."""

import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casino.refusals import Refused
from games.cards import DECK, read_cards
from games.catalogue import engine_for
from games.deals import HOUSE, Deal
from games.keying import Change, Key, Keying, Sheet
from tests.games.test_any_round import PAIRS, any_round
from tests.support.play import (
    BACCARAT,
    BLACKJACK,
    HOLE_CARD,
    LET_IT_RIDE,
    STUD,
    THREE_CARD,
    hand,
)

at_a_table = any_round.filter(lambda round: not round[0].is_machine)


def begin(paytable, seats=2, **bets):
    engine = engine_for(paytable)
    laid = engine.placed(Deal(tuple(hand(seat=seat, **bets) for seat in range(1, seats + 1))))
    return Keying(engine, laid, Sheet.of(laid))


def type_in(keying, words):
    for word in words.split():
        name = word.removeprefix("all-")
        keying.press(Key(read_cards(word)) if word.isupper() else Key(decision=name, for_all=name != word))
    return keying


def finish(keying, dealt):
    """As a dealer would, with no seat named: whatever the table asks for next."""
    truth = Sheet.of(dealt)
    while not keying.engine.is_finished(keying.deal):
        has_looked_and_found = (
            keying.deciding and not truth.decisions[keying.deciding.seat][len(keying.deciding.decisions) :]
        )
        if keying.engine.outcome_is_due(keying.deal):
            keying.press(Key(outcome=dealt.outcome))
        elif keying.coming or has_looked_and_found:
            seat = next(iter(keying.coming), HOUSE)
            keying.press(Key((truth.cards[seat][len(keying.cards[seat])],)))
        else:
            keying.press(Key(decision=truth.decisions[keying.deciding.seat][len(keying.deciding.decisions)]))
    return keying


def nets(engine, deal):
    return [(result.seat, result.net) for result in engine.settle(deal)]


@settings(max_examples=200)
@given(at_a_table)
def test_any_round_pays_the_same_keyed_with_no_seat_named_and_each_card_lies_where_it_is_drawn(round):
    engine, dealt, _ = round
    keyed = finish(Keying(engine, dealt.as_laid, Sheet.of(dealt.as_laid)), dealt).deal
    assert nets(engine, keyed) == nets(engine, dealt)
    drawn = [(HOUSE, keyed.house_cards, engine.house_spreads(keyed))]
    for seat, cards, spreads in drawn + [(h.seat, h.cards, engine.seat_spreads(keyed, h)) for h in keyed.hands]:
        for at, spread in enumerate(spreads):
            assert spread.cards == tuple(c for n, c in enumerate(cards) if engine.spread_of(keyed, seat, n) == at)


@settings(max_examples=200)
@given(
    at_a_table.filter(lambda round: round[1].house_cards and not all(h.folded for h in round[1].hands)), st.integers()
)
def test_a_card_that_is_changed_and_changed_back_leaves_every_other_seat_as_it_was(round, seed):
    engine, dealt, _ = round
    keying, chance = finish(Keying(engine, dealt.as_laid, Sheet.of(dealt.as_laid)), dealt), random.Random(seed)
    before = keying.sheet
    seat = chance.choice([seat for seat, cards in before.cards.items() if cards])
    at, used = chance.randrange(len(before.cards[seat])), {card for cards in before.cards.values() for card in cards}
    keying.press(Key((chance.choice([card for card in DECK if card not in used]),), seat=seat, place=at + 1))
    for other in before.cards.keys() - {seat, HOUSE}:  # at worst, a dealer's blackjack cuts them short
        assert keying.cards[other] == before.cards[other][: len(keying.cards[other])]
    keying.press(Key((before.cards[seat][at],), seat=seat, place=at + 1))
    assert nets(engine, finish(keying, dealt).deal) == nets(engine, dealt)


def any_key(chance, keying):
    engine, seat = keying.engine, chance.choice(list(keying.cards))
    card, place = (chance.choice(PAIRS if engine.has_shoe else DECK),), chance.randint(1, 3)
    decision = chance.choice([*engine.decisions, "hit"])
    slips = [Key(card, seat=seat, place=place), Key(decision=decision, seat=seat, place=place), Key(card, seat=seat)]
    slips += [Key(chance.choice([card, ()]), seat=seat, place=place, slides=True), Key(decision="abandon", seat=seat)]
    return chance.choice(slips + [Key(card), Key(decision=decision)] * 8)


@pytest.mark.parametrize("paytable", [THREE_CARD, STUD, LET_IT_RIDE, BLACKJACK, HOLE_CARD], ids=lambda each: each.name)
def test_no_run_of_slips_leaves_a_round_that_cannot_go_on_or_be_paid(paytable):
    chance, finished = random.Random(1), 0
    for _ in range(40):
        keying = begin(paytable)
        for _ in range(90):
            after = Keying(keying.engine, keying.deal, keying.sheet)
            with suppress(Refused):
                after.press(any_key(chance, keying))
                keying = after
            again = Keying(keying.engine, keying.deal, keying.sheet)
            again.replay()
            assert again.deal == keying.deal
            if keying.engine.is_finished(keying.deal):
                finished += bool(keying.engine.settle(keying.deal))
            else:
                assert keying.coming or keying.deciding
    assert finished > 200


def test_a_fold_is_not_keyed_and_changing_it_asks_for_that_seat_alone():
    keying = type_in(begin(THREE_CARD, 3), "play fold play QS 9D 4C 7H 7D 3S 4S 5S 6S")
    assert (keying.cards[3], keying.coming) == (("4S", "5S", "6S"), [])
    keying.press(Key(decision="play", seat=2, place=1))
    assert (keying.cards[3], keying.coming) == (("4S", "5S", "6S"), [2, 2, 2])


def test_a_card_that_was_given_to_the_wrong_seat_is_asked_for_again():
    keying = type_in(begin(THREE_CARD), "all-play QS 9D 4C 7H 7D 3S 4S 5S 6S")
    keying.press(Key(("5S",), seat=1, place=1))
    assert (keying.cards[1], keying.cards[2], keying.coming) == (("5S", "7D", "3S"), ("4S", "6S"), [2])


def test_all_ride_is_one_decision_each_and_an_abandoned_seat_pulls_both_bets():
    keying = begin(LET_IT_RIDE, 3)
    keying.press(Key(decision="abandon", seat=2))
    type_in(keying, "all-ride 10D")
    assert keying.decisions == {1: ("ride",), 2: ("pull", "pull"), 3: ("ride",)}


def test_later_seats_wait_untouched_while_a_corrected_blackjack_hand_is_played_out():
    keying = type_in(begin(BLACKJACK), "10S 5D 7H 6C 6D hit 9S hit 10H")
    keying.press(Key(("2S",), seat=1, place=3))
    assert (keying.deciding.seat, keying.cards[2]) == (1, ("5D", "6D", "10H"))
    assert nets(keying.engine, type_in(keying, "stand KS").deal) == [(1, 10_00), (2, 10_00)]


@pytest.mark.parametrize(
    ("change", "boxes"),
    [
        (Key(("3C",), seat=1, place=3), ["8S 3C 10H", "8D 3H 9H"]),
        (Key(("KC",), seat=1, place=3), ["8S KC 10H", "8D 3H 9H"]),
        (Key(decision="stand", seat=1, place=2), ["8S 2C", "8D 3H 9H"]),
        (Key(decision="hit", seat=1, place=3), ["8S 2C 10H", "8D"]),  # it needs a card, and the next is keyed again
        (Key(("9D",), seat=1, place=2), ["8S 9D"]),
    ],
)
def test_a_change_to_one_hand_of_a_split_never_moves_a_card_or_a_decision_to_another(change, boxes):
    keying = type_in(begin(BLACKJACK), "8S 10C 7D 8D 9C split 2C hit 10H stand 3H hit 9H stand stand KD")
    keying.press(change)
    assert [" ".join(box.cards) for box in keying.engine.seat_spreads(keying.deal, keying.deal.hands[0])] == boxes
    assert (keying.cards[2], keying.decisions[2]) == (("10C", "9C"), ("stand",))


def test_a_missed_card_or_an_extra_one_moves_all_the_later_ones():
    keying = type_in(begin(THREE_CARD, 3), "play fold play QS 9D 7H 7D 3S 4S 5S 6S")
    keying.press(Key(("4C",), seat=HOUSE, place=3, slides=True))
    assert keying.cards == {HOUSE: ("QS", "9D", "4C"), 1: ("7H", "7D", "3S"), 2: (), 3: ("4S", "5S", "6S")}
    coup = type_in(begin(BACCARAT, 1, stake=0, bets={"banker": 10}), "9S 2D 2D KH")
    coup.press(Key(seat=HOUSE, place=2, slides=True))
    assert (coup.cards[HOUSE], coup.coming) == (("9S", "2D", "KH"), [HOUSE])
    with pytest.raises(Refused, match="cannot be moved along"):
        type_in(begin(BLACKJACK), "10S 5D").press(Key(seat=1, place=1, slides=True))


def test_changing_the_up_card_puts_the_question_of_insurance_or_takes_it_away():
    keying = type_in(begin(BLACKJACK), "10S 10D 7H 9C 9D all-stand")
    keying.press(Key(("AH",), seat=HOUSE, place=1))
    assert type_in(keying, "insure decline").decisions == {1: ("insure", "stand"), 2: ("decline", "stand")}
    keying.press(Key(("7H",), seat=HOUSE, place=1))
    assert (keying.decisions, keying.coming) == ({1: ("stand",), 2: ("stand",)}, [HOUSE])


def test_an_abandoned_hand_does_not_hide_a_blackjack_in_the_hole():
    keying = type_in(begin(HOLE_CARD), "10S 10D KH 9C 9D abandon AS")
    assert nets(keying.engine, keying.deal) == [(1, -10_00), (2, -10_00)]


@pytest.mark.parametrize(
    ("paytable", "words", "cause"),
    [
        (THREE_CARD, "play QS", "Seat 2 is to decide first"),
        (THREE_CARD, "all-play QS QS", "QS appears twice"),
        (THREE_CARD, "all-play play", "Nobody is to decide"),
        (THREE_CARD, "all-fold QS", "The round needs no card now"),
        (BLACKJACK, "10S 5D 7H 6C 6D split", "Seat 1 cannot split"),
        (HOLE_CARD, "10S 10D KH 9C 9D 5S", "Seat 1 is to decide first"),
    ],
)
def test_a_key_that_does_not_fit_is_refused(paytable, words, cause):
    with pytest.raises(Refused, match=cause):
        type_in(begin(paytable), words)


def test_baccarat_says_who_draws():
    keying = type_in(begin(BACCARAT, 1, stake=0, bets={"banker": 10}), "2S 4D 3H KC")
    assert keying.engine.dealers_call(keying.deal) == "The player draws on 5"
    assert keying.engine.dealers_call(type_in(keying, "4S").deal) == "The banker draws on 4 against a third card of 4"
    assert keying.engine.dealers_call(type_in(keying, "2C").deal).endswith("Player 9 over 6")


@pytest.mark.parametrize(
    ("later", "changes"),
    [
        ("hit hit stand", []),
        ("hit", [Change(1, "hit", "")]),
        ("stand hit", [Change(1, "hit", "stand")]),
        ("", [Change(1, "hit hit", "")]),
    ],
)
def test_what_was_undone_is_the_stretch_that_differs(later, changes):
    before, after = Sheet(decisions={1: ("hit", "hit")}), Sheet(decisions={1: tuple(later.split())})
    assert list(before.changes_to(after)) == changes


def test_two_cards_that_change_places_are_on_record():
    before, after = Sheet(cards={1: ("AS", "5D", "9C")}), Sheet(cards={1: ("AS", "9C", "5D")})
    assert list(before.changes_to(after)) == [Change(1, "5D 9C", "9C 5D")]
