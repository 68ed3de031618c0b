"""Slow and broken connections, and the dealer's own slips."""

import pytest
from django.utils.timezone import now
from playwright.sync_api import expect

from casino.approvals.procedures import sign
from games.paytables.changes import propose_paytable
from ledger.models import Entry, OpenRound, Round
from ledger.rounds.voids import call_misdeal
from tests.browser.test_terminal import nets
from tests.support.play import THREE_CARD, without

THREE_SEATS = "ep qs9d4c7h7d3s4s5s6sth2c8d"
WON = [10, 35, -10]


@pytest.fixture
def three_card(terminal_at):
    terminal = terminal_at("TCP-1")
    terminal.tap("spot-1-ante spot-2-ante spot-3-ante")
    return terminal


def network(terminal, **conditions):
    session = terminal.page.context.new_cdp_session(terminal.page)
    session.send("Network.enable")
    usual = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", usual | conditions)


def undone():
    return [(each.was, each.now) for each in Round.objects.get().entry.parsed.event.undone]


@pytest.mark.parametrize("pause", [0, 200])
def test_typing_through_a_slow_network(three_card, pause):
    network(three_card, latency=300)
    three_card.page.keyboard.type(f"n{THREE_SEATS}b".replace(" ", ""), delay=pause), three_card.settle_down()
    assert nets() == [WON]


def test_two_rounds_through_lost_answers_a_dropped_connection_and_a_reload(three_card):
    page = three_card.page

    def deliver_but_lose_the_answer(route):
        route.fetch(), route.abort()

    network(three_card, latency=300), three_card.keys("n ep qs")
    page.route("**/api/**", deliver_but_lose_the_answer)
    three_card.keys(f"9d4c7h7d3s4s5s6sth2c8d b n {THREE_SEATS[:-1]}", wait=False)
    three_card.shows("banners", "No connection"), three_card.fits()
    page.reload(), page.wait_for_selector("#queue button"), three_card.keys("d b", wait=False)
    page.unroute_all(behavior="ignoreErrors"), three_card.settle_down()
    assert (nets(), Entry.objects.filter(kind="bets").count()) == ([WON, WON], 2)


def test_rounds_that_waited_minutes_for_the_connection_go_in_as_late_with_whoever_sat_there(three_card):
    page = three_card.page
    page.route("**/api/**", lambda route: route.abort())
    three_card.keys(f"n {THREE_SEATS} b", wait=False)
    page.tap("#name-1"), page.tap("#name-player"), three_card.answer(player="M2")
    three_card.keys(f"n {THREE_SEATS} b", wait=False)
    page.evaluate("""() => {
        const queue = JSON.parse(localStorage["pitbook/TCP-1/queue"]);
        let at = Date.now() - 600_000;
        for (const job of queue.jobs) if (job.at) job.at = at += 100;
        localStorage["pitbook/TCP-1/queue"] = JSON.stringify(queue);
        localStorage["pitbook/TCP-1/clock"] = 999;  // the next answer will say less, as it has no part of a second
        location.reload();
    }""")
    page.wait_for_timeout(500), page.unroute_all(behavior="ignoreErrors"), three_card.settle_down()
    rounds = Round.objects.order_by("played_at")
    assert [(each.source, each.entry.parsed.event.deal.hands[0].player) for each in rounds] == [
        ("late", ""),
        ("late", "M2"),
    ]
    assert (nets(), 595 < (now() - rounds[0].played_at).total_seconds() < 660) == ([WON, WON], True)


@pytest.mark.parametrize(
    ("typed", "way_on", "rounds"),
    [
        (f"n {THREE_SEATS} n {THREE_SEATS} b", "book-first", 2),  # no Book
        (f"n {THREE_SEATS} {THREE_SEATS} b", "book-first", 2),  # nor No more bets
        (f"{THREE_SEATS} b n {THREE_SEATS} b", "try-again", 2),
        ("n ep qs9d4c7h b 7d3s4s5s6sth2c8d b", "same-round", 1),  # Book too soon
    ],
)
def test_a_forgotten_or_early_step_costs_one_tap(three_card, typed, way_on, rounds):
    three_card.keys(typed), three_card.fits(), three_card.tap(way_on)
    assert nets() == [WON] * rounds


