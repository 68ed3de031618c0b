from datetime import date

from playwright.sync_api import expect

from reports.models import ClosedMonth
from tests.support.accounts import close_days

TABLET = {"width": 768, "height": 1024}


def test_an_accountant_sets_a_code_takes_the_journal_and_closes_the_month_with_a_manager(clock, live_floor, signed_in):
    live_floor.counted("DICE-1"), live_floor.count(live_floor.close("DICE-1"), 700_00)
    clock.on(date(2025, 4, 1)), close_days(live_floor, date(2025, 4, 1))
    page = signed_in("accountant")
    page.get_by_role("link", name="Month end").click()
    page.set_viewport_size(TABLET)
    page.get_by_role("link", name="The account codes are still Pitbook's own.").click()
    page.get_by_label("Win at counted tables: Code").fill("200")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The codes are saved.")).to_be_visible()
    page.locator(".buttons").get_by_role("link", name="Month end").click()
    with page.expect_download() as journal:
        page.get_by_role("link", name="The journal for Xero").click()
    assert "31/03/2025,Win at counted tables,200,No VAT,-700.00" in journal.value.path().read_text()
    page.get_by_role("button", name="Sign to close March 2025").dblclick()
    expect(page.get_by_text("This now waits for a shift manager or accountant.")).to_be_visible()

    manager = signed_in("shift_manager", viewport=TABLET)
    manager.get_by_role("link", name="Close March 2025, with revenue of £700.00").click()
    manager.get_by_role("button", name="Sign, and close the month").click()
    manager.get_by_role("link", name="Month end: March 2025").click()
    expect(manager.get_by_text("By accountant and shift_manager")).to_be_visible()
    assert str(ClosedMonth.objects.get()) == "March 2025"
