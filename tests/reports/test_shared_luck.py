"""Reconciling games in which seats share a ball, a coup, a dealer or a shoe."""

import random
from fractions import Fraction

import pytest
from django.utils.timezone import now
from msgspec.structs import replace
from scipy.stats import binom

from casino.admin.pages import url
from casino.approvals.procedures import sign
from games.cards import DECK, read_cards
from games.catalogue import analyst_for, engine_for
from games.paytables.changes import propose_paytable
from ledger.models import Round
from ledger.rounds.voids import ask_to_void
from reports.models import Run
from reports.rollups.proof import disagreements
from reports.simulation.croupier import Croupier, Faults, Players
from reports.statistics.hold import ALL_BETS
from reports.statistics.tally import Tallier
from reports.statistics.totals import Totals
from tests.support.floor import report, run
from tests.support.forms import words_on
from tests.support.play import BACCARAT, BLACKJACK, HOLE_CARD, ROULETTE, chips, deal, hand, varied
from tests.support.statistics import holds_of, simulated_holds, surprise_after


def spins(outcomes, *hands, paytable=ROULETTE):
    deals = (engine_for(paytable).placed(deal("", *hands, outcome=str(each))) for each in outcomes)
    return holds_of(analyst_for(paytable), deals)


@pytest.mark.parametrize("hits", [0, 3, 9])
def test_ten_seats_on_one_number_are_as_lucky_as_one_seat_is(hits):
    table = [chips({"straight 17": "7.35"}, seat) for seat in range(1, 11)]
    hold = spins([17] * hits + [5] * (100 - hits), *table)["straight"]
    exact = min(1, 2 * min(binom.cdf(hits, 100, 1 / 37), binom.sf(hits - 1, 100, 1 / 37)))
    assert hold.probability == pytest.approx(exact, rel=0.01)
    assert hold.tally.theoretical == Fraction(1000 * 7_35, 37)


def test_one_spin_is_never_more_surprising_than_its_pocket():
    assert spins([17], chips({"straight 17": "123.45"}))["straight"].probability == pytest.approx(2 / 37, rel=0.01)


def test_red_against_black_leaves_only_the_zeros_to_luck():
    hedged = chips({"red": 10}), chips({"black": 10}, 2)
    assert spins([1] * 195 + [0] * 5, *hedged)["even_money"].probability > 0.5
    assert spins([1] * 180 + [0] * 20, *hedged)["even_money"].verdict == "house_ahead"


def test_chips_on_every_number_leave_nothing_to_luck():
    hold = spins(range(37), chips({f"straight {n}": 1 for n in range(37)}))["straight"]
    assert (hold.tally.win, hold.luck, hold.probability) == (37_00, 0, 1)
    assert hold.exact_band() == pytest.approx((1 / 37, 1 / 37))


def test_the_theoretical_win_has_the_clip_that_falls_on_a_seats_bets_together():
    clipping = varied(ROULETTE, ("[rules]", "[rules]\nmax_payout = 400"))
    holds = spins(range(37), chips({"straight 17": 10, "split 17 20": 10}), paytable=clipping)
    assert [(hold.theoretical, hold.luck) for hold in holds.values()] == [(10_00, 0), (130_00, 0)]


def test_insurance_at_seven_seats_is_one_chance_and_its_cost_is_its_edge():
    table = [hand(f"10{'SHDC'[seat % 4]} 9{'SHDC'[seat % 4]}", "insure stand", seat=seat) for seat in range(1, 8)]
    hold = holds_of(analyst_for(BLACKJACK), [deal("AH KS", *table)] * 3)["insurance"]
    assert (hold.edge, hold.decisions) == (pytest.approx(23 / 311), 0)
    assert hold.probability == pytest.approx(2 * (96 / 311) ** 3, rel=0.01)


@pytest.mark.parametrize("paytable", [BLACKJACK, HOLE_CARD], ids=lambda each: each.name)
def test_careless_blackjack_is_put_down_to_decisions_and_not_to_luck(paytable):
    careless, best = (
        simulated_holds(Croupier(paytable, Players(7, careless=each), seed=3), 1500)["bet"] for each in (True, False)
    )
    assert (best.decisions, careless.verdict, best.verdict) == (0, "as_expected", "as_expected")
    assert careless.decisions > 10 * careless.theoretical
    assert careless.textbook_probability < 1e-9


@pytest.mark.parametrize("paytable", [ROULETTE, BACCARAT, BLACKJACK], ids=lambda each: each.name)
def test_a_void_takes_out_exactly_what_its_round_put_in(paytable):
    croupier = Croupier(paytable, Players(5, [1_00, 7_35], careless=True), seed=1)
    rounds, totals = [croupier.play() for _ in range(60)], []
    for voided in (rounds[40:], []):
        tallier = Tallier(croupier.analyst)
        for each, sign_ in [*((each, 1) for each in rounds[:40] + voided), *((each, -1) for each in voided)]:
            tallier.count(each, croupier.engine.settle(each), sign=sign_)
        total = Totals(tallier.finish(), all_bets=tallier.all_bets)
        holds = filter(None, (total.hold_of(croupier.analyst, wager) for wager in (ALL_BETS, *croupier.engine.wagers)))
        totals.append([(hold.tally.theoretical, hold.tally.decisions, round(hold.probability, 6)) for hold in holds])
    assert totals[0] == totals[1]


