"""Taking down one table's rounds, voids and misdeals, as a record for each sitting."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from games.deals import Hand, HandResult
from games.odds.analyst import Analyst
from games.odds.peeking import fits
from games.roulette.wheel import clockwise
from ledger.journal.events import BetsReturned, HandsVoided, RoundSettled
from reports.statistics.counting import add_counts
from reports.statistics.tally import FINE, Worth
from reports.surveillance.chances import chances_of
from reports.surveillance.records import Record, Trials
from reports.surveillance.subjects import Role, Subject
from reports.surveillance.watch import Watch
from reports.surveillance.watches import WATCHES
from reports.surveillance.watches.counters import Counters, ShoeCount
from reports.surveillance.watches.fortune import GoodCards, Luck
from reports.surveillance.watches.one_way import (
    ASKED,
    CALLED,
    DEALT,
    GAINED,
    SIGNED,
    Corrections,
    CorrectionsForOne,
    Fall,
    LateRounds,
    Voids,
)
from reports.surveillance.watches.peeks import Peeks, is_in_order
from reports.surveillance.watches.wheels import Wheels

POINTED_OUT = 0.75  # the most that honest corrections lean one way: a player who is short-paid speaks up


class Staffed(NamedTuple):
    asked_by: str
    signed_by: str

    @property
    def parts(self) -> dict[str, list[str]]:
        """One person alone may call a misdeal."""
        return {CALLED: [self.signed_by]} if len(set(self)) == 1 else {ASKED: [self.asked_by], SIGNED: [self.signed_by]}


class _Sitting:
    __slots__ = ("number", "record", "turn")

    def __init__(self, number: int) -> None:
        self.number, self.record, self.turn = number, Record(), 0


class Notebook:
    def __init__(self) -> None:
        self._sittings: dict[tuple[date, Subject], _Sitting] = {}
        self._at_seats: dict[tuple[date, int, str, str], list[_Sitting]] = {}
        self._trials: defaultdict[str, list[tuple[float, ...]]] = defaultdict(list)
        self._turn = 0

    def take_round(
        self,
        round_id: int,
        round: RoundSettled,
        analyst: Analyst[Any],
        results: Sequence[HandResult],
        worths: Sequence[Worth],
        shoe: ShoeCount | None = None,
    ) -> None:
        engine, deal = analyst.engine, round.deal
        dealer, seats = self._begin(round, analyst)
        in_order = is_in_order(deal.house_cards[-4:])
        for hand, result, worth, sittings in zip(deal.hands, results, worths, seats, strict=True):
            dealer.record.mispaid += bool(worth.payout_errors)
            dealer.record.overpaid -= worth.payout_errors
            if not sittings:
                continue
            luck = result.net + (worth.theoretical + worth.decisions) / FINE
            for sitting in sittings:
                sitting.record.net += result.net
                sitting.record.luck += luck
            self._try(Luck, sittings, (luck / engine.most_lost(hand),))
            if standing := analyst.lookout.standing(hand, deal.house_cards):
                self._try(GoodCards, sittings, standing)
            if found := fits(analyst, deal, hand):
                self._try(Peeks, sittings[:1], Peeks.facts_of(found, in_order, engine.paytable.game, hand.stake))
        if shoe is not None:
            for place, facts in shoe.take(deal, results, len(engine.pack), _edge_of(analyst)):
                self._try(Counters, seats[place][:1], facts)
        if engine.has_wheel:
            zeros = engine.rules.zeros
            wheel = self._sitting(round.played_on, Subject(Role.WHEEL, detail=str(zeros)))
            wheel.record.count_round(round.played_at.timestamp())
            self._try(Wheels, [wheel], (clockwise(zeros).index(deal.outcome),))
        if round.source == "late" and deal.hands:
            self._take_late_round(round_id, round, analyst, results, dealer)
        if round.undone:
            self._take_corrections(round_id, round, dealer)

    def take_void(
        self,
        round_id: int,
        void: HandsVoided,
        round: RoundSettled,
        analyst: Analyst[Any],
        results: Sequence[HandResult],
        staff: Staffed,
    ) -> None:
        """A payout that is refused was a win by its nature, so it tells nothing."""
        if void.still_held:
            return
        voided = [pair for pair in zip(round.deal.hands, results, strict=True) if pair[0].seat in void.seats]
        falls = {player: _fall_of(analyst, pairs, -1) for player, pairs in _by_player(voided).items()}
        whole = _fall_of(analyst, voided, -1)
        # The seats of a round share their luck, so a second void of it is no new evidence on those who met the first.
        whole = Fall(gain=whole.gain, counts=False) if void.voided_before else whole
        met_the_first = {Subject.playing(hand) for hand in round.deal.hands if hand.seat in void.voided_before}
        for player in falls.keys() & met_the_first:
            falls[player] = Fall(gain=falls[player].gain, counts=False)
        self._take_interference(round_id, round, whole, falls, staff)

    def take_misdeal(self, round_id: int, misdeal: BetsReturned, analyst: Analyst[Any], staff: Staffed) -> None:
        """With a result it is judged as a void. Otherwise a player gains by it who holds a hand of the worse half."""
        engine, deal = analyst.engine, misdeal.deal
        self._begin(misdeal, analyst)
        if engine.is_finished(deal):
            pairs = list(zip(deal.hands, engine.settle(deal), strict=True))
            falls = {player: _fall_of(analyst, theirs, -1) for player, theirs in _by_player(pairs).items()}
            whole = _fall_of(analyst, pairs, -1)
        else:
            held = [(hand, analyst.lookout.standing(hand, ())) for hand in deal.hands]
            falls = {player: _weakness(each for _, each in theirs) for player, theirs in _by_player(held).items()}
            whole = _weakness(standing for _, standing in held)
        self._take_interference(round_id, misdeal, whole, falls, staff)

    def finish(self) -> dict[tuple[date, Subject], Record]:
        records = [sitting.record for sitting in self._sittings.values()]
        for name, trials in self._trials.items():
            rows = np.array(trials, dtype=float)
            for number, summed in WATCHES[name].try_out(rows[:, 0].astype(int), rows[:, 1], rows[:, 2:]):
                if noted := records[number].trials.get(name):
                    summed.parts, summed.rounds = noted.parts, noted.rounds
                records[number].trials[name] = summed
        return dict(zip(self._sittings, records, strict=True))

    def _begin(
        self, round: RoundSettled | BetsReturned, analyst: Analyst[Any]
    ) -> tuple[_Sitting, list[list[_Sitting]]]:
        """Count a round to its dealer, and to each hand's sittings. The first of those is its player's."""
        self._turn += 1
        day, at = round.played_on, round.played_at.timestamp()
        dealer, seats = self._sitting(day, Subject(Role.DEALER, round.dealer)), []
        dealer.record.count_round(at)
        for hand in round.deal.hands:
            place = day, hand.seat, hand.player, round.dealer
            if (sittings := self._at_seats.get(place)) is None:
                subjects = _subjects_at(hand, round.dealer, analyst.engine.is_machine)
                sittings = self._at_seats[place] = [self._sitting(day, subject) for subject in subjects]
            for sitting in sittings:
                if sitting.turn != self._turn:
                    sitting.turn = self._turn
                    sitting.record.count_round(at)
            for sitting, name in zip(sittings, (round.dealer, hand.player), strict=False):
                if name:
                    sitting.record.company[name] = sitting.record.company.get(name, 0) + 1
            seats.append(sittings)
        return dealer, seats

    def _take_late_round(
        self, round_id: int, round: RoundSettled, analyst: Analyst[Any], results: Sequence[HandResult], dealer: _Sitting
    ) -> None:
        pairs = list(zip(round.deal.hands, results, strict=True))
        falls = {player: _fall_of(analyst, theirs, 1) for player, theirs in _by_player(pairs).items()}
        parts = {DEALT: [round.dealer], GAINED: _gainers(round, falls)}
        self._note(LateRounds, dealer, round_id, _fall_of(analyst, pairs, 1), parts)
        for player, fall in falls.items():
            self._note(LateRounds, self._sitting(round.played_on, player), round_id, fall, {DEALT: [round.dealer]})

    def _take_corrections(self, round_id: int, round: RoundSettled, dealer: _Sitting) -> None:
        gains = dict(round.corrected)
        changed = [(hand, gains[hand.seat]) for hand in round.deal.hands if hand.seat in gains]
        falls = {player: _corrected(gain for _, gain in theirs) for player, theirs in _by_player(changed).items()}
        if gains or any(each.after_result for each in round.undone):
            self._note(Corrections, dealer, round_id, _corrected(gains.values()), {GAINED: _gainers(round, falls)})
        for player, fall in falls.items():
            sitting = self._sitting(round.played_on, player)
            self._note(CorrectionsForOne, sitting, round_id, fall, {DEALT: [round.dealer]})

    def _take_interference(
        self,
        round_id: int,
        round: RoundSettled | BetsReturned,
        whole: Fall,
        falls: Mapping[Subject, Fall],
        staff: Staffed,
    ) -> None:
        self._turn += 1
        parts = {DEALT: [round.dealer], **staff.parts}
        of_the_house = [Subject(Role.STAFF, name) for name in dict.fromkeys(staff) if name not in ("", round.dealer)]
        for subject in (Subject(Role.DEALER, round.dealer), *of_the_house):
            sitting = self._sitting(round.played_on, subject)
            self._note(
                Voids, sitting, round_id, whole, parts | {GAINED: _gainers(round, falls)} if whole.counts else {}
            )
        for player, fall in falls.items():
            self._note(Voids, self._sitting(round.played_on, player), round_id, fall, parts if fall.counts else {})

    def _note(
        self, watch: type[Watch], sitting: _Sitting, round_id: int, fall: Fall, parts: Mapping[str, Iterable[str]]
    ) -> None:
        self._try(watch, [sitting], fall)
        trials = sitting.record.trials.setdefault(watch.name, Trials())
        trials.rounds.append(round_id)
        for part, names in parts.items():
            if named := dict.fromkeys(filter(None, names), 1):
                add_counts(trials.parts.setdefault(part, {}), named)

    def _try(self, watch: type[Watch], sittings: Iterable[_Sitting], facts: Sequence[float]) -> None:
        trials = self._trials[watch.name]
        for sitting in sittings:
            trials.append((sitting.number, self._turn, *facts))

    def _sitting(self, day: date, subject: Subject) -> _Sitting:
        if (sitting := self._sittings.get((day, subject))) is None:
            sitting = self._sittings[day, subject] = _Sitting(len(self._sittings))
        return sitting


@lru_cache(maxsize=32)
def _edge_of(analyst: Analyst[Any]) -> float:
    return float(analyst.odds(analyst.engine.wagers[0], analyst.usual_stake).house_edge)


def _subjects_at(hand: Hand, dealer: str, is_machine: bool) -> list[Subject]:
    """A machine's one seat is the machine, which the checks of its hold and cards watch."""
    player = Subject.playing(hand)
    if is_machine:
        return [player] if player.name else []
    pair = [Subject(Role.PAIR, player.name, dealer)] if player.name and dealer else []
    return [player, Subject(Role.SEAT, detail=str(hand.seat)), *pair]


