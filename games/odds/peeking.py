"""How a player would choose who could see cards that are face down.

A peek is judged by one number: how likely a guess was to fit the hidden cards as well. That holds for
any way of playing, so the rules of thumb here decide only how soon a cheat is caught, and never
whether an honest player is.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.cards import ACE, DECK, KING, QUEEN, RANK_OF, Card, Cards
from games.deals import Action, Deal, Hand
from games.engines import stud, tens_or_better, three_card_poker
from games.engines.table_game import Showdown, showdown
from games.hands import Strength, rate
from games.odds.analyst import Analyst, Spot
from games.odds.let_it_ride import LetItRideAnalyst
from games.odds.stud import StudAnalyst
from games.odds.three_card_poker import ThreeCardPokerAnalyst
from games.shoe import Shoe

WHOLE_HAND = "the dealer's whole hand"
_PLACES = ("first", "second", "third", "fourth", "fifth")


class Fit(NamedTuple):
    """How well a choice fits one way of peeking."""

    peek: str
    fit: float  # 1 if a player with that peek would have chosen so, else 0
    by_chance: float  # the mean of `fit` over all that the hidden cards might have been


def fits(analyst: Analyst[Any], deal: Deal, hand: Hand) -> Sequence[Fit]:
    """Nothing where the hand had no choice to make, or the house's cards were never turned."""
    judge = _JUDGES.get(analyst.engine.paytable.game)
    if judge is None or not hand.decisions or len(deal.house_cards) < analyst.engine.face_up[-1]:
        return ()
    return judge(analyst, deal.house_cards, hand)


def knows_a_peek(analyst: Analyst[Any]) -> bool:
    return analyst.engine.paytable.game in _JUDGES


def action_with_a_peek(analyst: Analyst[Any], deal: Deal, hand: Hand, shoe: Shoe) -> Action:
    engine = analyst.engine
    played_out = tuple(replace(each, decisions=engine.options[:1] * engine.steps) for each in deal.hands)
    house_cards = engine.turn_cards(replace(deal, hands=played_out), shoe).house_cards
    return Action(choice_with_a_peek(analyst, hand, house_cards), hand.seat)


def choice_with_a_peek(analyst: Analyst[Any], hand: Hand, house_cards: Cards) -> str:
    """The next decision of a player who sees the house's next hidden card."""
    match analyst:
        case ThreeCardPokerAnalyst():
            return "play" if _plays(rate(hand.cards), RANK_OF[house_cards[0]]) else "fold"
        case StudAnalyst():
            up, hole = (RANK_OF[card] for card in house_cards[:2])
            return "raise" if _raises(analyst.engine.rate(hand.cards), up, hole) else "fold"
    assert isinstance(analyst, LetItRideAnalyst)
    return "ride" if _rides(analyst, hand.cards, house_cards[: len(hand.decisions) + 1]) else "pull"


def _plays(player: Strength, seen: int) -> bool:
    return seen < QUEEN or player >= Strength(0, (seen, 7), "high_card")  # its own rank, with a nine


def _raises(player: Strength, up: int, hole: int) -> bool:
    if up == hole:
        return player > Strength(1, (up, ACE + 1), "pair")
    if player.order or player.ranks[:2] == (ACE, KING):
        return player.order > 0 or {up, hole} != {ACE, KING}
    # With nothing, raise when the dealer is likelier than not to have nothing either.
    return max(up, hole) < KING and (up in player.ranks or hole in player.ranks)


def _rides(analyst: LetItRideAnalyst, cards: Cards, known: Cards) -> bool:
    stake = analyst.usual_stake
    if len(known) == 1:
        return analyst.best(Spot(stake, cards, known, ("pull",))) == "ride"
    final = rate(cards + known, ace_low=analyst.ace_low)
    return analyst.engine.bet(stake, tens_or_better.line_of(final), 1).net > 0


