"""What to pay, and the rest of a dealer's work."""

from datetime import timedelta

from django.utils.timezone import now
from playwright.sync_api import expect

from ledger.models import PitNote, Round, Slip
from ledger.tables.access import sign_out_dealer
from tests.browser.test_terminal import nets
from tests.ledger.test_dealing import badge
from tests.support.floor import PASSWORD, PIN
from tests.support.play import BACCARAT


def test_the_tray_the_cage_and_a_held_payout_are_told_apart_until_acknowledged(terminal_at):
    terminal = terminal_at("STUD-1")
    terminal.tap("spot-4-ante spot-4-progressive spot-7-ante spot-7-progressive")
    (
        terminal.keys("n 2s er 2d 9c 7c 4s 5d 6d 7d 8d 9d th jh qh kh ah"),
        terminal.fits(),
        terminal.keys("y b"),
        terminal.fits(),
    )
    terminal.shows("result-4", "Cage pays £5,000.06Pay £505Take £1")
    terminal.shows("result-7", "Do not pay £52,005")
    terminal.keys("n"), terminal.reload(), terminal.fits()
    terminal.shows("banners", "DO NOT PAY. Held for approval: seat 7, £52,005.")
    terminal.tap("seen-0"), terminal.reload()
    expect(terminal.page.locator(".banner p")).to_have_text(["Not from the tray. The cage pays: seat 4, £5,000.06."])


def test_a_misdeal_keeps_its_reason_through_a_wrong_password_and_lists_the_stakes(terminal_at):
    terminal = terminal_at("TCP-1")
    terminal.tap("spot-1-ante spot-2-ante spot-2-pair_plus deal"), terminal.tap("play-1 misdeal")
    terminal.answer(reason="Exposed card", username="pit_boss", password="wrong")
    terminal.shows("fault", "wrong")
    terminal.answer(password=PASSWORD)
    terminal.shows("banners", "Void. Give back: seat 1, £10; seat 2, £10."), terminal.fits()
    assert Round.objects.get().entry.parsed.event.reason == "Exposed card"
    assert PASSWORD not in terminal.page.evaluate("JSON.stringify(localStorage)")


def test_it_asks_for_a_dealer_who_then_seats_players_and_signs_a_fill(terminal_at, live_floor):
    sign_out_dealer(live_floor["TCP-1"].pk, now=now())
    terminal, dealer = terminal_at("TCP-1"), badge(live_floor, "second_dealer")
    terminal.shows("dialog", "Who is dealing?"), terminal.answer(**dealer), terminal.shows("dealer", "second_dealer")
    terminal.tap("name-1 name-player"), terminal.answer(player="Ann Example")
    terminal.shows("fault", "must not be a name")
    terminal.answer(player="<b>M42</b>"), terminal.shows("name-1", "<b>M42</b>")
    for amount in ("500", "1500"):
        terminal.tap("name-1 seat-buy-in"), terminal.answer(amount=amount)
    terminal.shows("banners", "Buy-in of £1,500 for <b>M42</b> was refused")
    assert [(note.amount, note.player) for note in PitNote.objects.all()] == [(500_00, "<b>M42</b>")]
    terminal.tap("spot-1-ante name-1 leave-seat"), terminal.shows("laid", "£0")

    terminal.tap("more fill"), terminal.answer(**{"25.00": "40"}, **dealer)
    for signer, told in (("pit_boss", "now waits for a cashier"), ("cashier", "is approved")):
        terminal.page.get_by_role("button", name="Sign", exact=True).tap()
        terminal.answer(**badge(live_floor, signer)), terminal.shows("message", told)
    assert (Slip.objects.get().state, Slip.objects.get().amount) == ("booked", 1000_00)
    assert f'"{PIN}' not in terminal.page.evaluate("JSON.stringify(localStorage)")


def test_leave_for_a_large_bet_an_abandoned_hand_and_a_wrong_payout(terminal_at, live_floor):
    terminal = terminal_at("LIR-1")
    terminal.tap("spot-1-bet spot-2-bet chip-4 spot-2-bet deal"), terminal.fits(), terminal.tap("leave")
    terminal.answer(**badge(live_floor, "pit_boss")), terminal.shows("prompt", "Seat 1 to decide")
    terminal.tap("abandon ride 10D ride 4C 10S 7H 2D 3S 5H 9C"), terminal.tap("result-1 wrong-payout")
    terminal.answer(paid="15"), terminal.shows("result-1", "Real net +£15"), terminal.tap("book")
    event = Round.objects.get().entry.parsed.event
    assert (nets(), event.leave.by, event.deal.hands[0].result) == ([[5, -1515]], "pit_boss", 15_00)


def test_a_round_is_entered_after_an_outage_and_the_next_is_live(terminal_at, live_floor):
    live_floor.began -= timedelta(hours=3)
    terminal, then = (
        terminal_at("TCP-1", timezone_id="UTC"),
        (now() - timedelta(hours=1)).replace(second=0, microsecond=0),
    )
    terminal.tap("more late-round"), terminal.answer(at=f"{then:%Y-%m-%dT%H:%M}")
    terminal.tap("spot-1-ante"), terminal.keys("n p js"), terminal.shows("banners", "A late round"), terminal.fits()
    terminal.keys("9d 4c 7h 7d 3s b n f b")
    late, live = Round.objects.order_by("pk")
    assert (nets(), late.played_at, late.source, live.source) == ([[5], [-5]], then, "late", "live")


def test_a_wrong_payout_is_not_carried_to_a_round_that_was_queued_behind_it(terminal_at):
    terminal, cards = terminal_at("TCP-1"), "p js 9d 4c 7h 7d 3s"
    terminal.tap("spot-1-ante"), terminal.keys(f"n {cards}"), terminal.tap("result-1 wrong-payout")
    terminal.answer(paid="50"), terminal.keys(f"2c b n {cards} b"), terminal.tap("drop-it")
    assert [each.entry.parsed.event.deal.hands[0].result for each in Round.objects.order_by("pk")] == [50_00, None]


def test_leave_is_spent_on_a_round_that_the_server_settles_at_once(terminal_at, live_floor):
    live_floor.furnish("PB-9", BACCARAT, "server")
    terminal = terminal_at("PB-9")
    terminal.tap("spot-1-player chip-4 spot-1-player deal"), terminal.tap("leave")
    terminal.answer(**badge(live_floor, "pit_boss")), terminal.shows("prompt", "Booked")
    assert (terminal.page.locator("#leave").count(), Round.objects.count()) == (0, 1)
