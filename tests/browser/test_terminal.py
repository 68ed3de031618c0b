"""Each game at the terminal, by touch and by keyboard."""

from itertools import groupby

import pytest
from django.db.models import Sum
from playwright.sync_api import expect

from games.catalogue import engine_for
from ledger.models import Round, Wager
from tests.browser.conftest import TABLETS
from tests.support.floor import faults, stacked
from tests.support.play import BLACKJACK, DOUBLE_ZERO

SEATS = range(1, 8)
THREE_CARD = "QS 9D 4C 7H 7D 3S 4S 5S 6S 10H 2C 8D AS AH AD KH JH 2H 3C 5D 9S 6C 8H KC"
STUD = (
    "2S all-raise AD KC 7H 4S QS QD 8C 8H 6S 5H 6H 7D 8D 9C 3S 3H 3D 10C 10D 2C 4D 6C 9H JS "
    "AS AH 5C 7C 9D KS KH KD 2D 4C JH JD JC 2H 5S"
)


def nets():
    assert faults() == []
    won = Wager.objects.values_list("round", "seat").annotate(Sum("net")).order_by("round", "seat")
    return [[net / 100 for *_, net in seats] for _, seats in groupby(won, key=lambda row: row[0])]


def typed(taps):
    return "".join({"all-raise": "er", "all-play": "ep"}.get(word, word) for word in taps.split())


@pytest.mark.parametrize(
    ("code", "side", "round", "most", "won"),
    [
        ("TCP-1", "pair_plus", f"all-play {THREE_CARD}", 27, [15, 235, -15, 180, 30, -15, 5]),
        ("STUD-1", "progressive", STUD, 43, [24, 44, 174, -16, 14, 34, 34]),
    ],
)
def test_a_full_poker_table_with_its_bets_left_up(terminal_at, code, side, round, most, won):
    terminal = terminal_at(code)
    terminal.tap(" ".join(f"spot-{seat}-ante spot-{seat}-{side}" for seat in SEATS))
    terminal.keys(f"n {typed(round)}"), terminal.fits()
    assert not Round.objects.exists()
    terminal.keys("b"), terminal.fits()
    terminal.taps = 0
    terminal.tap(f"deal {round} book")
    assert (terminal.taps, nets()) == (most, [won, won])


def test_let_it_ride(terminal_at):
    terminal = terminal_at("LIR-1")
    terminal.click("spot-2-bet-1", "spot-2-bet", "spot-2-bonus", "spot-5-bet")
    terminal.click("spot-2-bet-2", button="right")
    terminal.reload()
    expect(terminal.page.locator("#seat-2 .spot b")).to_have_text(["£5", "£5", "£5", "£1"])
    terminal.tap("deal pull-2 ride-5 10D all-ride 4C 10S 7H 2D 3S 5H 9C"), terminal.fits(), terminal.tap("book")
    terminal.keys("x 0 n p r td"), terminal.reload()
    expect(terminal.page.locator("#seat-2 .bets-out span")).to_have_text(["Bet £5", "Bet £5", "Bonus £1"])
    terminal.keys("er 4c ts 7h 2d 3s 5h 9c b"), terminal.fits()
    assert nets() == [[9, -15]] * 2


def test_blackjack_with_splits_insurance_and_a_new_shoe(terminal_at):
    terminal = terminal_at("BJ-1")
    terminal.tap("spot-1-bet spot-1-perfect_pairs spot-3-bet new-shoe"), terminal.answer(shoe="Blue 1")
    terminal.tap("deal 8S 10H AD 8S 9C insure-3 decline-1 split 3C")
    expect(terminal.page.locator("#seat-1 .total")).to_have_text(["11", "8"])
    terminal.tap("double KD 8H split 10S stand 2D hit 9H all-stand 7S"), terminal.fits(), terminal.tap("book")
    terminal.keys("n 8s th ad 8s 9c c i p 3c d kd 8h p ts s 2d h 9h es 7s b"), terminal.fits()
    assert (nets(), {each.shoe for each in Round.objects.all()}) == ([[140, 2.5]] * 2, {"Blue 1"})


