"""Each role, and each casino, meets only what it has a use for."""

import pytest

from casino.admin.pages import url
from casino.models import Staff
from casino.staff.roles import Role
from tests.support.forms import words_on


@pytest.mark.parametrize("role", [*Role.values, None])
def test_each_roles_menu_is_short_and_leads_to_all_their_pages(floor, role):
    floor["VP-1"], Staff.objects.update(roles=[role] if role else [], is_superuser=not role)
    page = floor.browser("auditor").get(url("more"))
    menu = [item["title"] for item in page.context["sidebar_navigation"][0]["items"]]
    assert (menu[0], "More" in menu, len(menu) <= 10) == ("Floor", role not in ("dealer", "cashier"), True)
    assert set(menu) - {"More"} <= {item.title for item in page.context["in_use"]}


def test_a_casino_of_counted_tables_meets_no_page_of_rounds_jackpots_or_machines(floor):
    def unused():
        return {item.title for item in floor.browser("pit_boss").get(url("more")).context["unused"]}

    floor.counted()
    assert unused() == {"Rounds", "Hold", "Jackpots", "Machines", "Wheels", "Handovers", "Disputes"}
    floor["STUD-1"], floor.metered()
    assert unused() == {"Wheels", "Handovers", "Disputes"}


def test_nor_their_reports_or_their_lines_on_the_floor_and_in_the_morning(floor):
    def met():
        browser = floor.browser("auditor")
        unused = {report.name for report in browser.get(url("reports")).context["unused"]}
        words = words_on(browser.get(url("index"))) + words_on(browser.get(url("morning")))
        return unused, [each in words for each in ("Staked Hold Edge", "Hands recorded", "over the cap £")]

    floor.counted()
    assert met() == (
        {"hold", "wagers", "large-payouts", "jackpots", "machines", "rule-effects", "best-play"},
        [False] * 3,
    )
    floor["STUD-1"], floor["BJ-1"], floor.metered()
    assert met() == (set(), [True] * 3)
