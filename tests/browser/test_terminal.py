from django.utils.timezone import now
from playwright.sync_api import expect

from casino.approvals.procedures import sign
from games.paytables.changes import propose_paytable
from ledger.models import Entry, Round
from tests.support.floor import PASSWORD, faults, stacked
from tests.support.play import THREE_CARD, without


def test_three_card_poker_by_hand_and_by_keyboard_alone(terminal_at):
    terminal = terminal_at("TCP-1")
    page = terminal.page
    for _ in range(4):  # past the dealer and the first seat's Pair Plus, ante and name
        page.keyboard.press("Tab")
    page.keyboard.press("Shift+Tab")
    terminal.keys("3")
    for key in ("Enter", "Enter", "Backspace"):
        page.keyboard.press(key)
    terminal.shows("stake-1", "£25")
    terminal.keys("n p js 9d 4c j")
    expect(page.locator("#suit-S")).to_be_disabled()
    terminal.keys("7h 7d 3s")
    terminal.shows("seat-1", "Ante +£25: Dealer does not qualify")
    terminal.keys("0")
    terminal.shows("stake-1", "£25")


def test_stud_by_hand_and_by_touch(terminal_at):
    terminal = terminal_at("STUD-1", has_touch=True)

    def tap(*ids):
        for id in ids:
            terminal.page.tap(f"#{id}")
            terminal.settle_down()

    def cards(names):
        return [id for name in names.split() for id in (f"rank-{name[:-1]}", f"suit-{name[-1]}")]

    tap("stake-4", "side_stake-4", "stake-5", "take-off", "stake-5", "deal")
    terminal.shows("meter", "£50,000.30")
    tap(*cards("2S"), "raise-4", *cards("2D 9C 7H 4S"), *cards("10H JH QH KH AH"))
    terminal.shows("seat-4", "£52,005.30 is held for approval")
    assert len(Round.objects.get().entry.parsed.event.deal.hands) == 1


def test_let_it_ride_by_hand_with_a_reload_in_mid_round(terminal_at):
    terminal = terminal_at("LIR-1")
    terminal.click("stake-2-1", "stake-2", "side_stake-2")
    terminal.click("stake-2-2", button="right")
    terminal.reload()
    expect(terminal.page.locator("#seat-2 .spot")).to_have_text(["£1", "£5", "£5", "£5"])
    terminal.keys("n p td")
    terminal.reload()
    expect(terminal.page.locator("#seat-2 .spot")).to_have_text(["£1", "1", "£5", "£5"])
    terminal.keys("r 4c ts 7h 2d")
    terminal.shows("seat-2", "Tens or better pays 1 to 1 on two bets")


def test_chips_left_on_a_side_spot_that_a_new_paytable_takes_away_are_not_bet(terminal_at, live_floor):
    terminal = terminal_at("TCP-1")
    terminal.click("stake-2", "side_stake-2")
    change = propose_paytable(without(THREE_CARD, "pays.pair_plus"), None, by=live_floor.pit_boss, now=now())
    sign(change, by=live_floor.shift_manager, now=now())
    terminal.reload()
    expect(terminal.page.locator("#seat-2 .spot")).to_have_text(["£5"])
    terminal.keys("n p js 9d 4c 7h 7d 3s")
    terminal.shows("seat-2", "Ante +£5")


def test_each_table_game_dealt_by_the_server(terminal_at):
    games = [
        ("TCP-2", "4H 5D 6S  9S 9D 9C", ["play-3"], "Straight −£5"),
        ("STUD-3", "QS QD 8C 8H 6S  AS KD 4C 3H 2S", ["raise-3"], "Two pair +£25"),
        ("LIR-2", "4S 4H KD  AC 10D 4C", ["ride-3", "pull-3"], "Three of a kind +£30"),
    ]
    for code, deck, choices, outcome in games:
        terminal = terminal_at(code)
        with stacked(deck):
            terminal.click("stake-3", "deal")
        dealt = terminal.page.locator("#seat-3 .hand").inner_text()
        terminal.reload()
        assert terminal.page.locator("#seat-3 .hand").inner_text() == dealt != ""
        terminal.click(*choices)
        expect(terminal.page.locator("#seat-3 strong")).to_have_text(outcome.replace("−", "-"))
    assert not faults()


