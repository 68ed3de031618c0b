"""What every engine does: say what may happen next, make it happen, and settle."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import ClassVar

from msgspec.structs import replace

from casino.money import Pence, spoken
from casino.refusals import Conflict, Refused, quoted
from casino.wording import count, in_words
from games.cards import DECK, Cards
from games.deals import HOUSE, Action, Bet, Deal, Hand, HandResult, Offer, WagerResult
from games.engines.betting import LARGEST_STAKE as LARGEST_STAKE
from games.engines.betting import Betting
from games.engines.betting import refusal as refusal
from games.hands import FIVE_CARD_CLASSES
from games.paytables.terms import Pay, Terms, paying_line
from games.pictures import Board, Cloth, Layout, Spread
from games.shoe import Shoe, is_whole_deck

TWO_PAIR_UP = FIVE_CARD_CLASSES[2:]
OFF_THE_TOP = "off the top of a full shoe, for one seat"

# A wager's result depends on its stake and line alone, and the same few come up again and again.
remembered = lru_cache(maxsize=8192)


class Engine(Betting, ABC):
    house_rules: ClassVar[tuple[str, ...]]
    go_without_saying: ClassVar[tuple[str, ...]] = ()  # the decisions that a whole round may leave out
    asked_first: ClassVar[tuple[str, ...]] = ()  # the answers to a question that only some rounds put
    made_together: ClassVar[tuple[str, ...]] = ()  # the decisions that a whole table often shares
    hand_size: ClassVar[int]
    house_size: ClassVar[int] = 0  # the cards that it has before any draw
    shows_hand_by_hand: ClassVar[bool] = True  # the house's and then each seat's, so a missed card moves all the rest
    house_labels: ClassVar[tuple[str, ...]] = ("Dealer",)  # one for each of its spreads
    has_jackpot: ClassVar[bool] = False  # a paytable for it may have one
    has_shoe: ClassVar[bool] = False  # dealt by hand, its cards last many rounds
    has_wheel: ClassVar[bool] = False
    is_machine: ClassVar[bool] = False
    walk_away: ClassVar[tuple[str, ...]]  # what an abandoned hand does
    source_of_chance: ClassVar[str] = "deck"
    edge_basis: ClassVar[str] = ""  # to be said wherever an edge is shown
    # A fix that changes what a round pays raises this, and keeps the old way for a `Deal` of an earlier edition.
    edition: ClassVar[int] = 1

    @classmethod
    def contradictions(cls, paytable: Terms) -> Iterator[tuple[str, str]]:
        """Each key that cannot stand with the rest of the paytable, and why."""
        return iter(())

    @cached_property
    def outcomes(self) -> tuple[str, ...]:
        """What a round's `outcome` can be. There are none where cards decide."""
        return ()

    @property
    def pack(self) -> Cards:
        """All that the server shuffles for a round."""
        return DECK * self.rules.decks

    def ranked_lines(self, section: str) -> Sequence[str]:
        """Those that a hand can make by this paytable, worst first."""
        return self.sections[section].lines

    # A whole round

    def placed(self, deal: Deal) -> Deal:
        """A new round as it is to be recorded: its bets in their one spelling, under today's reading of the rules."""
        deal = self._tidied(deal)
        return deal if deal.edition == self.edition else replace(deal, edition=self.edition)

    def settle(self, deal: Deal) -> list[HandResult]:
        """Pay a finished round, hand by hand, or refuse one that cannot have happened."""
        deal = self._tidied(deal)
        self.check_bets(deal)
        check_copies(deal, self.rules.decks)
        self._check_finished(deal)
        return self._pay(deal)

    def check_bets(self, deal: Deal) -> None:
        if deal.outcome and not self.outcomes:
            raise Refused("bad_outcome", f"Cards decide {self.title}, so it has no outcome.", field="outcome")
        if deal.shoe and not self.has_shoe:
            raise Refused("bad_shoe", f"{self.title} is not dealt from a shoe.", field="shoe")
        if deal.edition > self.edition:
            raise Refused("newer_format", f"Edition {deal.edition} of the rules of {self.title} needs a newer Pitbook.")
        super().check_bets(deal)

    def was_dealt_from(self, deal: Deal, decks: Sequence[str]) -> bool:
        """Whether these are whole decks, and give just this round."""
        shoe = Shoe.of(decks, self.pack)
        is_whole = all(is_whole_deck(deck, self.pack) for deck in shoe.decks)
        return is_whole and self.turn_cards(deal, shoe) == deal and len(shoe.decks) == len(decks)

    def shown(self, house_cards: Cards) -> Cards:
        """The house's cards, less a discard that a hand log may list first."""
        return house_cards

    def final_cards(self, hand: Hand, house_cards: Cards) -> Cards:
        """The cards that the hand is paid on."""
        return hand.cards

    def clip(self, result: WagerResult, to: Pence | None = None) -> WagerResult:
        """A main wager's result, within `max_payout` or what is left of it."""
        most = self.rules.max_payout
        if most is None or (over := result.payout - (most if to is None else to)) <= 0:
            return result
        reason = f"{result.reason}, clipped to {spoken(result.payout - over)}"
        return replace(result, net=result.net - over, payout=result.payout - over, reason=reason, clipped=over)

    @remembered
    def side_bet(self, wager: str, stake: Pence, line: str) -> WagerResult:
        return by_the_line(wager, stake, line, self.pays[wager])

    def side_bets(self, hand: Hand, house_cards: Cards) -> list[WagerResult]:
        """The hand's bets that read cards, once those cards are face up."""
        results = []
        for bet in hand.bets:
            if reads := self.offered[bet.name].reads:
                cards = hand.cards[: reads.own] + house_cards[: reads.house]
                if len(cards) == reads.own + reads.house:
                    results.append(self.side_bet(bet.name, bet.stake, reads.line_of(cards)))
        return results

    def risks(self, deal: Deal, hand: Hand, result: WagerResult) -> Sequence[Pence]:
        """The stake of each separate chance that this wager took."""
        return (result.stake,)

    @abstractmethod
    def largest_payout(self, stake: Pence, side_stake: Pence) -> Pence:
        """The most that these two can win before any clip. A side stake that the paytable fixes is used instead."""

    def most_won(self, stakes: Mapping[str, Pence]) -> Pence:
        """No hand can win more before any clip, with these stakes on every wager."""
        most = self.largest_payout(stakes[self.wagers[0]], stakes.get(self._in_field.get("side_stake", ""), 0))
        for name in (name for name, wager in self.offered.items() if wager.reads):
            most += max(pay.payout(stakes[name]) for pay in self.pays[name].values())
        return most

    # Step by step

    @abstractmethod
    def choices(self, deal: Deal, hand: Hand) -> tuple[str, ...]:
        """The actions open to this hand now."""

    @abstractmethod
    def house_cards_due(self, deal: Deal) -> int:
        """How many cards the house is to turn now."""

    def cards_due(self, deal: Deal, hand: Hand) -> int:
        """How many cards this hand is to `show` now."""
        return self.hand_size if "show" in self.choices(deal, hand) else 0

    def dealing_order(self, deal: Deal) -> list[int]:
        """The seat that gets each of the next cards, as far as no decision can change that."""
        seats = sorted(hand.seat for hand in deal.hands for _ in range(self.cards_due(deal, hand)))
        return [HOUSE] * self.house_cards_due(deal) + seats

    def has_played_out(self, deal: Deal, hand: Hand) -> bool:
        """Whether it is sure to take no more cards or decisions, though the round goes on."""
        return False

    def after_change(self, before: Hand, after: Hand) -> Hand:
        """A hand in which one card or decision has been put right, without any later ones that it spoils."""
        return after

    def outcome_is_due(self, deal: Deal) -> bool:
        return bool(self.outcomes) and not deal.outcome

    def turns_cards(self, action: Action) -> bool:
        """Whether it tells of what came, which is not for a terminal to say where the server deals."""
        return action.name == "show"

    def most_cards(self, seats: int) -> int:
        """How many a round of so many seats can use."""
        return self.hand_size * seats + 5

    @abstractmethod
    def turn_cards(self, deal: Deal, shoe: Shoe) -> Deal:
        """Turn from the shoe every card that the players may see by now."""

    def already_won(self, deal: Deal, hand: Hand) -> Pence:
        """The payout, before any clip, of which a hand that is face up in an open round can make sure."""
        return 0

    def on_offer(self, deal: Deal, hand: Hand) -> Offer | None:
        """What an open round's hand may collect now, or gamble."""
        return None

    def is_finished(self, deal: Deal) -> bool:
        if self.house_cards_due(deal) or self.outcome_is_due(deal):
            return False
        return not any(self.choices(deal, hand) for hand in deal.hands)

    def act(self, deal: Deal, action: Action) -> Deal:
        """The round after one more action. `choices` alone decides whether it is in turn."""
        if action.outcome and not self.outcomes:
            raise Refused("bad_outcome", f"Cards decide {self.title}, so it has no outcome.", field="outcome")
        if action.name == "show" and action.seat is None:
            deal = self._show(deal, action)
        else:
            hand = self._hand_in_turn(deal, action)
            moved = self._move(hand, action)
            deal = replace(deal, hands=tuple(moved if other is hand else other for other in deal.hands))
        check_copies(deal, self.rules.decks)
        return deal

    def default_actions(self, deal: Deal) -> Iterator[Action]:
        """What each hand that is waited for does now, if its player has walked away."""
        for hand in deal.hands:
            for name in self.choices(deal, hand):
                if name in self.walk_away:
                    yield Action(name, hand.seat, cards=hand.cards, position=1)

    # How it is drawn

    def house_spreads(self, deal: Deal) -> list[Spread]:
        return [Spread("House", deal.house_cards)] if deal.house_cards else []

    def seat_spreads(self, deal: Deal, hand: Hand) -> list[Spread]:
        return [Spread("", hand.cards)] if hand.cards else []

    def spread_of(self, deal: Deal, seat: int, number: int) -> int:
        """In which of its spreads a seat's card lies, or will. Both count from 0."""
        return 0

    def bets_out(self, deal: Deal, hand: Hand) -> list[Bet]:
        """What a hand has put up so far, with all that its decisions added or took back."""
        return self.bets_of(hand)

    def dealers_call(self, deal: Deal) -> str:
        """What the dealer announces now, if anything."""
        return ""

    def layout(self, deal: Deal) -> Layout | None:
        return None

    def empty_layout(self) -> Cloth | None:
        return None

    def boards(self, deals: Sequence[Deal]) -> list[Board]:
        """What the table shows of these past rounds, which run from the earliest."""
        return []

    def _tidied(self, deal: Deal) -> Deal:
        for hand in deal.hands:
            if hand.bets:
                return replace(deal, hands=tuple(map(self.tidied, deal.hands)))
        return deal

    def _hand_in_turn(self, deal: Deal, action: Action) -> Hand:
        hand = deal.hand_at(action.seat or HOUSE)
        if hand is None:
            cause = f"Seat {action.seat} has no hand in this round." if action.seat else "The action needs a seat."
            raise Refused("bad_seat", cause, field="seat")
        choices = self.choices(deal, hand)
        if action.name not in choices:
            instead = f"It may {' or '.join(choices)}." if choices else self._why_it_waits(deal)
            raise Conflict("out_of_turn", f"Seat {hand.seat} cannot {action.name} now. {instead}", field="action")
        return hand

    def _why_it_waits(self, deal: Deal) -> str:
        return "It has nothing to do."

    def _show(self, deal: Deal, action: Action) -> Deal:
        return self._show_house(deal, action.cards)

    def _show_house(self, deal: Deal, cards: Cards) -> Deal:
        due = self.house_cards_due(deal)
        return replace(deal, house_cards=self._after_showing(deal.house_cards, cards, due, "The house"))

    def _after_showing(self, shown: Cards, cards: Cards, due: int, who: str, *, or_more: bool = False) -> Cards:
        """`cards` are the ones that are due, or else the whole hand from its first card."""
        if not due:
            raise Conflict("out_of_turn", f"{who} has no card to turn now.", field="action")
        more = len(cards) - len(shown)
        if cards[: len(shown)] == shown and (more == due or (or_more and more > due)):
            return cards
        if len(cards) != due:
            raise Refused("wrong_card_count", f"{who} turns {count(due, 'card')} now, not {len(cards)}.", field="cards")
        return shown + cards

    # Each game's own part

    @abstractmethod
    def _check_finished(self, deal: Deal) -> None: ...

    @abstractmethod
    def _move(self, hand: Hand, action: Action) -> Hand: ...

    @abstractmethod
    def _pay(self, deal: Deal) -> list[HandResult]: ...

    def _check_hand_size(self, hand: Hand) -> None:
        if len(hand.cards) != self.hand_size:
            cause = f"A hand of {self.title} has {self.hand_size} cards, not {len(hand.cards)}."
            raise refusal(hand, "wrong_card_count", "cards", cause)

    def _check_no_playoff(self, hand: Hand) -> None:
        if hand.playoff:
            raise refusal(hand, "bad_playoff", "playoff", f"{self.title} has no playoff.")

    def _check_decision(self, hand: Hand, decision: str, options: tuple[str, ...]) -> None:
        if decision not in options:
            cause = f"{quoted(decision)} is not a decision in {self.title}: choose {' or '.join(options)}."
            raise refusal(hand, "bad_decision", "decisions", cause)