def _three_card_poker(analyst: ThreeCardPokerAnalyst, house: Cards, hand: Hand) -> list[Fit]:
    if not hand.cards:
        folds, by_chance = _unseen_folds()
        return [Fit(_dealers(n), folds[RANK_OF[card]], by_chance) for n, card in enumerate(house)]
    player = rate(hand.cards)
    fit, by_chance = _three_card_fits(player, hand.folded)
    found = [Fit(_dealers(n), fit[RANK_OF[card]], by_chance) for n, card in enumerate(house)]
    lost = showdown(player, rate(house), three_card_poker.QUEEN_HIGH) is Showdown.DEALER_WINS
    return [*found, _whole_hand(hand, lost, analyst.chance_of_losing(Spot(hand.stake, hand.cards)))]


def _stud(analyst: StudAnalyst, house: Cards, hand: Hand) -> list[Fit]:
    if not hand.cards:
        return []
    player, up = analyst.engine.rate(hand.cards), RANK_OF[house[0]]
    fit = _stud_fits(player, up, hand.folded)
    by_chance = _mean_over_the_rest(fit, (*hand.cards, house[0]))
    found = [Fit(_dealers(n), fit[RANK_OF[house[n]]], by_chance) for n in range(1, 5)]
    lost = showdown(player, analyst.engine.rate(house), stud.ACE_KING) is Showdown.DEALER_WINS
    return [*found, _whole_hand(hand, lost, analyst.chance_of_losing(Spot(hand.stake, hand.cards, house)))]


def _let_it_ride(analyst: LetItRideAnalyst, house: Cards, hand: Hand) -> list[Fit]:
    shown, found = analyst.engine.shown(house), []
    for step, peek in enumerate(("the house's first card", "the house's last card")):
        chance = analyst.chance_that_the_next_card_rides(
            Spot(hand.stake, hand.cards, shown[:step], hand.decisions[:step])
        )
        rode = hand.decisions[step] == "ride"
        found.append(Fit(peek, _rides(analyst, hand.cards, shown[: step + 1]) == rode, chance if rode else 1 - chance))
    return found


def _whole_hand(hand: Hand, would_lose: bool, chance_of_losing: float) -> Fit:
    return Fit(WHOLE_HAND, would_lose == hand.folded, chance_of_losing if hand.folded else 1 - chance_of_losing)


@cache
def _dealers(place: int) -> str:
    return f"the dealer's {_PLACES[place]} card"


@cache
def _three_card_fits(player: Strength, folded: bool) -> tuple[list[bool], float]:
    fit = [_plays(player, rank) != folded for rank in range(13)]
    # Only a high-card hand ever folds, and its ranks are its cards. Any other fits every rank alike.
    held = player.ranks if player.order == 0 else (0, 0, 0)
    return fit, (4 * sum(fit) - sum(fit[rank] for rank in held)) / 49


@lru_cache(maxsize=65_536)
def _stud_fits(player: Strength, up: int, folded: bool) -> bytes:
    return bytes(_raises(player, up, hole) != folded for hole in range(13))


def _mean_over_the_rest(fit: bytes, seen: Sequence[Card]) -> float:
    return (4 * sum(fit) - sum([fit[RANK_OF[card]] for card in seen])) / (len(DECK) - len(seen))


@cache
def _unseen_folds() -> tuple[list[float], float]:
    """For a mucked hand: how many of the hands that ever fold do so against each rank.

    The mucked cards are unknown, so the chance is the most that it could be, whichever they were.
    """
    hands = [Strength(0, (a, b, c), "high_card") for a in range(13) for b in range(a) for c in range(b)]
    folds = [sum(not _plays(hand, rank) for hand in hands) for rank in range(13)]
    shares = [number / max(folds) for number in folds]
    return shares, 4 * sum(shares) / 49


_JUDGES: dict[str, Callable[[Any, Cards, Hand], list[Fit]]] = {
    "three_card_poker": _three_card_poker,
    "stud": _stud,
    "let_it_ride": _let_it_ride,
}