@pytest.mark.parametrize(
    ("paytable", "seats"), [(BLACKJACK, 7), (varied(BLACKJACK, ("decks = 6", "decks = 1")), 1), (BACCARAT, 1)]
)
def test_an_honest_shoe_surprises_nobody_and_a_short_one_does(paytable, seats):
    honest, short = (
        surprise_after(Croupier(paytable, Players(seats), Faults(missing), seed=1), rounds)
        for missing, rounds in (((), 3000), (read_cards("KS 5D"), 400))
    )
    assert honest.probability > 0.01
    assert (short.probability < 1e-9, short.what) == (True, "5D KS")


def test_a_shoe_dealt_nearly_to_its_end_shows_a_few_missing_copies_sooner_than_fresh_shoes_would():
    def surprise(named):
        croupier = Croupier(BACCARAT, Players(), seed=2)
        croupier.cards = DECK * 6 + tuple(card for card in DECK * 2 if card[0] != "9")
        return surprise_after(croupier, 1500, named)

    assert surprise(named=True).probability < 1e-7 < 1e-3 < surprise(named=False).probability


def coup(terminal, cards, shoe):
    return terminal.ok("rounds/", house_cards=cards, shoe=shoe, hands=[{"bets": {"tie": 5}}])


def test_a_card_seen_too_often_in_one_shoe_is_recorded_and_flagged_once(floor):
    terminal = floor.terminal("PB-1")
    for shoe in ("A", "A", "B", ""):
        coup(terminal, "4S 4S 4S 4S", shoe), run("reconcile")
    assert not [flag for flag in report("flags") if "The shoe" in flag["reason"]]
    ninth = coup(terminal, "4S 4H 5D 4H", "A")
    for rebuild in ([], [], ["--rebuild"]):
        run("reconcile", *rebuild)
        (flag,) = (flag for flag in report("flags") if "The shoe" in flag["reason"])
        assert (flag["kind"], flag["round"]) == ("cards", ninth["id"])
        assert "The shoe “A” has shown 4S 9 times, but holds 8 decks." in flag["reason"]
        coup(terminal, "4S 4H 5D 4H", "A")


def test_a_round_that_is_voided_and_entered_again_does_not_overfill_its_shoe(floor):
    terminal = floor.terminal("PB-1")
    coup(terminal, "4S 4S 4S 4S", "A")
    wrong = Round.objects.get(reference=coup(terminal, "4S 4S 4S 4S", "A")["id"])
    run("reconcile")
    sign(ask_to_void(wrong, "Wrong stake", by=floor.dealer, now=now()), by=floor.pit_boss, now=now())
    coup(terminal, "4S 4S 4S 4S", "A"), run("reconcile")
    assert not [flag for flag in report("flags") if "The shoe" in flag["reason"]]
    assert list(disagreements()) == []


def test_a_shoe_that_outlasts_its_paytable_version_raises_no_flag(floor):
    terminal, croupier = floor.terminal("PB-1"), Croupier(BACCARAT, Players(), seed=1)
    for number in range(120):
        if number == 30:
            change = propose_paytable(varied(BACCARAT, ("8 to 1", "9 to 1")), None, by=floor.pit_boss, now=now())
            sign(change, by=floor.shift_manager, now=now())
        dealt = croupier.play()
        coup(terminal, dealt.house_cards, dealt.shoe)
        if number in (30, 119):
            run("reconcile")
            assert (report("flags"), Run.objects.exclude(failure="").count()) == ([], 0)


def test_a_player_who_knows_the_number_gets_one_flag_for_all_their_wagers(floor):
    chance, places = random.Random(1), engine_for(ROULETTE).places
    for _ in range(40):
        pocket = str(chance.randint(1, 36))
        bets = {name: 1 for name, place in places.items() if pocket in place.covers}
        floor.settle("AR-1", replace(deal("", chips(bets)), outcome=pocket))
    run("reconcile")
    assert [flag["kind"] for flag in report("flags")] == ["favoured", "hold"]
    assert {row["all_bets_probability"] < 1e-9 for row in report("hold")} == {True}
    round, auditor = Round.objects.first(), floor.browser("auditor")
    assert "All bets together" in words_on(auditor.get(url("hold")))
    page = words_on(auditor.get(url("one_hold", round.table_id, round.version_id, ALL_BETS)))
    assert "The results, seen against expected" in page


def test_results_alone_show_a_wheel_that_sticks(floor):
    for number in range(150):
        floor.settle("AR-1", deal("", outcome="17" if number % 4 == 0 else str(number % 37)))
    run("reconcile")
    (flag,) = report("flags")
    assert flag["reason"].startswith("Pocket 17 came 41 times in 150 spins")
    assert "a fair wheel gives 4." in flag["reason"]


@pytest.mark.parametrize("name", ["roulette", "punto-banco", "blackjack", "six-card-bonus", "deuces-wild"])
def test_simulated_play_imports_clean_and_its_planted_overpayments_are_found(simulate, name):
    assert simulate(f"--paytable={name}", "--rounds=150", "--players=careless") == []
    flags = simulate(f"--paytable={name}", "--rounds=50", "--seed=2", "--fault=overpay=0.5")
    assert {flag["kind"] for flag in flags} == {"payout_error"}
    errors = sum(Fraction(row["payout_errors"]) for row in report("hold"))
    assert -errors == sum(Fraction(flag["amount"]) for flag in flags)
    assert list(disagreements()) == []
