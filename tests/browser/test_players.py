"""Reception, the stand and the compliance officer's desk, on a tablet."""

from playwright.sync_api import expect

from casino.admin.pages import url
from tests.support.floor import report, run

TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True}


def test_a_player_is_enrolled_found_as_one_types_stopped_at_the_threshold_rated_and_excluded(live_floor, signed_in):
    dice, page, addresses = live_floor.counted(), signed_in("pit_boss", **TABLET), []
    page.on("request", lambda request: addresses.append(request.url))

    def press(button, says):
        page.get_by_role("button", name=button, exact=True).tap()
        expect(page.get_by_text(says).first).to_be_visible()

    def at_the_stand(what, amount):
        page.goto(url("stand", dice.pit_id))
        page.get_by_role("radio", name="DICE-1").tap(), page.get_by_role("radio", name=what).tap()
        page.get_by_label("Amount").fill(amount), page.get_by_label("Player").press_sequentially("odeg")
        page.get_by_role("link", name="Zoë Ødegård M7").tap()
        expect(page.get_by_label("Player")).to_have_value("M7")

    page.goto(url("enrol"))
    for label, typed in {"Full name": "Zoë Ødegård", "Date of birth": "14/3/1980", "Number": "M7"}.items():
        page.get_by_label(label).fill(typed)
    press("Enrol a player", "Enrolled as M7")
    for answer in ("buy-in of £1,500.00 noted", "Check their identity first"):
        at_the_stand("Buy-in", "1500"), press("Enter it", answer)
    at_the_stand("Average bet", "25"), press("Enter it", "M7 is being rated")
    press("Pause", "is paused"), press("Resume", "is being rated at DICE-1"), press("Close", "is closed")

    page.goto(url("players"))
    page.get_by_role("searchbox").press_sequentially("14/03/1980")
    page.get_by_role("link", name="Zoë Ødegård").tap()
    page.get_by_role("link", name="Exclude").tap()
    page.get_by_label("Its last day").fill("30 June 2199")
    press("Exclude them", "Nobody can shorten this")
    page.get_by_role("checkbox").check(), press("Exclude them", "They must not play")
    assert not [address for address in addresses if "odeg" in address or "1980" in address]

    run("reconcile")
    page = signed_in("compliance_officer", **TABLET)
    page.get_by_role("link", name="Threshold: M7").tap()
    page.get_by_label("A note, or your finding").fill("Passport seen since")
    press("Close with this finding", "Closed: Passport seen since")
    assert [case["state"] for case in report("compliance-cases")] == ["closed"]