def _by_player(pairs: Iterable[tuple[Hand, Any]]) -> dict[Subject, list[tuple[Hand, Any]]]:
    players = defaultdict(list)
    for pair in pairs:
        players[Subject.playing(pair[0])].append(pair)
    return players


def _gainers(round: RoundSettled | BetsReturned, falls: Mapping[Subject, Fall]) -> list[str]:
    spelt = {Subject.playing(hand): hand.player for hand in round.deal.hands}
    return [spelt[player] for player, fall in falls.items() if fall.for_players > 0.5]


def _fall_of(analyst: Analyst[Any], pairs: Sequence[tuple[Hand, HandResult]], sign: int) -> Fall:
    """`sign` is 1 where the result is brought into the books, and -1 where it is taken out."""
    hands, results = zip(*pairs, strict=True)
    against, with_them = chances_of(analyst, hands, results)[::sign]
    gain = sign * sum(result.net for result in results)
    return Fall(gain > 0, with_them, gain < 0, against, gain)


def _weakness(standings: Iterable[tuple[float, float] | None]) -> Fall:
    """A good hand is likelier to have been keyed, so nothing is concluded in the house's favour."""
    seen = [standing for standing in standings if standing and standing[1]]
    weak = [min(1, max(0, (0.5 - worse) / (no_better - worse))) for worse, no_better in seen]
    return Fall(sum(weak) / len(weak), 0.5) if weak else Fall()


def _corrected(gains: Iterable[int]) -> Fall:
    gain = sum(gains)
    return Fall(gain > 0, POINTED_OUT, gain < 0, POINTED_OUT, gain) if gain else Fall()
