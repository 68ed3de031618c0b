"""Simulated play, through the same counting code that the jobs run."""

from datetime import date

from games.odds.peeking import fits
from reports.statistics.advantage import Suspicion, is_in_order
from reports.statistics.cards import CardCounter, greatest_surprise
from reports.statistics.hold import Hold
from reports.statistics.tally import Tallier
from reports.statistics.thresholds import advantage_threshold


def holds_of(analyst, deals):
    tallier = Tallier(analyst)
    for deal in deals:
        tallier.count(deal, analyst.engine.settle(deal))
    return {wager: Hold(analyst, wager, tally) for wager, tally in tallier.finish().items()}


def simulated_holds(croupier, rounds):
    return holds_of(croupier.analyst, (croupier.play() for _ in range(rounds)))


def surprise_after(croupier, rounds, shoes_are_named=True):
    counter, shoe = CardCounter(croupier.engine), None
    for _ in range(rounds):
        deal = croupier.play()
        counter.count(deal, croupier.engine.settle(deal), shoes_are_named and deal.shoe == shoe != "")
        shoe = deal.shoe
    return greatest_surprise(counter.finish(), croupier.engine)


def hands_until_named(croupier, rounds, written=lambda deal: deal):
    """For each seat that is named as an advantage player, after how many hands."""
    suspicions, named = {}, {}
    for number in range(1, rounds + 1):
        deal = written(croupier.play())
        for hand in deal.hands:
            suspicion = suspicions.setdefault(hand.seat, Suspicion())
            if found := fits(croupier.analyst, deal, hand):
                suspicion.watch(found, date(2026, 1, 5), is_in_order(deal.house_cards[-4:]))
            if suspicion.peak >= advantage_threshold(10, len(deal.hands)):
                named.setdefault(hand.seat, number)
    return named