def test_video_poker_with_a_playoff(terminal_at):
    terminal = terminal_at("VP-1")
    terminal.click("max")
    terminal.shows("message", "the credit 0.00")
    with stacked("JS JD 4C 8H 3S  JC 7D 9H", "7S 2C KD", "9H AC", "2S 4D 7C 9H 10S  3H 5D 8S QC KD"):
        terminal.click("credit-20", "max", "card-1", "card-2", "draw")
        terminal.shows("says", "Three of a kind: £15 on offer")
        terminal.keys("u")
        terminal.reload()
        terminal.keys("2 h 1")
        terminal.shows("says", "£30 on offer, with £15 banked")
        terminal.keys("o")
        terminal.shows("credit", "£60")
        terminal.keys("o d d")
    terminal.shows("says", "High card does not pay")
    terminal.click("cash-out")
    terminal.shows("message", "Cashed out £58.")


def test_a_double_click_makes_one_bet(terminal_at):
    terminal = terminal_at("VP-1")
    terminal.page.dblclick("#credit-20", delay=150)
    terminal.settle_down()
    terminal.page.dblclick("#max")
    terminal.settle_down()
    terminal.shows("credit", "£15")


def test_a_dropped_answer_and_a_reload_neither_lose_nor_repeat_a_bet(terminal_at):
    terminal = terminal_at("TCP-2")

    def deliver_but_drop_the_answer(route):
        route.fetch()
        route.abort()

    terminal.page.route("**/tables/TCP-2/rounds/", deliver_but_drop_the_answer)
    terminal.click("stake-1")
    terminal.page.click("#deal")
    terminal.shows("message", "No connection")
    terminal.page.unroute_all(behavior="ignoreErrors")
    terminal.reload()
    terminal.click("fold-1")
    assert (Entry.objects.filter(kind="bets").count(), Round.objects.count()) == (1, 1)
    expect(terminal.page.locator("#deal")).to_be_disabled()


def test_a_dealer_signs_in_seats_a_player_and_a_pit_boss_voids_a_misdeal(terminal_at):
    terminal = terminal_at("TCP-1")
    page = terminal.page

    def answer(**fields):
        for name, value in fields.items():
            page.fill(f"dialog [name={name}]", value)
        page.keyboard.press("Enter")

    terminal.click("sign-out", "sign-in")
    answer(username="second_dealer", password=PASSWORD)
    terminal.shows("sign-out", "second_dealer")
    terminal.click("sit-1")
    answer(player="<b>M42</b>")
    terminal.shows("sit-1", "<b>M42</b>")
    terminal.click("stake-1", "deal", "misdeal")
    answer(username="pit_boss", password=PASSWORD, reason="Exposed card")
    terminal.shows("seat-1", "The stakes go back")
    assert PASSWORD not in page.evaluate("JSON.stringify(localStorage)")


def test_the_wall_display_follows_the_meter_and_the_api_page_loads(new_page, live_floor):
    terminal, page = live_floor.terminal("STUD-3"), new_page()
    page.goto("/jackpots/stud/")
    terminal.bet({"stake": 5, "side_stake": 1})
    expect(page.locator("#meter")).to_have_text("£50,000.30")
    page.goto("/api/v1/docs/")
    expect(page.get_by_text("/actions/").first).to_be_visible()


def test_choosing_to_key_in_a_seats_cards_first_lasts_for_that_round_alone(terminal_at):
    terminal = terminal_at("STUD-1")
    terminal.click("stake-3", "deal", "show-3")
    terminal.shows("picking", "Seat 3")
    terminal.keys("2s 5d 9c jh ks f")
    terminal.keys("0 n")
    terminal.shows("picking", "House")
