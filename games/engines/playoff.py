"""Video poker's double-or-nothing playoff."""

from typing import NamedTuple

from casino.money import Pence
from casino.refusals import quoted
from casino.wording import count
from games.cards import RANK_OF
from games.deals import Hand, PlayoffRound
from games.engines.engine import refusal

GAMBLES = ("double", "half")
POSITIONS = (1, 2, 3, 4)


class Playoff(NamedTuple):
    """Where a playoff stands after the rounds that have been picked."""

    offer: Pence
    banked: Pence = 0
    risks: tuple[Pence, ...] = ()
    story: tuple[str, ...] = ()
    ended_by: str = ""

    @property
    def collected(self) -> Pence:
        return self.offer + self.banked

    @property
    def gambles(self) -> tuple[str, ...]:
        if self.ended_by:
            return ()
        return GAMBLES if self.offer > 1 else GAMBLES[:1]  # half a penny cannot be risked


def play_off(hand: Hand, prize: Pence, most_rounds: int) -> Playoff:
    playoff = Playoff(prize, ended_by="" if prize else "a losing hand")
    if prize and not most_rounds:
        playoff = Playoff(prize, ended_by="any hand on this paytable")
    for number, turn in enumerate(hand.playoff, start=1):
        if playoff.ended_by:
            raise refusal(hand, "bad_playoff", "playoff", f"There is no playoff round after {playoff.ended_by}.")
        if turn.gamble not in playoff.gambles:
            cause = f"{quoted(turn.gamble)} is not open in the playoff: choose {' or '.join(playoff.gambles)}."
            raise refusal(hand, "bad_playoff", "playoff", cause)
        playoff = _after(playoff, turn, hand)
        if len(playoff.risks) == most_rounds == number and not playoff.ended_by:
            playoff = playoff._replace(ended_by=f"{count(most_rounds, 'round')}, the most allowed")
    return playoff


def _after(playoff: Playoff, turn: PlayoffRound, hand: Hand) -> Playoff:
    if turn.shown is None or turn.picked is None:
        return playoff
    if turn.shown == turn.picked:
        raise refusal(hand, "duplicate_card", "playoff", f"{turn.shown} appears twice in one playoff round.")
    risk = playoff.offer if turn.gamble == "double" else playoff.offer // 2
    lead = RANK_OF[turn.picked] - RANK_OF[turn.shown]
    if lead > 0:
        offer, verb, ended_by = 2 * risk, "beats", ""
    elif lead == 0:
        offer, verb, ended_by = risk, "ties with", "a tie"
    else:
        offer, verb, ended_by = 0, "loses to", "a loss"
    told = f"{turn.gamble.capitalize()}: {turn.picked} {verb} {turn.shown}"
    return Playoff(offer, playoff.collected - risk, (*playoff.risks, risk), (*playoff.story, told), ended_by)