def test_a_second_number_after_a_forgotten_book_is_another_spin(terminal_at):
    terminal = terminal_at("AR-1")
    terminal.tap("place-red"), terminal.keys("5\n"), terminal.keys("n"), terminal.keys("n 10\n b"), terminal.keys("g")
    assert nets() == [[5], [-5]]


def test_a_round_that_lacks_a_hand_is_mended_with_the_next_one_waiting(three_card):
    network(three_card, latency=200), three_card.keys(f"n ep qs9d4c7h7d3s4s5s6s b n {THREE_SEATS} b")
    three_card.tap("slot-3-1"), three_card.keys("th2c8d")
    assert nets() == [WON, WON]


def test_all_that_a_round_lacks_is_keyed_before_the_next_and_none_of_the_nexts_cards_fills_it(three_card):
    three_card.keys(f"n ep qs9d4c7h7d3s4s5s b n {THREE_SEATS} b")
    expect(three_card.page.locator("#same-round")).to_have_count(0)
    three_card.tap("put-before"), three_card.keys("6sth2c8d"), three_card.fits(), three_card.tap("book-first")
    assert nets() == [WON, WON]


def test_dropping_the_keys_before_a_book_does_not_book(three_card):
    three_card.keys(f"n {THREE_SEATS} as ah ad b"), three_card.tap("drop-rest"), three_card.tap("drop-them")
    three_card.shows("banners", "This round has not been booked")
    assert nets() == []


def test_a_refused_round_shows_its_own_stakes_and_not_a_later_ones(three_card):
    three_card.tap("chip-4 spot-1-ante"), three_card.keys(f"n {THREE_SEATS} b"), three_card.tap("clear")
    three_card.shows("seat-1", "Ante £505"), three_card.fits()
    three_card.tap("change-bets take-off spot-1-ante deal")
    assert nets() == [WON]


def test_a_device_that_takes_over_a_round_keeps_its_bets_up(three_card, terminal_at):
    three_card.keys("n ep qs")
    spare = terminal_at("TCP-1")
    spare.keys(f"9d4c7h7d3s4s5s6sth2c8d b n {THREE_SEATS} b")
    assert nets() == [WON, WON]


def test_wrong_bets_are_reopened_and_a_missed_card_is_put_in(three_card):
    three_card.tap("spot-3-ante deal"), three_card.tap("undo"), three_card.tap("take-off spot-3-ante")
    three_card.keys("2 n ep qs9d4c7h3s4s5s6sth2c8d"), three_card.tap("slot-1-2"), three_card.fits()
    three_card.tap("missed 7D"), three_card.tap("book")
    assert nets() == [WON]


def test_a_void_from_the_admin_is_told_though_the_dealer_goes_on(three_card, live_floor):
    three_card.keys("n ep qs"), three_card.page.route("**/api/**", lambda route: route.abort())
    three_card.keys(f"9d4c7h7d3s4s5s6sth2c8d b n {THREE_SEATS} b", wait=False)
    call_misdeal(
        live_floor["TCP-1"], OpenRound.objects.get().reference, "Wrong deck", by=live_floor.pit_boss, now=now()
    )
    three_card.page.unroute_all(behavior="ignoreErrors"), three_card.settle_down()
    three_card.shows("banners", "Void. Give back: seat 1, £10")
    assert nets() == [WON]


def test_a_reader_that_ends_each_code_with_enter_presses_nothing_and_may_come_before_the_bets_close(three_card):
    three_card.keys("4C\n")
    three_card.shows("banners", "Keys came before")
    three_card.keys("n"), three_card.tap("first-all-play")
    three_card.keys("\n".join(["QS", "9D", "7H", "7D", "3S", "4S", "5S", "6S", "10H", "2C", "8D", ""]))
    assert not Round.objects.exists()
    three_card.keys("b")
    expect(three_card.page.locator("#chip-1")).to_have_attribute("aria-pressed", "true")
    assert nets() == [WON]