def by_the_line(wager: str, stake: Pence, line: str, pays: Mapping[str, Pay]) -> WagerResult:
    """Settle a wager that wins by a paytable line or loses."""
    line = paying_line(line, pays)
    pay = pays.get(line)
    if pay is None:
        reason = in_words(line) if line.startswith("no_") else f"{in_words(line)} does not pay"
        return WagerResult(wager, stake, -stake, 0, reason)
    return WagerResult(wager, stake, pay.net(stake), pay.payout(stake), f"{in_words(line)} pays {pay.words}")


def check_copies(deal: Deal, decks: int) -> None:
    cards = deal.house_cards
    for hand in deal.hands:
        cards += hand.cards
    if len(cards) - len(set(cards)) < decks:
        return
    seen: Counter[str] = Counter()
    holders: dict[str, Hand | None] = {}
    for holder in (*deal.hands, None):
        for card in holder.cards if holder else deal.house_cards:
            seen[card] += 1
            if seen[card] > decks:
                first, second = (f"seat {h.seat}'s" if h else "the house's" for h in (holders[card], holder))
                where = f"in {first} cards" if first == second else f"in {first} cards and in {second}"
                how = f"twice, {where}" if decks == 1 else f"{cards.count(card)} times, in a shoe of {decks} decks"
                field, seat = ("cards", holder.seat) if holder else ("house_cards", None)
                raise Refused("duplicate_card", f"{card} appears {how}.", field=field, seat=seat)
            holders[card] = holder