def test_every_card_of_a_split_to_four_hands_is_in_view_at_a_full_table(terminal_at):
    terminal = terminal_at("BJ-1")
    terminal.tap(" ".join(f"spot-{seat}-bet spot-{seat}-perfect_pairs" for seat in SEATS))
    terminal.keys("n 8s ts jh qd kc th js ad 8h 9s 9h 9d 9c 7s 7h i ec")
    terminal.keys("p 8d p 8c p 3c d kd 2d h 9h s 4s h 5s s td es 7d")
    for screen in TABLETS:
        terminal.page.set_viewport_size(screen)
        expect(terminal.page.locator("#seat-1 .spread")).to_have_count(4)
        for card in terminal.page.locator("#seat-1 .slot").all():
            expect(card).to_be_in_viewport(ratio=1)
    terminal.fits()


def test_baccarat_says_who_draws_and_keeps_its_roads(terminal_at):
    terminal = terminal_at("PB-1")
    terminal.tap(" ".join(f"spot-{seat}-player spot-{seat}-tie" for seat in range(1, 10)))
    terminal.tap("deal 2S 4D 3H KC"), terminal.fits()
    terminal.shows("prompt", "The player draws on 5")
    terminal.tap("4S")
    terminal.shows("prompt", "The banker draws on 4")
    terminal.tap("2C book"), terminal.fits(), terminal.keys("n 9s 9d kh kc b")
    expect(terminal.page.locator("#boards figure:first-child text")).to_have_text(["P", "T"])
    assert nets() == [[0] * 9, [40] * 9]


def test_roulette_on_its_layout_with_call_bets(terminal_at):
    terminal = terminal_at("AR-1")
    page = terminal.page
    terminal.tap("chip-0 place-straight-17 place-split-17-20 place-corner-13-14-16-17 place-street-16-17-18 place-red")
    terminal.tap("colour-10 call-orphelins neighbours place-straight-25 place-dozen-2"), terminal.fits()
    terminal.click("place-dozen-2", button="right")
    terminal.shows("laid", "£15")
    terminal.tap("deal outcome-20 outcome-17"), terminal.fits()
    terminal.shows("result-1", "Pay £71Take £1")
    terminal.tap("book"), terminal.keys("x"), page.keyboard.press("ArrowRight")
    for bet in ("20 17", "0 n", "voisins", "-voisins", "black"):
        terminal.keys("/"), terminal.answer(bet=bet)
    terminal.keys("/"), terminal.answer(bet="17 19")
    terminal.shows("fault", "is no bet on this layout")
    page.keyboard.press("Escape"), terminal.keys("n 26\n b"), terminal.fits()
    expect(page.locator("#boards text")).to_have_text(["17", "26"])
    assert nets() == [[70, 62], [31]]
    terminal.tap("clear chip-4 place-red place-red"), terminal.keys("n 26\n b"), terminal.tap("clear")
    terminal.shows("banners", "outside the limits")
    expect(page.locator("g.chips > *")).to_have_count(1)  # the refused round's, though the layout has been cleared


def test_a_double_zero_wheel_keeps_its_two_zeros_apart(terminal_at, live_floor):
    live_floor.furnish("AR-2", DOUBLE_ZERO)
    terminal = terminal_at("AR-2")
    terminal.tap("chip-0 place-straight-00 place-straight-00 place-straight-0"), terminal.fits()
    terminal.tap("deal outcome-00"), terminal.fits()
    terminal.tap("book"), terminal.keys("n 0\n b n 00\n b")
    assert nets() == [[69], [33], [69]]