def test_a_wrong_card_or_decision_is_put_right_at_each_stage(three_card):
    three_card.tap("deal play-1 fold-2 fold-3"), three_card.tap("decided-2-1 QS KD"), three_card.tap("undo 9D 4H")
    three_card.tap("slot-0-3 4C 7H 7C"), three_card.tap("slot-1-2 7D 3S 4S 5S 6D")
    three_card.shows("result-2", "Pay £15")
    three_card.tap("slot-2-3 6S"), three_card.tap("decided-3-1"), three_card.reload(), three_card.tap("10H 2C 8D book")
    assert nets() == [WON]
    assert undone() == [("fold", "play"), ("KD", ""), ("4H", "4C"), ("7C", "7D"), ("6D", "6S"), ("fold", "play")]


def test_a_card_is_put_right_by_keyboard_alone(three_card):
    press = three_card.page.keyboard.press
    three_card.keys("n ep qs9d4c7h7d3s4s5s6sth2c9"), press("Backspace"), three_card.keys("9c")
    press("Backspace"), three_card.keys("8c")
    press("ArrowLeft"), press("ArrowLeft"), press("Enter"), three_card.keys("8d b")
    assert (nets(), undone()) == ([WON], [("9C", ""), ("8C", "8D")])


@pytest.mark.parametrize(
    ("slip", "told"), [("7h", "7♥ appears twice"), ("7", "“7” is not a whole card"), ("d", "“D” is not")]
)
def test_a_key_that_does_not_fit_stops_those_behind_it_until_it_is_mended(three_card, slip, told):
    three_card.keys(f"n ep qs9d4c7h{slip}3s4s5s6sth2c8d b")
    three_card.shows("banners", told), three_card.reload(), three_card.fits()
    expect(three_card.page.locator("#seat-2 .face-down")).to_have_count(3)
    three_card.keys("x 7d")
    assert nets() == [WON]


def test_a_refused_bet_keeps_the_cards_that_were_typed_after_it(three_card):
    three_card.tap("chip-4 spot-1-ante"), three_card.keys(f"n {THREE_SEATS}")
    three_card.shows("banners", "Ante of £505 is outside the limits of £1 to £500")
    three_card.tap("change-bets take-off spot-1-ante deal"), three_card.tap("book")
    assert nets() == [WON]


def test_a_seats_cards_can_be_keyed_out_of_turn(three_card):
    three_card.tap("deal"), three_card.tap("slot-2-2 4S 5S 6S all-play QS 9D 4C 7H 7D 3S 10H 2C 8D book")
    assert nets() == [WON]


def test_a_double_click_on_book_does_not_close_the_next_bets(three_card):
    three_card.keys(f"n {THREE_SEATS}"), three_card.page.dblclick("#book", delay=100), three_card.settle_down()
    assert (nets(), Entry.objects.filter(kind="bets").count()) == ([WON], 1)


def test_chips_on_a_spot_that_a_new_paytable_takes_away_are_not_bet(three_card, live_floor):
    three_card.tap("spot-2-pair_plus")
    change = propose_paytable(without(THREE_CARD, "pays.pair_plus"), None, by=live_floor.pit_boss, now=now())
    sign(change, by=live_floor.shift_manager, now=now())
    three_card.reload(), three_card.keys(f"n {THREE_SEATS} b")
    assert nets() == [WON]


def test_the_address_in_another_case_needs_no_token_and_takes_over_from_the_first_window(three_card):
    first, three_card.page = three_card.page, three_card.page.context.new_page()
    three_card.page.goto("/terminal/tcp-1/"), three_card.settle_down(), three_card.keys(f"n {THREE_SEATS} b")
    expect(first.get_by_text("is now open in another window")).to_be_visible()
    assert nets() == [WON]
