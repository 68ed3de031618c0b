from playwright.sync_api import expect

from casino.admin.pages import url
from ledger.models import Slip, Terminal
from reports.models import Export
from tests.support.play import WORKED


def test_a_sum_in_a_chip_box_is_refused_and_stays_as_it_was_typed(live_floor, signed_in):
    page = signed_in("pit_boss")
    page.goto(url("credit", live_floor["TCP-1"].pk))
    page.get_by_label("Chips of £1", exact=True).fill("5")
    page.get_by_label("Chips of £5", exact=True).press_sequentially("20+20")
    page.get_by_role("button", name="Sign, and pass it on").click()
    expect(page.get_by_text("“20+20” is not a whole number.")).to_be_visible()
    expect(page.get_by_label("Chips of £5", exact=True)).to_have_value("20+20")
    assert not Slip.objects.exists()


def test_a_double_click_makes_one_slip_and_a_reload_no_second_terminal(live_floor, signed_in):
    page, table = signed_in("administrator"), live_floor["TCP-1"]
    page.goto(url("fill", table.pk))
    page.get_by_label("Chips of £5", exact=True).fill("10")
    # `submit` goes round the page's own guard, as a resend by the browser does.
    page.evaluate("form = document.querySelector('form.panel'); form.submit(); setTimeout(() => form.submit(), 20)")
    expect(page.get_by_text("This now waits for")).to_have_count(1)

    page.goto(url("add_terminal", table.pk))
    page.get_by_label("Name").fill("Spare")
    page.get_by_role("button", name="Add it").dblclick()
    token = page.locator("#token").inner_text()
    page.reload()
    expect(page.locator("#token")).to_have_text(token)
    assert (Slip.objects.count(), Terminal.objects.filter(name="Spare").count()) == (1, 1)


def test_choosing_a_file_throws_no_error(signed_in):
    page, errors = signed_in("administrator"), []
    page.on("pageerror", lambda error: errors.append(error))
    for name in ("upload_paytable", "import"):
        page.goto(url(name))
        page.locator("input[type=file]").set_input_files(WORKED)
    page.get_by_role("button", name="Check the file").click()
    expect(page.get_by_text("There is no table").first).to_be_visible()
    assert not errors


def test_a_double_click_on_an_export_records_one(signed_in):
    page = signed_in("auditor")
    page.goto(url("reports"))
    for format in ("XLSX", "CSV"):
        with page.expect_download():
            page.get_by_role("button", name=f"Master games report as {format}").dblclick(delay=40)
    assert sorted(Export.objects.values_list("format", flat=True)) == ["csv", "xlsx"]


def test_back_and_the_same_button_sells_no_more_chips_and_asks_for_no_second_fill(live_floor, signed_in):
    live_floor.start_cage(), live_floor.counted()
    page = signed_in("administrator")
    page.goto(url("errand", "sell_chips"))
    page.get_by_label("Amount").fill("100"), page.get_by_label("Paid by").select_option("bank")
    page.get_by_role("button", name="Book it").click()
    expect(page.get_by_text("£100.00 is booked")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Amount")).to_have_value("")
    expect(page.get_by_label("Paid by")).to_have_value("cash")
    for answer in ("This now waits for", "This would be another"):
        page.goto(url("stand", live_floor["DICE-1"].pit_id))
        page.locator("label.tile", has_text="DICE-1").click(), page.locator("label.tile", has_text="Fill").click()
        page.get_by_label("Amount").fill("700")
        page.get_by_role("button", name="Enter it").click()
        expect(page.get_by_text(answer)).to_be_visible()
