"""What a paytable lets a seat bet, and the bets that a hand holds. Only this reads `stake` and `side_stake` as bets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from msgspec.structs import replace

from casino.money import Pence, spoken
from casino.refusals import Refused, quoted
from casino.wording import in_words
from games.deals import Bet, Deal, Hand
from games.paytables.terms import Section, Terms
from games.wagers import Wager

LARGEST_STAKE: Pence = 1_000_000_00
_ITS_NAME = "the name of its bet: `bet_on` in a hand log, or `bets` from a terminal"


class Betting:
    title: ClassVar[str]
    menu: ClassVar[tuple[Wager, ...]]  # every wager that a paytable for the game can offer, the main one first
    wagers: tuple[str, ...]  # those that this paytable offers. On the class, the game's first two.
    sections: ClassVar[Mapping[str, Section]]
    decisions: ClassVar[tuple[str, ...]] = ()
    seats: ClassVar[int] = 7
    spots: ClassVar[int] = 1  # how many times the stake is laid before the deal
    raises: ClassVar[int] = 0  # how many more times a decision can put it up
    takes_bare_results: ClassVar[bool] = False  # a round may have a result and no bets

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "menu" in vars(cls):
            cls.wagers = tuple(wager.name for wager in cls.menu[:2])
        elif "wagers" in vars(cls):  # a script's engine may name just its main wager and its side bet
            main, side = cls.wagers
            cls.menu = Wager(main, "stake", is_main=True), Wager(side, "side_stake", stands_alone=True)

    def __init__(self, paytable: Terms) -> None:
        self.paytable = paytable
        self.rules = paytable.rules
        self.pays = paytable.pays
        self.offered = {wager.name: wager for wager in self.menu if self._offers(wager)}
        self.wagers = tuple(self.offered)
        self._in_field = {wager.field: wager.name for wager in self.menu if wager.field}

    @property
    def limited_wagers(self) -> tuple[str, ...]:
        return tuple(name for name, wager in self.offered.items() if not wager.taken_by)

    @property
    def every_bet(self) -> Iterable[str]:
        """By name, the main wager's first."""
        return self.limited_wagers

    def bets_of(self, hand: Hand) -> list[Bet]:
        """All that it laid before the deal."""
        bets = [Bet(name, stake) for field, name in self._in_field.items() if (stake := getattr(hand, field))]
        return [*bets, *hand.bets]

    def plain_hand(self, seat: int, stake: Pence) -> Hand:
        """With one bet, on the main wager."""
        return self.tidied(Hand(seat, bets=(Bet(next(iter(self.every_bet)), stake),)))

    def wager_of(self, bet: str) -> str:
        return bet

    def laid(self, hand: Hand) -> Pence:
        """What the hand has on the table at "no more bets"."""
        return hand.stake * self.spots + hand.side_stake + sum([bet.stake for bet in hand.bets])

    def most_lost(self, hand: Hand) -> Pence:
        """No cards and no decisions can make these bets lose more."""
        return self.laid(hand) + hand.stake * self.raises

    def fixed_stakes(self, wager: str) -> Sequence[Pence]:
        """The only stakes that this wager takes, from the least. There are none where the player chooses freely."""
        return [self.rules.side_stake] if wager in self.offered and self.offered[wager].is_fixed else []

    def plays_for_pool(self, hands: Iterable[Hand]) -> bool:
        return self.paytable.jackpot is not None and any(hand.side_stake for hand in hands)

    def contribution(self, hand: Hand) -> Pence:
        """What the hand adds to the jackpot meter."""
        jackpot = self.paytable.jackpot
        if jackpot is None:
            return 0
        return hand.side_stake * jackpot.contribution.numerator // jackpot.contribution.denominator

    def tidied(self, hand: Hand) -> Hand:
        """With each bet in its one spelling and place, however it was written."""
        if not hand.bets:
            return hand
        stakes = {bet.name: bet.stake for bet in self.bets_of(replace(hand, bets=()))}
        for bet in hand.bets:
            try:
                name = self._bet_named(bet.name)
                if name in stakes:
                    raise Refused(
                        "bad_bet", f"The hand has the bet {quoted(name)} twice. Give it once, with its whole stake."
                    )
            except Refused as fault:
                raise Refused(fault.code, fault.message, field="bets", seat=hand.seat, bet=bet.name) from None
            stakes[name] = bet.stake
        fields: dict[str, Any] = {field: stakes.pop(name) for field, name in self._in_field.items() if name in stakes}
        order = sorted(stakes, key=lambda name: (self.wagers.index(self.wager_of(name)), name))
        return replace(hand, bets=tuple(Bet(name, stakes[name]) for name in order if stakes[name]), **fields)

    def check_bets(self, deal: Deal) -> None:
        if not deal.hands and not (self.takes_bare_results and (deal.outcome or deal.house_cards)):
            cause = f"A round needs at least one hand{', or a result' * self.takes_bare_results}."
            raise Refused("no_wager", cause, field="hands")
        taken = set()
        for hand in deal.hands:
            if not 1 <= hand.seat <= self.seats:
                seats = f"seats 1 to {self.seats}" if self.seats > 1 else "only seat 1"
                raise refusal(hand, "bad_seat", "seat", f"There is no seat {hand.seat}: {self.title} has {seats}.")
            if hand.seat in taken:
                hint = " A split is one hand, with its cards and decisions as they came." * ("split" in self.decisions)
                raise refusal(hand, "bad_seat", "seat", f"Seat {hand.seat} has two hands.{hint}")
            taken.add(hand.seat)
            if hand.bets:
                hand = self.tidied(hand)
                self._check_named_bets(hand)
            self._check_fields(hand)
            self._check_stakes(hand)

    def refusal_of(self, hand: Hand, bet: Bet, code: str, cause: str) -> Refused:
        field = self.offered[self.wager_of(bet.name)].field or "bets"
        return Refused(code, cause, field=field, seat=hand.seat, bet=bet.name)

    # Each game's own part

    def _offers(self, wager: Wager) -> bool:
        section = self.sections.get(wager.name)
        return not (section and section.side_bet) or bool(
            self.pays.get(wager.name) or (wager.feeds_pool and self.paytable.shares)
        )

    def _bet_named(self, written: str) -> str:
        wager = self.offered.get(written)
        if wager is None:
            raise self._not_offered(written)
        if wager.taken_by:
            raise Refused(
                "bad_bet", f"{in_words(written)} is not laid before the deal. It is the choice “{wager.taken_by}”."
            )
        return written

    def _check_stakes(self, hand: Hand) -> None:
        """Any rule of the game's own about what may be laid."""

    def _not_offered(self, written: str) -> Refused:
        cause = f"{self.paytable.name} offers no bet {quoted(written)}. It offers: {', '.join(self.limited_wagers)}."
        return Refused("bad_bet", cause)

    def _check_fields(self, hand: Hand) -> None:
        stake, side_stake = hand.stake, hand.side_stake
        if not (0 <= stake <= LARGEST_STAKE and 0 <= side_stake <= LARGEST_STAKE):
            field = "side_stake" if 0 <= stake <= LARGEST_STAKE else "stake"
            raise refusal(hand, "bad_stake", field, _impossible(getattr(hand, field)))
        if not (stake or side_stake or hand.bets):
            raise refusal(hand, "no_wager", "stake", "The hand has no wager at all.")
        if stake and "stake" not in self._in_field:
            raise refusal(hand, "bad_bet", "stake", f"In {self.title}, a stake needs {_ITS_NAME}.")
        if side_stake and (name := self._in_field.get("side_stake")) not in self.offered:
            if name:
                cause = f"{self.paytable.name} does not offer {in_words(name)}."
            elif any(not wager.taken_by for wager in self.menu[1:]):
                cause = f"In {self.title}, a side bet needs {_ITS_NAME}."
            else:
                cause = f"{self.title} has no side bet."
            raise refusal(hand, "bad_stake", "side_stake", cause)

    def _check_named_bets(self, hand: Hand) -> None:
        for bet in hand.bets:
            if not 0 < bet.stake <= LARGEST_STAKE:
                raise self.refusal_of(hand, bet, "bad_stake", _impossible(bet.stake))
            wager = self.offered[self.wager_of(bet.name)]
            if not (wager.is_main or wager.stands_alone or hand.stake):
                cause = f"{in_words(bet.name)} needs the main wager, the {self.wagers[0]}, beside it."
                raise self.refusal_of(hand, bet, "bad_stake", cause)


def refusal(hand: Hand, code: str, field: str, cause: str) -> Refused:
    return Refused(code, cause, field=field, seat=hand.seat)


def _impossible(stake: Pence) -> str:
    cause = "negative" if stake < 0 else f"more than {spoken(LARGEST_STAKE)}"
    return f"A stake cannot be {cause}, and this one is {spoken(stake)}."
