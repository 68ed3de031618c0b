"""A seat's cards and decisions, followed through its splits."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from casino.refusals import Refused, quoted
from games.cards import POINTS, Cards
from games.paytables.terms import Rules

MOVES = ("hit", "stand", "double", "split", "surrender")
INSURANCE = ("insure", "decline")
MOST_HANDS = 5  # that a paytable can let a seat split to
DOUBLES = {"any": range(4, 21), "9-11": range(9, 12), "10-11": range(10, 12)}  # a soft hand is 12 or more


class Box(NamedTuple):
    """One of a seat's hands. It has several after a split."""

    cards: Cards
    ended_by: str = ""  # a stand, a double or a surrender
    first: int = 0  # which of the seat's cards it began with


class Seat(NamedTuple):
    boxes: tuple[Box, ...]  # in the order in which they are played
    in_play: Cards = ()  # the box that is waited for
    cards_due: int = 0
    options: tuple[str, ...] = ()
    at: int = 0  # the number of that box

    @property
    def is_done(self) -> bool:
        return not self.cards_due and not self.options

    def box_of(self, number: int) -> int:
        """Which box holds the seat's card of this number, or else is to get it."""
        firsts = [box.first for box in self.boxes]
        if number in firsts:
            return firsts.index(number)
        draws = [at for at, box in enumerate(self.boxes) for _ in box.cards[1:]]
        drawn_before = number - sum(first < number for first in firsts)
        return draws[drawn_before] if drawn_before < len(draws) else self.at

    @property
    def has_blackjack(self) -> bool:
        return len(self.boxes) == 1 and is_blackjack(self.boxes[0].cards)

    @property
    def is_standing(self) -> bool:
        """Whether the dealer has a hand of this seat's to draw against."""
        live = (box.ended_by != "surrender" and total(box.cards) <= 21 for box in self.boxes)
        return not self.has_blackjack and any(live)


def counted_as(hard: int, has_ace: bool) -> int:
    return hard + 10 if has_ace and hard <= 11 else hard


def total(cards: Cards) -> int:
    points = [POINTS[card] for card in cards]
    return counted_as(sum(points), 1 in points)


def is_soft(cards: Cards) -> bool:
    return total(cards) != sum([POINTS[card] for card in cards])


def is_blackjack(cards: Cards) -> bool:
    return len(cards) == 2 and total(cards) == 21


def total_in_words(cards: Cards) -> str:
    return f"{'soft ' * (is_soft(cards) and total(cards) < 21)}{total(cards)}"


def dealer_draws_on(points: int, soft: bool, hits_soft_17: bool) -> bool:
    return points < 17 or (points == 17 and soft and hits_soft_17)


def dealer_draws(cards: Cards, rules: Rules) -> bool:
    return dealer_draws_on(total(cards), is_soft(cards), rules.hits_soft_17)


@lru_cache(maxsize=256)  # every action at a table looks at every seat
def follow(cards: Cards, moves: tuple[str, ...], rules: Rules) -> Seat:
    """Where the seat stands after these, each in the order in which it happened. Anything impossible is refused."""
    boxes, to_come, to_make, at = [Box(cards[:2])], list(cards[2:]), list(moves), 0
    is_owed_a_card = False
    while at < len(boxes):
        box = boxes[at]
        if is_owed_a_card or len(box.cards) < 2:
            if not to_come:
                if to_make:
                    cause = f"{_told(box.cards)} needs another card before {quoted(to_make[0])}."
                    raise Refused("wrong_card_count", cause, field="cards")
                return Seat(tuple(boxes), box.cards, cards_due=max(1, 2 - len(box.cards)), at=at)
            boxes[at], is_owed_a_card = box._replace(cards=(*box.cards, to_come.pop(0))), False
        elif _why_it_is_over(box, len(boxes)):
            at += 1
        elif not to_make:
            if to_come:
                cause = f"{_told(box.cards)} has no decision that calls for {to_come[0]}."
                raise Refused("bad_decision", cause, field="decisions")
            options = tuple(move for move in MOVES if not _why_not(move, box.cards, len(boxes), rules))
            return Seat(tuple(boxes), box.cards, options=options, at=at)
        elif cause := _why_not(move := to_make.pop(0), box.cards, len(boxes), rules):
            raise Refused("bad_decision", f"{_told(box.cards)} cannot {quoted(move)}: {cause}.", field="decisions")
        elif move == "split":
            latest = len(cards) - len(to_come) - 1
            boxes[at : at + 1] = [Box(box.cards[:1], first=box.first), Box(box.cards[1:], first=latest)]
        else:
            boxes[at] = Box(box.cards, "" if move == "hit" else move, box.first)
            is_owed_a_card = move in ("hit", "double")
    if to_make or to_come:
        over = f"{_told(boxes[-1].cards)} {_why_it_is_over(boxes[-1], len(boxes))}"
        if to_make:
            raise Refused("bad_decision", f"{over}, so it cannot {quoted(to_make[0])}.", field="decisions")
        raise Refused("wrong_card_count", f"{over}, so {to_come[0]} is a card too many.", field="cards")
    return Seat(tuple(boxes))


