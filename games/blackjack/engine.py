"""Blackjack: the order of play at the table, and what each seat is paid."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from msgspec.structs import replace

from casino.money import Pence
from casino.refusals import Conflict, Refused
from casino.wording import count
from games.blackjack.hands import (
    INSURANCE,
    MOVES,
    Box,
    Seat,
    dealer_draws,
    follow,
    is_blackjack,
    played_again,
    total,
    total_in_words,
)
from games.cards import POINTS, Card, Cards
from games.deals import HOUSE, Action, Bet, Deal, Hand, HandResult, WagerResult
from games.engines.engine import OFF_THE_TOP, Engine, refusal
from games.paytables.terms import Section, Terms
from games.pictures import Spread
from games.shoe import Shoe
from games.side_bets import PERFECT_PAIRS, TWENTY_ONE_PLUS_THREE
from games.wagers import Wager


class Blackjack(Engine):
    title = "Blackjack"
    menu = (
        Wager("bet", "stake", is_main=True),
        Wager("insurance", taken_by="insure"),
        Wager("perfect_pairs", reads=PERFECT_PAIRS),
        Wager("twenty_one_plus_three", reads=TWENTY_ONE_PLUS_THREE),
    )
    house_rules = (
        *("decks", "hole_card", "hits_soft_17", "double_on", "double_after_split", "split_to", "surrender"),
        "max_payout",
    )
    sections = {
        "bet": Section(("win", "blackjack"), every_line=True),
        "insurance": Section(("blackjack",), side_bet=True),
        "perfect_pairs": PERFECT_PAIRS.section,
        "twenty_one_plus_three": TWENTY_ONE_PLUS_THREE.section,
    }
    decisions = (*MOVES, *INSURANCE)
    asked_first = INSURANCE
    made_together = ("stand", "decline")
    hand_size = 2
    house_size = 1
    shows_hand_by_hand = False
    has_shoe = True
    source_of_chance = "shoe"
    edge_basis = OFF_THE_TOP
    walk_away = ("decline", "stand")
    go_without_saying = ("decline",)

    @classmethod
    def contradictions(cls, paytable: Terms) -> Iterator[tuple[str, str]]:
        if paytable.rules.surrender and not paytable.rules.hole_card:
            yield "rules.surrender", "it needs a hole card, and these rules have none."

    def seat(self, hand: Hand, up: Cards) -> Seat:
        """Where its own play stands, given the dealer's up card."""
        answered = hand.decisions and hand.decisions[0] in INSURANCE and up and POINTS[up[0]] == 1
        try:
            return follow(hand.cards, hand.decisions[1:] if answered else hand.decisions, self.rules)
        except Refused as fault:
            raise refusal(hand, fault.code, fault.field, fault.message) from None

    # What is paid

    def natural(self, stake: Pence) -> WagerResult:
        pay = self.pays["bet"]["blackjack"]
        return self.clip(WagerResult("bet", stake, pay.net(stake), pay.payout(stake), f"Blackjack pays {pay.words}"))

    def surrendered(self, stake: Pence) -> WagerResult:
        return WagerResult("bet", stake, stake // 2 - stake, 0, "Surrender returns half")

    def played(self, stake: Pence, units: Sequence[int], reason: str) -> WagerResult:
        """Each box won this many stakes, or lost them."""
        pay, won = self.pays["bet"]["win"], [stake * each for each in units if each > 0]
        net = sum(map(pay.net, won)) + stake * sum([each for each in units if each < 0])
        return self.clip(WagerResult("bet", stake, net, sum(map(pay.payout, won)), reason))

    def insurance(self, stake: Pence, wins: bool) -> WagerResult:
        if not wins:
            return WagerResult("insurance", stake, -stake, 0, "The dealer has no blackjack")
        pay = self.pays["insurance"]["blackjack"]
        reason = f"The dealer's blackjack pays {pay.words}"
        return WagerResult("insurance", stake, pay.net(stake), pay.payout(stake), reason)

    def largest_payout(self, stake: Pence, side_stake: Pence) -> Pence:
        hands = self.rules.split_to
        doubled = [2] * hands if self.rules.double_after_split else [1] * hands
        best_cases = (self.natural(stake), self.played(stake, [2], ""), self.played(stake, doubled, ""))
        return max(result.unclipped for result in best_cases)

    def most_lost(self, hand: Hand) -> Pence:
        """Every hand of a split is doubled, and the insurance is lost as well."""
        return self.laid(hand) + hand.stake * (2 * self.rules.split_to - 1) + hand.stake // 2

    def already_won(self, deal: Deal, hand: Hand) -> Pence:
        won, house = self.side_bets(hand, deal.house_cards), deal.house_cards
        # A round that goes on after the look at the hole card has no dealer's blackjack in it.
        has_looked = self.rules.hole_card and not self._awaits_insurance(deal)
        if is_blackjack(hand.cards) and house and (has_looked or not _may_become_blackjack(house)):
            won.append(self.natural(hand.stake))
        return sum(result.unclipped for result in won)

    def _pay(self, deal: Deal) -> list[HandResult]:
        return [self._pay_hand(hand, deal.house_cards) for hand in deal.hands]

    def _pay_hand(self, hand: Hand, house: Cards) -> HandResult:
        seat, stake = self.seat(hand, house), hand.stake
        if seat.has_blackjack:
            bet = self.played(stake, [0], "Both have blackjack") if is_blackjack(house) else self.natural(stake)
        elif seat.boxes[0].ended_by == "surrender":
            bet = self.surrendered(stake)
        else:
            units, reasons = zip(*(_against_the_dealer(box, house) for box in seat.boxes), strict=True)
            bet = self.played(stake, units, ". ".join(reasons))
        insured = [self.insurance(stake // 2, is_blackjack(house))] if "insure" in hand.decisions else []
        name = "blackjack" if seat.has_blackjack else ", ".join(_name_of(box) for box in seat.boxes)
        return HandResult.of(hand, name, [bet, *insured, *self.side_bets(hand, house)])

    # The order of play

    def choices(self, deal: Deal, hand: Hand) -> tuple[str, ...]:
        house = deal.house_cards
        if len(hand.cards) < 2:
            return ("show",)
        if not house or any(len(other.cards) < 2 for other in deal.hands) or self._is_cut_short(house):
            return ()
        if self.is_asked_to_insure(hand, house):
            return INSURANCE
        if self._awaits_insurance(deal):
            return ()
        seat = self.seat(hand, house)
        if seat.is_done or any(not self.seat(other, house).is_done for other in deal.hands if other.seat < hand.seat):
            return ()
        return seat.options or ("show",)

    def cards_due(self, deal: Deal, hand: Hand) -> int:
        return self.seat(hand, deal.house_cards).cards_due if "show" in self.choices(deal, hand) else 0

    def house_cards_due(self, deal: Deal) -> int:
        if not deal.house_cards:
            return 1
        if any(self.choices(deal, hand) for hand in deal.hands):
            return 0
        return int((self.rules.hole_card and len(deal.house_cards) == 1) or bool(self._why_the_dealer_draws(deal)))

    def dealing_order(self, deal: Deal) -> list[int]:
        """A card each, the up card, and a second each."""
        waiting = sorted(hand.seat for hand in deal.hands if not hand.cards)
        if waiting or not deal.house_cards:
            return waiting + [HOUSE] * (not deal.house_cards) + waiting
        return super().dealing_order(deal)

    def has_played_out(self, deal: Deal, hand: Hand) -> bool:
        house = deal.house_cards
        return bool(house) and not self.is_asked_to_insure(hand, house) and self.seat(hand, house).is_done

    def after_change(self, before: Hand, after: Hand) -> Hand:
        if "split" not in before.decisions:
            return after
        asked = int(before.decisions[0] in INSURANCE)
        cards, moves = played_again(
            (before.cards, before.decisions[asked:]), (after.cards, after.decisions[asked:]), self.rules
        )
        return replace(after, cards=cards, decisions=after.decisions[:asked] + moves)

    def turns_cards(self, action: Action) -> bool:
        return action.name == "show" or bool(action.cards)

    def act(self, deal: Deal, action: Action) -> Deal:
        """A decision that calls for a card may bring it along."""
        if action.name == "show" or not action.cards:
            return super().act(deal, action)
        decided = super().act(deal, Action(action.name, action.seat))
        if not any(self.cards_due(decided, hand) for hand in decided.hands if hand.seat == action.seat):
            raise Refused("wrong_card_count", f"No card follows “{action.name}”, so send it alone.", field="cards")
        return super().act(decided, Action("show", action.seat, action.cards))

    def default_actions(self, deal: Deal) -> Iterator[Action]:
        return (Action(action.name, action.seat) for action in super().default_actions(deal))

    def most_cards(self, seats: int) -> int:
        """In all but a freak round: the average is under three cards a hand."""
        return min(len(self.pack) - 4, 8 * seats + 24)

    def turn_cards(self, deal: Deal, shoe: Shoe) -> Deal:
        """As at a table: a card each, the up card, a second each, any hole card, and then the draws in seat order."""
        draws = _drawn_from(shoe)
        hands = sorted(deal.hands, key=lambda hand: hand.seat)
        first, house = [next(draws) for _ in hands], (next(draws),)
        cards = {hand.seat: (card, next(draws)) for hand, card in zip(hands, first, strict=True)}
        hole = (next(draws),) if self.rules.hole_card else ()
        hands = [self._drawing(replace(hand, cards=cards[hand.seat]), house, draws) for hand in hands]
        if sum(len(hand.cards) + self._seconds_owed(hand, house) for hand in hands) > self._most_for_the_seats:
            raise _shoe_empty()
        dealt = {hand.seat: hand for hand in hands}
        deal = replace(deal, hands=tuple(dealt[hand.seat] for hand in deal.hands), house_cards=house)
        if is_blackjack(house + hole) and not self._awaits_insurance(deal):
            return replace(deal, house_cards=house + hole)
        while self.house_cards_due(deal):
            deal, hole = replace(deal, house_cards=deal.house_cards + (hole or (next(draws),))), ()
        return deal

    @cached_property
    def _most_for_the_seats(self) -> int:
        """Enough is kept back for the dealer's longest hand, so that standing can always finish a round."""
        lowest_first = accumulate(sorted(POINTS[card] for card in self.pack))
        return len(self.pack) - 1 - sum(points <= 16 for points in lowest_first)

    def _seconds_owed(self, hand: Hand, up: Cards) -> int:
        return sum(len(box.cards) < 2 for box in self.seat(hand, up).boxes)

    def _drawing(self, hand: Hand, up: Cards, draws: Iterator[Card]) -> Hand:
        """The hand with the cards that its decisions have called for."""
        decisions = hand.decisions
        for made in range(1, len(decisions) + 1):
            hand = replace(hand, decisions=decisions[:made])
            while self.seat(hand, up).cards_due:
                hand = replace(hand, cards=(*hand.cards, next(draws)))
        return hand

    def is_asked_to_insure(self, hand: Hand, house: Cards) -> bool:
        return not hand.decisions and len(house) == 1 and POINTS[house[0]] == 1 and self._may_insure(hand)

    def _awaits_insurance(self, deal: Deal) -> bool:
        return any(self.is_asked_to_insure(hand, deal.house_cards) for hand in deal.hands)

    def _may_insure(self, hand: Hand) -> bool:
        return "insurance" in self.offered and hand.stake > 1

    def _is_cut_short(self, house: Cards) -> bool:
        return self.rules.hole_card and is_blackjack(house)

    def _why_the_dealer_draws(self, deal: Deal) -> str:
        """Once the seats are done. Nothing, if no further card is needed."""
        house = deal.house_cards
        if not dealer_draws(house, self.rules):
            return ""
        seats = [self.seat(hand, house) for hand in deal.hands]
        if any(seat.is_standing for seat in seats):
            return f"The dealer must draw on {total_in_words(house)}"
        if _may_become_blackjack(house):
            if any("insure" in hand.decisions for hand in deal.hands):
                return "Insurance needs the dealer's second card"
            if any(seat.has_blackjack for seat in seats):
                return f"A blackjack against {house[0]} needs the dealer's second card"
        return ""

    def _why_it_waits(self, deal: Deal) -> str:
        seats = [hand.seat for hand in deal.hands if self.choices(deal, hand)]
        return f"The round waits for {f'seat {min(seats)}' if seats else 'the dealer'}."

    def _move(self, hand: Hand, action: Action) -> Hand:
        if action.name != "show":
            return replace(hand, decisions=(*hand.decisions, action.name))
        due = 1 if hand.cards else 2
        return replace(hand, cards=self._after_showing(hand.cards, action.cards, due, f"Seat {hand.seat}"))

    def _show_house(self, deal: Deal, cards: Cards) -> Deal:
        house, due = deal.house_cards, self.house_cards_due(deal)
        # The dealer's look at the hole card is no action. Only a blackjack is turned over before the seats have played.
        may_peek = self.rules.hole_card and _may_become_blackjack(house) and self._nobody_has_played(deal)
        cards = self._after_showing(house, cards, due or int(may_peek), "The house", or_more=bool(house))
        if not due and not is_blackjack(cards):
            cause = "Unless it makes a blackjack, the hole card stays face down until the seats have played."
            raise Conflict("out_of_turn", cause, field="action")
        deal = replace(deal, house_cards=cards)
        self._check_house(deal)
        return deal

    def _nobody_has_played(self, deal: Deal) -> bool:
        has_two_cards = all(len(hand.cards) == 2 and {*hand.decisions} <= {*INSURANCE} for hand in deal.hands)
        return has_two_cards and not self._awaits_insurance(deal)

    # What can have happened

    def _check_finished(self, deal: Deal) -> None:
        house = deal.house_cards
        if not house:
            raise Refused("wrong_card_count", "The round needs the dealer's up card.", field="house_cards")
        self._check_house(deal)
        for hand in deal.hands:
            self._check_no_playoff(hand)
            self._check_seat(hand, house)
        if cause := self._why_the_dealer_draws(deal):
            raise Refused("wrong_card_count", f"{cause}, so a card is missing.", field="house_cards")

    def _check_seat(self, hand: Hand, house: Cards) -> None:
        if len(hand.cards) < 2:
            cause = f"A hand of Blackjack starts with 2 cards, and this has {count(len(hand.cards), 'card')}."
            raise refusal(hand, "wrong_card_count", "cards", cause)
        seat = self.seat(hand, house)
        if "insure" in hand.decisions and not self._may_insure(hand):
            cause = (
                "Half a penny cannot be insured."
                if "insurance" in self.offered
                else f"{self.paytable.name} does not offer insurance."
            )
            raise refusal(hand, "bad_decision", "decisions", cause)
        told = f"{' '.join(seat.in_play)} ({total_in_words(seat.in_play)})"
        if seat.cards_due:
            raise refusal(hand, "wrong_card_count", "cards", f"{told} needs another card.")
        if seat.options and not self._is_cut_short(house):
            raise refusal(hand, "bad_decision", "decisions", f"{told} needs a decision: {' or '.join(seat.options)}.")

    def _check_house(self, deal: Deal) -> None:
        house = deal.house_cards
        for drawn in range(2, len(house)):
            if not dealer_draws(house[:drawn], self.rules):
                has = "has bust" if total(house[:drawn]) > 21 else f"stands on {total_in_words(house[:drawn])}"
                cause = f"The dealer {has}, so {house[drawn]} is a card too many."
                raise Refused("wrong_card_count", cause, field="house_cards")
        for hand in deal.hands if self._is_cut_short(house) else ():
            if {*hand.decisions} & {*MOVES}:
                cause = "With a hole card, the dealer's blackjack ends the round before any decision but insurance."
                cause += " If the seats have played on, it is a misdeal."
                raise refusal(hand, "bad_decision", "decisions", cause)

    # How it is drawn

    def house_spreads(self, deal: Deal) -> list[Spread]:
        house = deal.house_cards
        return [Spread("Dealer", house, "blackjack" if is_blackjack(house) else _name_of(Box(house)))] if house else []

    def spread_of(self, deal: Deal, seat: int, number: int) -> int:
        hand = deal.hand_at(seat)
        return self.seat(hand, deal.house_cards).box_of(number) if hand else 0

    def bets_out(self, deal: Deal, hand: Hand) -> list[Bet]:
        stakes = {"split": hand.stake, "double": hand.stake, "insure": hand.stake // 2}
        added = (
            Bet("insurance" if move == "insure" else move, stakes[move]) for move in hand.decisions if move in stakes
        )
        return [*self.bets_of(hand), *added]

    def dealers_call(self, deal: Deal) -> str:
        if self.rules.hole_card and _may_become_blackjack(deal.house_cards) and self._nobody_has_played(deal):
            return "Look at the hole card, and key it now only if it makes a blackjack"
        return self._why_the_dealer_draws(deal) if len(deal.house_cards) > 1 else ""

    def seat_spreads(self, deal: Deal, hand: Hand) -> list[Spread]:
        seat = self.seat(hand, deal.house_cards)
        if seat.has_blackjack:
            return [Spread("", hand.cards, "blackjack")]
        notes = {"double": ", doubled", "surrender": ", surrendered"}
        return [Spread("", box.cards, _name_of(box) + notes.get(box.ended_by, "")) for box in seat.boxes if box.cards]


def _against_the_dealer(box: Box, house: Cards) -> tuple[int, str]:
    """The stakes that it wins, or loses, and why."""
    mine, theirs = total(box.cards), total(house)
    if mine > 21:
        sign, told = -1, f"{mine} is bust"
    elif is_blackjack(house):
        sign, told = -1, f"{mine} loses to the dealer's blackjack"
    elif theirs > 21:
        sign, told = 1, f"{mine} wins, as the dealer is bust"
    else:
        sign = (mine > theirs) - (mine < theirs)
        told = f"{mine} {('pushes with', 'beats', 'loses to')[sign]} {theirs}"
    return (2 * sign, f"Doubled, {told}") if box.ended_by == "double" else (sign, told)


def _name_of(box: Box) -> str:
    return "bust" if total(box.cards) > 21 else total_in_words(box.cards)


def _may_become_blackjack(house: Cards) -> bool:
    return len(house) == 1 and POINTS[house[0]] in (1, 10)


def _drawn_from(shoe: Shoe) -> Iterator[Card]:
    yield from shoe.deck(0)
    raise _shoe_empty()


def _shoe_empty() -> Conflict:
    return Conflict("shoe_empty", "The shoe has too few cards left for that, so the hand must stand.", field="action")