def test_a_counted_table_takes_its_results_alone(terminal_at, live_floor):
    live_floor.counted("AR-2", "roulette"), live_floor.counted("PB-2", "punto-banco"), live_floor.counted()
    wheel, shoe, dice = map(terminal_at, ("AR-2", "PB-2", "DICE-1"))
    wheel.tap("outcome-5 outcome-8"), wheel.fits()  # the second puts the first right
    shoe.tap("9S 2D KH 3C book"), shoe.fits(), shoe.keys("2s 9d 3h kc b")
    assert [(each.outcome, each.house_cards) for each in Round.objects.order_by("played_at")] == [
        ("8", ""),
        ("", "9S 2D KH 3C"),
        ("", "2S 9D 3H KC"),
    ]
    dice.tap("buy-in"), dice.answer(amount="£1,000"), dice.shows("message", "Buy-in of £1,000 is noted")


@pytest.mark.parametrize(
    ("code", "deck", "taps", "keys", "won"),
    [
        ("TCP-2", "4H 5D 6S  9S 9D 9C", "spot-3-ante deal play-3", "n p", -5),
        ("STUD-3", "QS QD 8C 8H 6S  AS KD 4C 3H 2S", "spot-3-ante deal all-raise", "n r", 25),
        ("LIR-2", "4S 4H KD  AC 10D 4C", "spot-3-bet deal ride-3 pull-3", "n r p", 30),
        ("BJ-2", "5S 7H 4D 10C QS", "spot-3-bet deal hit stand", "n h s", 5),
    ],
)
def test_where_the_server_deals_keys_wait_for_the_cards_and_nothing_is_taken_back(
    terminal_at, code, deck, taps, keys, won
):
    terminal = terminal_at(code)
    with stacked(deck, deck, **{"pack": engine_for(BLACKJACK).pack} if code == "BJ-2" else {}):
        for tap in taps.split():
            terminal.tap(tap)
            expect(terminal.page.locator("#undo, .slot:enabled, .decided:enabled")).to_have_count(0)
        terminal.keys(keys), terminal.fits()
    assert nets() == [[won]] * 2


def test_a_hit_that_was_typed_ahead_for_a_hand_that_busts_does_not_go_to_the_next_seat(terminal_at):
    terminal = terminal_at("BJ-2")
    with stacked("10S 10H 7H 6D KH 9C 10C", pack=engine_for(BLACKJACK).pack):
        terminal.tap("spot-1-bet spot-3-bet"), terminal.keys("n h h")
    terminal.shows("message", "Seat 1's hand is over"), terminal.keys("s")
    assert nets() == [[-5, 5]]


def test_video_poker_with_a_playoff(terminal_at):
    terminal = terminal_at("VP-1")
    terminal.tap("max")
    terminal.shows("message", "The bet is £5 and the credit £0.")
    with stacked("JS JD 4C 8H 3S  JC 7D 9H", "7S 2C KD", "9H AC", *["2S 4D 7C 9H 10S  3H 5D 8S QC KD"] * 2):
        terminal.tap("credit-20 max"), terminal.tap("card-1 card-2"), terminal.reload(), terminal.tap("draw")
        terminal.shows("says", "Three of a kind: £15 on offer")
        terminal.keys("u"), terminal.reload(), terminal.keys("2 h 1"), terminal.fits()
        terminal.shows("says", "£30 on offer, with £15 banked")
        terminal.keys("o o d d d d")  # two coins, and then the same bet again
    terminal.shows("says", "High card does not pay")
    terminal.tap("cash-out")
    terminal.shows("message", "Cashed out £56.")
    expect(terminal.page.locator(".face-down")).to_have_count(5)


def test_a_double_click_puts_in_two_notes_and_makes_one_bet(terminal_at):
    terminal = terminal_at("VP-1")
    terminal.page.dblclick("#credit-20"), terminal.settle_down()
    terminal.page.dblclick("#max"), terminal.settle_down()
    terminal.shows("credit", "£35")


def test_the_wall_display_follows_the_meter_and_the_api_page_loads(new_page, live_floor):
    terminal, page = live_floor.terminal("STUD-3"), new_page()
    page.goto("/jackpots/stud/")
    terminal.bet({"stake": 5, "side_stake": 1})
    expect(page.locator("#meter")).to_have_text("£50,000.30")
    page.goto("/api/v1/docs/")
    expect(page.get_by_text("/actions/").first).to_be_visible()