Played = tuple[Cards, tuple[str, ...]]  # a seat's cards, and its moves


def played_again(before: Played, after: Played, rules: Rules) -> Played:
    """`after` has one card or move changed. Each box keeps its own, as far as the first that now needs more play."""
    cards, moves = after[0][:2], tuple[str, ...]()
    for box, is_a_card, number in _steps(*before, rules):
        seat = follow(cards, moves, rules)
        if seat.is_done or box > seat.at:
            break
        if box < seat.at:
            continue
        if is_a_card and seat.cards_due:
            cards += (after[0][number],)
        elif not is_a_card and (move := after[1][number]) in seat.options:
            moves += (move,)
            if (move == "split") != (before[1][number] == "split"):
                break
        else:
            break
    return cards, moves


def _steps(cards: Cards, moves: tuple[str, ...], rules: Rules) -> Iterator[tuple[int, bool, int]]:
    """In the order of play: each one's box, whether it is a card, and its number among the cards or the moves."""
    drawn, made = 2, 0
    while True:
        seat = follow(cards[:drawn], moves[:made], rules)
        if seat.cards_due and drawn < len(cards):
            yield seat.at, True, drawn
            drawn += 1
        elif made < len(moves) and moves[made] in seat.options:
            yield seat.at, False, made
            made += 1
        else:
            return


def _why_it_is_over(box: Box, hands: int) -> str:
    if box.ended_by:
        return {"stand": "has stood", "double": "has doubled", "surrender": "has surrendered"}[box.ended_by]
    if total(box.cards) >= 21:
        return "has no decision at 21 or more"
    return "is a split ace, which takes one card and has no decision" * (hands > 1 and POINTS[box.cards[0]] == 1)


def _why_not(move: str, cards: Cards, hands: int, rules: Rules) -> str:
    """Nothing, if the move is open to this box."""
    if move in INSURANCE:
        return "insurance is the first decision, and only under an ace"
    if move not in MOVES:
        return f"the decisions are {', '.join(MOVES + INSURANCE)}"
    if move in ("hit", "stand"):
        return ""
    if len(cards) > 2:
        return "that is only for two cards"
    match move:
        case "double" if hands > 1 and not rules.double_after_split:
            return "there is no double after a split"
        case "double" if total(cards) not in DOUBLES[rules.double_on]:
            return f"only a hard {rules.double_on.replace('-', ' to ')} may"
        case "split" if POINTS[cards[0]] != POINTS[cards[1]]:
            return "they are not of one value"
        case "split" if hands >= rules.split_to:
            return f"a seat may have {rules.split_to} hands at most" if hands > 1 else "this paytable has no split"
        case "surrender" if not rules.surrender:
            return "this paytable has no surrender"
        case "surrender" if hands > 1:
            return "it has been split"
    return ""


def _told(cards: Cards) -> str:
    return f"{' '.join(cards)} ({total_in_words(cards)})" if cards else "The hand"
