"""One tablet in the pit and one at the cage. Everyone else signs with a badge."""

from playwright.sync_api import expect

from casino.models import ClosedDay
from tests.support.floor import faults, report

TABLET = {"width": 768, "height": 1024}


class Tablet:
    def __init__(self, page):
        self.page = page

    def go(self, *names):
        self.page.goto("/admin/")
        if not self.page.get_by_role("link", name=names[0]).first.is_visible():
            self.page.locator("#header-inner .material-symbols-outlined:visible").first.tap()
        if not self.page.get_by_role("link", name=names[0]).count():
            names = "More", *names
        for name in names:
            self.page.get_by_role("link", name=name).first.tap()

    def type(self, figures):
        for label, figure in figures.items():
            self.page.get_by_label(label, exact=True).fill(str(figure))

    def send(self, button, says, badge=None):
        for name, digits in (badge or {}).items():
            self.page.locator(f'[name="{name}"]').fill(digits)
        self.page.get_by_role("button", name=button).tap()
        expect(self.page.get_by_text(says).first).to_be_visible()

    def note(self, table, what, amount, says):
        """Three taps and an amount."""
        self.page.get_by_role("radio", name=table).tap()
        self.page.get_by_role("radio", name=what).tap()
        self.page.keyboard.type(amount)
        self.send("Enter it", says)


def test_a_night_from_opening_the_cage_to_closing_the_day(live_floor, signed_in):
    floor = live_floor
    floor.counted("DICE-1", is_open=False), floor.counted("AR-2", "roulette", is_open=False), floor.metered("SL-1")
    dealer, cashier, second_cashier = map(floor.badge, ("dealer", "cashier", "second_cashier"))
    pit, cage = (Tablet(signed_in(name, has_touch=True, viewport=TABLET)) for name in ("shift_manager", "cashier"))

    def count_the_cage(figures, says, is_doubted=False):
        for badge, outcome in ((None, "The first count is in"), (second_cashier, says)):
            cage.go("At the cage", "Count the cage"), cage.type(figures)
            if is_doubted:
                cage.send("Record my count", "This starts the cage's book")
                cage.page.get_by_label("I have checked").tap()
            cage.send("Record my count", outcome, badge)

    count_the_cage({"£20 notes": 2500, "Chips of £25": 2000, "Chips of £100": 1000}, "book has begun", is_doubted=True)

    pit.go("Pit 1", "Open tables")
    pit.type({"AR-2: £25 chips": 200, "AR-2: £100 chips": 50, "DICE-1: £25 chips": 400})
    pit.send("Sign the sheet", "AR-2, DICE-1: open.", dealer)

    pit.note("AR-2", "Buy-in", "500", "AR-2: buy-in of £500.00 noted.")
    pit.note("DICE-1", "Buy-in", "3000", "at least ten times the usual")
    pit.type({"Amount": 300}), pit.send("Enter it", "DICE-1: buy-in of £300.00 noted.")
    pit.note("AR-2", "Headcount", "5", "5 playing")
    pit.note("AR-2", "Fill", "2000", "waits for a dealer and a cashier")
    pit.send("Use this badge", "waits for a cashier", dealer), pit.send("Use this badge", "Approved, and done", cashier)
    pit.page.get_by_role("link", name="Back to the stand").tap()
    pit.note("AR-2", "Float check", "11700", "Win about £200")
    pit.page.get_by_role("link", name="Hand over", exact=True).tap()
    pit.type({"For the next shift": "The wheel is busy."}), pit.send("Hand over", "The wheel is busy.")
    pit.page.goto("/admin/")
    expect(pit.page.locator(".facts").first).to_contain_text("Drop≈ £800", use_inner_text=False)

    cage.go("At the cage", "Redeem chips"), cage.type({"Amount": 450}), cage.send("Book it", "£450.00 is booked")
    cage.go("Machines", "Read meters")
    cage.type({f"SL-1: {meter}": 0 for meter in ("Staked", "Won", "Hand pays", "Cash in", "Tickets in", "Tickets out")})
    cage.send("Read meters", "1 reading booked")

    pit.go("Pit 1", "Close tables")
    pit.type({"AR-2: £25 chips": 188, "AR-2: £100 chips": 70, "DICE-1: £25 chips": 394})
    pit.send("Sign the sheet", "the drop is ready to count", dealer)
    pit.go("Gaming day")
    expect(pit.page.get_by_text("its drop is not counted")).to_have_count(2)
    cage.go("Pit 1")
    for badge, says in ((None, "the first count is in"), (second_cashier, "the drop is booked")):
        cage.type({"AR-2: £20 notes": 25, "DICE-1: £50 notes": 6}), cage.send("Record my count", says, badge)
    cash = {"£20 notes": 2500, "£50 notes": 7}
    count_the_cage(cash | {"Chips of £25": 1418, "Chips of £100": 930}, "and with the book")

    pit.go("Gaming day"), pit.send("Close ", "Its checkpoint is signed")
    assert [(row["table"], row["win"]) for row in report("master-games")] == [("AR-2", "200.00"), ("DICE-1", "150.00")]
    assert (ClosedDay.objects.count(), report("flags"), faults()) == (1, [], [])
