from collections import Counter
from itertools import combinations

import pytest

from casino.refusals import Refused
from games.cards import DECK, read_cards
from games.hands import FIVE_CARD_CLASSES, THREE_CARD_CLASSES, rate


@pytest.mark.parametrize(
    ("size", "classes", "counts", "strengths"),
    [
        (5, FIVE_CARD_CLASSES, [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 36, 4], 7_462),
        (3, THREE_CARD_CLASSES, [16_440, 3_744, 1_096, 720, 52, 48], 741),
    ],
)
def test_every_hand_there_is(size, classes, counts, strengths):
    rated = Counter(map(rate, combinations(DECK, size)))
    assert [sum(n for strength, n in rated.items() if strength.name == name) for name in classes] == counts
    assert len(rated) == strengths


@pytest.mark.parametrize(
    ("higher", "lower"),
    [
        ("2S 3D 4C 5H 6S", "AS 2D 3C 4H 5S"),
        ("3S 3D 3C 2H 2S", "2S 2D 2C AH AS"),
        ("7S 7D 2C 2H 3D", "6S 6D 5C 5H AS"),
        ("9S 9D AC 4H 3D", "9H 9C AD 4S 2D"),
        ("2S 3D 4C", "AS 2D 3C"),
        ("AS 2D 3C", "AC KC JC"),
        ("3S 3D 2C", "2S 2D AC"),
    ],
)
def test_hands_compare_by_their_largest_group_first(higher, lower):
    assert rate(read_cards(higher)) > rate(read_cards(lower))


def test_without_ace_low_the_wheel_is_no_straight():
    assert rate(read_cards("AS 2S 3S 4S 5S"), ace_low=False).name == "flush"


@pytest.mark.parametrize("text", ["10S JD AC", "ts,jd,ac", "10s-Jd-aC", "TSJDAC", "10♠ J♦ A♣", "10♤J♢A♧", "10♠️ J♦️ A♣️"])
def test_cards_as_people_write_them(text):
    assert read_cards(text) == ("10S", "JD", "AC")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("KH 9с", "CYRILLIC SMALL LETTER ES"),
        ("1D", "no rank “1”"),
        ("110S", "no rank “110”"),
        ("KX", "no suit “X”"),
        ("KH K", "has no suit"),
        ("Aſ", "LONG S"),
    ],
)
def test_the_whole_field_must_be_cards(text, cause):
    with pytest.raises(Refused, match=cause):
        read_cards(text)
