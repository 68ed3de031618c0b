"""Following a dealer who keys a round one card or decision at a time, and may change any of them.

A key that names no seat goes to whoever is next. Once it has landed it stays with that seat, so putting one
card right never slides the later ones along. The engine takes from the sheet whatever its rules can use by now.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from casino.refusals import Conflict, Refused
from casino.wording import in_words
from games.cards import Card, Cards
from games.deals import HOUSE, Action, Deal, Hand
from games.engines.engine import Engine, check_copies

ABANDON = "abandon"  # in place of a decision: the seat takes the default ones from now on


class Key(Struct, frozen=True, omit_defaults=True):
    """One thing that a dealer does."""

    cards: Cards = ()
    decision: str = ""
    outcome: str = ""
    seat: int | None = None
    place: int = 0  # from 1: which of the seat's cards, or decisions, it replaces
    for_all: bool = False
    slides: bool = False  # it puts a missed card before that place or, with no card, takes an extra one out of it


class Sheet(Struct, frozen=True, omit_defaults=True):
    """All that stands of what was keyed, by seat."""

    cards: dict[int, Cards] = {}
    decisions: dict[int, tuple[str, ...]] = {}
    outcome: str = ""
    gone: tuple[int, ...] = ()  # the seats that were abandoned

    @classmethod
    def of(cls, deal: Deal, gone: Sequence[int] = ()) -> "Sheet":
        cards = {HOUSE: deal.house_cards} | {hand.seat: hand.cards for hand in deal.hands}
        return cls(cards, {hand.seat: hand.decisions for hand in deal.hands}, deal.outcome, tuple(gone))

    def going_on_with(self, later: "Sheet") -> "Sheet":
        """All that is on this sheet, and from the later one only what fills its empty places."""
        cards = {seat: each + later.cards[seat][len(each) :] for seat, each in self.cards.items()}
        decisions = {seat: each + later.decisions[seat][len(each) :] for seat, each in self.decisions.items()}
        return Sheet(cards, decisions, self.outcome or later.outcome, later.gone)

    def changes_to(self, later: "Sheet") -> Iterator["Change"]:
        """What has been taken away, with anything that came in its place."""
        for before, after in ((self.cards, later.cards), (self.decisions, later.decisions)):
            for seat, words in before.items():
                was, now = list(words), list(after[seat])
                for end in (0, -1):
                    while was and now and was[end] == now[end]:
                        del was[end], now[end]
                if was:
                    yield Change(seat, " ".join(was), " ".join(now))
        if self.outcome not in ("", later.outcome):
            yield Change(HOUSE, self.outcome, later.outcome)


class Change(NamedTuple):
    seat: int
    was: str
    now: str


def key_for(action: Action, before: Deal, after: Deal) -> Key:
    """What an action came to. It may have repeated cards that were already shown."""
    seat = action.seat or HOUSE
    cards = Sheet.of(after).cards[seat][len(Sheet.of(before).cards[seat]) :]
    return Key(cards, "" if action.name == "show" else action.name, action.outcome, seat)


class Keying:
    """After a refusal it is half changed, and must be thrown away."""

    def __init__(self, engine: Engine, deal: Deal, sheet: Sheet, *, server_deals: bool = False) -> None:
        self.engine, self.deal = engine, deal
        self.server_deals = server_deals  # it then chooses for abandoned seats itself, between its own cards
        self.cards, self.decisions = dict(sheet.cards), dict(sheet.decisions)
        self.outcome, self.gone = sheet.outcome, sheet.gone

    @property
    def sheet(self) -> Sheet:
        return Sheet(dict(self.cards), dict(self.decisions), self.outcome, self.gone)

    @property
    def coming(self) -> list[int]:
        """The seat of each card that is to be keyed next."""
        order = self.engine.dealing_order(self.deal)
        for seat in set(order):
            for _ in self._unused_cards(seat)[: order.count(seat)]:
                order.remove(seat)
        return order

    @property
    def deciding(self) -> Hand | None:
        return next((hand for hand in self._hands if self._options(hand)), None)

    def press(self, key: Key) -> None:
        if key.seat and key.seat not in self.cards:
            raise Refused("bad_seat", f"Seat {key.seat} has no hand in this round.", field="seat")
        if key.outcome:
            self._set_outcome(key)
        elif key.slides:
            self._slide(key)
        elif key.place:
            self._change(key)
        elif key.seat == HOUSE and len(key.cards) > 1 and not self._unused_cards(HOUSE):
            self.cards[HOUSE] += key.cards  # an action's, which may hold more than the round needed
            self._take(Action("show", cards=self.cards[HOUSE]))
            self._follow()
        else:
            if key.decision:
                self._decide(key)
            for card in key.cards:
                self._add_card(card, key.seat)
        hands = tuple(replace(hand, cards=self.cards[hand.seat]) for hand in self.deal.hands)
        check_copies(Deal(hands, self.cards[HOUSE]), self.engine.rules.decks)

    def replay(self) -> None:
        self.deal = self.deal.as_laid
        self._follow()

    # Keys

    def _set_outcome(self, key: Key) -> None:
        if not self.engine.outcomes:
            raise Refused("bad_outcome", f"Cards decide {self.engine.title}, so it has no outcome.", field="outcome")
        if self.outcome and not key.place:
            raise Conflict("out_of_turn", f"The outcome is already {self.outcome}.", field="outcome")
        self.outcome = key.outcome
        self.replay()

    def _add_card(self, card: Card, seat: int | None) -> None:
        coming = self.coming
        seat = next(iter(coming), HOUSE) if seat is None else seat
        hand = self.deal.hand_at(seat)
        is_awaited = seat in coming or bool(hand and self.engine.cards_due(self.deal, hand))
        self.cards[seat] += (card,)
        if not hand and self.gone and not self._anyone_has_played:
            wanted = self.cards[HOUSE]
            self.replay()  # a default choice must not stand in the way of a look at the hole card
            is_awaited |= self.deal.house_cards == wanted
        if not is_awaited and (hand or not self._house_takes_one_early()):
            if deciding := self.deciding:
                raise Conflict("decision_due", f"Seat {deciding.seat} is to decide first.")
            raise Conflict("out_of_turn", f"{f'Seat {seat}' if seat else 'The round'} needs no card now.")
        self._follow()

    def _decide(self, key: Key) -> None:
        hand = self.deal.hand_at(key.seat) if key.seat else self.deciding
        if hand is None:
            raise Conflict("out_of_turn", f"Nobody is to decide now, so nobody can {key.decision}.")
        if key.decision == ABANDON:
            if not self.engine.walk_away or hand.seat in self.gone:
                raise Conflict("out_of_turn", f"Seat {hand.seat} has nothing to abandon.")
            self.gone += (hand.seat,)
        else:
            self._note(hand, key.decision)
        self._follow()
        # A card comes between one seat's decisions and its next stage's, and that ends this.
        while key.for_all and (hand := self.deciding) and key.decision in self._options(hand):
            self._note(hand, key.decision)
            self._follow()

    def _note(self, hand: Hand, decision: str) -> None:
        """It goes before any that a correction has left waiting."""
        self.deal = self.engine.act(self.deal, Action(decision, hand.seat))
        self.decisions[hand.seat] = (*hand.decisions, decision, *self._unused_decisions(hand))

    def _change(self, key: Key) -> None:
        seat, at = key.seat or HOUSE, key.place - 1
        held, new = (self.decisions, key.decision) if key.decision else (self.cards, key.cards[0])
        if key.place > len(words := held.get(seat, ())):
            raise Conflict("out_of_turn", "There is nothing in that place to change.", field="place")
        if key.cards and not self.engine.has_shoe:
            self._take_from_where_it_was(new, seat)
            if new in words:
                words = tuple(words[at] if card == new else card for card in words)
        before = self._keyed_at(seat)
        held[seat] = (*words[:at], new, *words[at + 1 :])
        if seat:
            hand = self.engine.after_change(before, self._keyed_at(seat))
            self.cards[seat], self.decisions[seat] = hand.cards, hand.decisions
        self.replay()
        if key.decision and self.decisions[seat][at : at + 1] != (new,):
            raise Conflict("out_of_turn", f"“{in_words(new)}” is not open to seat {seat} at that point.")

    def _take_from_where_it_was(self, card: Card, seat: int) -> None:
        """A deck has one of each. Whoever was given it by mistake is asked for a card again."""
        for other in self.cards.keys() - {seat}:
            if other != HOUSE or self.cards[HOUSE][-1:] == (card,):  # the order of the house's cards matters
                self.cards[other] = tuple(each for each in self.cards[other] if each != card)

    def _slide(self, key: Key) -> None:
        """Every later card was keyed one place out."""
        seats = sorted(seat for seat in self.cards if seat >= (key.seat or HOUSE))
        if not self.engine.shows_hand_by_hand or key.place > len(self.cards[seats[0]]):
            raise Conflict("out_of_turn", "The cards cannot be moved along from there.", field="place")
        in_a_row = [card for seat in seats for card in self.cards[seat]]
        in_a_row[key.place - 1 : key.place - len(key.cards)] = key.cards
        for seat in seats:
            size = len(self.cards[seat])
            self.cards[seat], in_a_row = tuple(in_a_row[:size]), in_a_row[size:]
        self.replay()
        for card in in_a_row if self.coming else ():
            self._add_card(card, None)

    def _keyed_at(self, seat: int) -> Hand:
        return Hand(seat, cards=self.cards[seat], decisions=self.decisions.get(seat, ()))

    # From the sheet to the deal

    def _follow(self) -> None:
        while self._take_result() or any(map(self._take_for, self._hands)):
            pass
        is_over = self.engine.is_finished(self.deal)
        for hand in self.deal.hands:
            if is_over or self.engine.has_played_out(self.deal, hand):
                self._drop_unused(hand)
        if is_over:
            self.cards[HOUSE] = self.deal.house_cards

    def _take_result(self) -> bool:
        if self.outcome and self.engine.outcome_is_due(self.deal):
            return self._take(Action("show", outcome=self.outcome))
        if not (unused := self._unused_cards(HOUSE)):
            return False
        if 0 < (due := self.engine.house_cards_due(self.deal)) <= len(unused):
            return self._take(Action("show", cards=self.deal.house_cards + unused[:due]))
        return self._house_takes_one_early()

    def _house_takes_one_early(self) -> bool:
        """As it does a hole card that makes a blackjack, or an up card that comes late."""
        with suppress(Refused):
            return self._take(Action("show", cards=self.deal.house_cards + self._unused_cards(HOUSE)[:1]))
        return False

    def _take_for(self, hand: Hand) -> bool:
        cards, decisions = self._unused_cards(hand.seat), self._unused_decisions(hand)
        if cards and 0 < (due := self.engine.cards_due(self.deal, hand)) <= len(cards):
            return self._take(Action("show", hand.seat, hand.cards + cards[:due]))
        is_gone = hand.seat in self.gone and not self.server_deals
        if not (decisions or is_gone) or not (options := self._options(hand)):
            return False
        asked_first = self.engine.asked_first
        if decisions and decisions[0] in options:
            return self._take(Action(decisions[0], hand.seat))
        if decisions and decisions[0] in asked_first:  # a correction has taken the question away
            self.decisions[hand.seat] = hand.decisions + decisions[1:]
        elif decisions and options[0] not in asked_first:  # or made this choice impossible
            self._drop_unused(hand)
        elif is_gone:
            self._note(hand, next(option for option in options if option in self.engine.walk_away))
        else:
            return False
        return True

    def _take(self, action: Action) -> bool:
        self.deal = self.engine.act(self.deal, action)
        return True

    def _drop_unused(self, hand: Hand) -> None:
        self.cards[hand.seat], self.decisions[hand.seat] = hand.cards, hand.decisions

    @property
    def _hands(self) -> list[Hand]:
        return sorted(self.deal.hands, key=lambda hand: hand.seat)

    @property
    def _anyone_has_played(self) -> bool:
        present = (made for seat, made in self.decisions.items() if seat not in self.gone)
        return any(decision not in self.engine.asked_first for made in present for decision in made)

    def _options(self, hand: Hand) -> list[str]:
        return [choice for choice in self.engine.choices(self.deal, hand) if choice != "show"]

    def _unused_cards(self, seat: int) -> Cards:
        hand = self.deal.hand_at(seat)
        return self.cards[seat][len(hand.cards if hand else self.deal.house_cards) :]

    def _unused_decisions(self, hand: Hand) -> tuple[str, ...]:
        return self.decisions[hand.seat][len(hand.decisions) :]
