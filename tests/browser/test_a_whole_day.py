from django.utils.timezone import now
from playwright.sync_api import expect

from casino.models import ClosedDay
from ledger.chips.slips import ask_for_slip
from reports.tasks import flag_large_payouts
from tests.support.floor import PASSWORD, faults, report


def follow(page, *names):
    page.goto("/admin/")
    if not page.get_by_role("link", name=names[0]).count():
        names = "More", *names
    for name in names:
        page.get_by_role("link", name=name).first.click()


def fill_in(page, button, says, **fields):
    for name, value in fields.items():
        page.locator(f'[name="{name}"]').fill(str(value))
    page.get_by_role("button", name=button).click()
    expect(page.get_by_text(says).first).to_be_visible()


def test_several_people_work_a_whole_day(live_floor, signed_in, terminal_at):
    live_floor.add("LIR-1")
    people = ("pit_boss", "dealer", "cashier", "second_cashier", "shift_manager", "auditor")
    pit_boss, dealer, cashier, second_cashier, manager, auditor = map(signed_in, people)

    follow(pit_boss, "LIR-1", "Open the table")
    fill_in(pit_boss, "Sign, and pass it on", "waits for a dealer", **{"100": 100, "10000": 50})
    follow(dealer, "Open LIR-1 with £5,100.00")
    fill_in(dealer, "Sign", "Approved, and done")

    follow(pit_boss, "LIR-1", "Ask for a fill")
    fill_in(pit_boss, "Sign, and pass it on", "waits for a dealer and a cashier", **{"2500": 40})
    for page, says in ((dealer, "waits for a cashier"), (cashier, "Approved, and done")):
        follow(page, "Fill slip 1")
        fill_in(page, "Sign", says)

    terminal = terminal_at("LIR-1")
    (
        terminal.click("other-way"),
        terminal.answer(username="dealer", password=PASSWORD),
        terminal.shows("dealer", ": dealer"),
    )
    terminal.click("chip-2", "spot-1-bet", "spot-1-bonus")
    terminal.keys("n r ks r as ts js qs b")
    terminal.shows("seat-1", "Do not pay £80,000")
    terminal.keys("n p 2d p 5c 7h 9s kd b")
    terminal.shows("seat-1", "Take £26")
    flag_large_payouts()

    # The floor refreshes itself.
    manager.get_by_role("link", name="Payout of £80,000.00 at LIR-1").click()
    expect(manager.get_by_text("£25,000.00 was clipped")).to_be_visible()
    fill_in(manager, "Release the payout", "Approved, and done")
    follow(pit_boss, "Over the cap at LIR-1")
    fill_in(pit_boss, "Close with this finding", "Closed.", reason="Surveillance saw a fair deal")

    follow(pit_boss, "Paytables", "bonus-let-it-ride v1", "Copy and change")
    fill_in(pit_boss, "Work out the edge", "The players have an edge", **{"pays.bet.two_pair": "3 to 1"})
    fill_in(
        pit_boss, "Work out the edge", "Differences from", **{"pays.bet.two_pair": "2 to 1", "pays.bet.flush": "9 to 1"}
    )
    fill_in(pit_boss, "Send for approval", "waits for a shift manager")
    follow(manager, "New version of bonus-let-it-ride")
    fill_in(manager, "Approve", "Approved, and done")
    expect(terminal.page.locator("header")).to_contain_text("bonus-let-it-ride v2")

    follow(pit_boss, "Rounds")
    pit_boss.locator(".row-link").first.click()
    pit_boss.get_by_role("link", name="Void this round").click()
    fill_in(pit_boss, "Ask for the void", "This needs another person", reason="Wrong cards keyed in")
    follow(manager, "Void round")
    fill_in(manager, "Sign", "Approved, and done")

    follow(manager, "Gaming day")
    expect(manager.get_by_text("LIR-1 is still open")).to_be_visible()
    follow(pit_boss, "LIR-1", "Close the table")
    fill_in(pit_boss, "Sign, and pass it on", "waits for a dealer", **{"100": 101, "2500": 40, "10000": 45})
    follow(dealer, "Close LIR-1")
    fill_in(dealer, "Sign", "Approved, and done")
    for page, says in ((cashier, "The first count is in"), (second_cashier, "The counts agree")):
        follow(page, "Counts", "LIR-1", "Count the drop")
        fill_in(page, "Record my count", says, amount="£500")
    follow(manager, "Gaming day")
    fill_in(manager, "Close ", "Its checkpoint is signed")

    follow(auditor, "Reports")
    with auditor.expect_download() as download:
        auditor.get_by_role("button", name="Master games report as PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    follow(auditor, "Hold", "Bonus")
    expect(auditor.get_by_role("img", name="The parts of the win")).to_be_visible()
    (row,) = report("master-games")
    assert (row["fills"], row["win"], row["over_short"]) == ("81000.00", "-79999.00", "0.00")
    assert (ClosedDay.objects.count(), faults()) == (1, [])


def test_the_floor_refreshes_under_a_focused_link_and_keeps_the_focus(live_floor, signed_in):
    table, page = live_floor["TCP-1"], signed_in("pit_boss")
    link = page.get_by_role("link", name="TCP-1", exact=True)
    link.focus()
    ask_for_slip(table, "fill", {"500": 10}, by=live_floor.dealer, now=now())
    expect(page.get_by_text("Fill slip 1")).to_be_visible(timeout=15_000)
    expect(link).to_be_focused()
