"""What holds of any round of any game, however it is played."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from games.cards import DECK, POINTS
from games.catalogue import engine_for
from games.deals import Action, Bet, Deal, Hand
from games.notation import read_decisions, read_playoff, write_decisions, write_playoff
from games.paytables.files import shipped_paytables
from games.shoe import Shoe, shuffle
from ledger.journal import accounts, bookkeeping
from ledger.journal.events import RoundSettled, Version
from tests.support.play import BLACKJACK, HOLE_CARD, ROULETTE, SIX_CARD, varied

CLIPPED = [varied(each, ("[rules]", "[rules]\nmax_payout = 300")) for each in (ROULETTE, BLACKJACK, SIX_CARD)]
PAYTABLES = [*shipped_paytables().values(), *CLIPPED]
# Pairs come every other hand from these, so that seats split to the limit.
PAIRS = tuple(card for card in DECK if POINTS[card] in (1, 8, 10))


@st.composite
def hands_of(draw, engine, seat):
    stake = draw(st.sampled_from(engine.fixed_stakes(engine.wagers[0]) or [1, 3, 7_35, 10_00, 500_00]))
    names = {next(iter(engine.every_bet)), *draw(st.lists(st.sampled_from(list(engine.every_bet)), max_size=4))}
    stakes = {name: (engine.fixed_stakes(name) or [stake])[0] if name != "bet" else stake for name in sorted(names)}
    return Hand(seat, bets=tuple(Bet(*each) for each in stakes.items()))


@st.composite
def rounds(draw, paytables=PAYTABLES, rich_in=None):
    """Dealt by the server, with the shoe that it was dealt from."""
    engine, chance = engine_for(draw(st.sampled_from(paytables))), random.Random(draw(st.integers()))
    seats = draw(st.lists(st.integers(1, engine.seats), min_size=1, max_size=3 if rich_in else None, unique=True))
    first = sorted(shuffle(chance, engine.pack), key=lambda card: rich_in is not None and card not in rich_in)
    shoe = Shoe([tuple(first)], chance, engine.pack)
    played = engine.turn_cards(engine.placed(Deal(tuple(draw(hands_of(engine, seat)) for seat in seats))), shoe)
    while not engine.is_finished(played):
        open_now = [(each, choice) for each in played.hands for choice in engine.choices(played, each)]
        each, choice = chance.choice([pair for pair in open_now if rich_in and pair[1] == "split"] or open_now)
        kept = tuple(card for card in each.cards if choice == "hold" and chance.random() < 0.5)
        played = engine.turn_cards(engine.act(played, Action(choice, each.seat, kept, chance.randint(1, 4))), shoe)
    return engine, played, shoe


with_resplits = rounds([BLACKJACK, HOLE_CARD], rich_in=PAIRS)
any_round = st.one_of(rounds(), rounds(), with_resplits)


def keyed_in(engine, finished):
    """The same round, shown at a hand-dealt table one step at a time."""
    played, told = Deal(tuple(each.as_laid for each in finished.hands)), {each.seat: each for each in finished.hands}
    while not engine.is_finished(played):
        shown, due = len(played.house_cards), engine.house_cards_due(played)
        waiting = next((each for each in played.hands if engine.choices(played, each)), None)
        if engine.outcome_is_due(played):
            action = Action("show", outcome=finished.outcome)
        elif due:
            action = Action("show", cards=finished.house_cards[shown : shown + due])
        elif cards_due := engine.cards_due(played, waiting):
            action = Action("show", waiting.seat, told[waiting.seat].cards[len(waiting.cards) :][:cards_due])
        elif decisions := told[waiting.seat].decisions[len(waiting.decisions) :]:
            action = Action(decisions[0], waiting.seat)
        else:
            action = Action("show", cards=finished.house_cards[shown:])  # a blackjack in the hole
        played = engine.act(played, action)
    return played


@settings(max_examples=300)
@given(any_round)
def test_a_round_pays_the_same_dealt_by_the_server_keyed_in_or_logged_whole(round):
    engine, dealt, shoe = round
    logged = tuple(
        Hand(h.seat, 0, 0, h.cards, *read_decisions(write_decisions(h)), read_playoff(write_playoff(h)), bets=bets)
        for h in dealt.hands
        if (bets := tuple(reversed(engine.bets_of(h))))
    )
    paid = engine.settle(dealt)
    assert engine.settle(replace(dealt, hands=logged)) == paid
    assert engine.is_machine or engine.settle(keyed_in(engine, dealt)) == paid
    assert engine.was_dealt_from(dealt, shoe.written)


@settings(max_examples=300)
@given(any_round)
def test_money_is_conserved_and_nobody_loses_more_than_they_put_up(round):
    engine, dealt, _ = round
    results = engine.settle(dealt)
    for each, result in zip(dealt.hands, results, strict=True):
        more = {"play": 1, "raise": 2, "double": 1, "split": 1, "insure": 0.5}
        put_up = engine.laid(each) + each.stake * sum(more.get(decision, 0) for decision in each.decisions)
        assert -put_up <= result.net <= result.payout
        assert all(wager.reason for wager in result.wagers)
        won = sum(wager.payout for wager in result.wagers if engine.offered[wager.wager].is_main)
        assert won <= (engine.rules.max_payout or won)
    facts = dict.fromkeys(("table", "round", "played_at", "played_on"), "")
    settled = RoundSettled(**facts, paytable=Version("", 1, ""), till="chips", source="imported", deal=dealt, cap=1)
    postings = bookkeeping.for_round(settled, engine, results)
    assert postings.get(accounts.CHIPS, 0) == -sum(result.net for result in results)


def test_those_rounds_include_resplits_to_the_limit():
    splits = set()

    @given(with_resplits)
    def look(round):
        splits.update(each.decisions.count("split") for each in round[1].hands)

    look()
    assert splits == {0, 1, 2, 3}
