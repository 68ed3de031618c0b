"""Nothing is cut off, or off the side of the screen, from a desk to a phone."""

import pytest
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign
from casino.models import Staff
from ledger.jackpots.changes import ask_to_adjust
from ledger.models import Round
from ledger.players.disputes import open_dispute
from ledger.players.ratings import rate
from reports.definitions.catalogue import REPORTS
from reports.flags.casework import add_note
from reports.models import Case, Flag
from reports.statistics.hold import ALL_BETS
from tests.support.floor import report, run
from tests.support.play import ROYAL_RIDE, WORKED, chips, deal, hand

DESK, TABLET, PHONE = ({"width": width, "height": 800} for width in (1280, 768, 375))
LONG_WORD = "0123456789" * 12
EVERY_KIND = dict.fromkeys(("straight 17", "split 17 20", "six_line 13 14 15 16 17 18", "column 2", "red"), 10)
CUT_OFF = """[...document.querySelectorAll("#main :is(h1 > *, h2, th, td, dd, li, p, .button, .field, .picture)")]
    .filter((each) => {
        const holder = each.closest(".panel, .data-row") ?? document.body;
        const isHidden = getComputedStyle(each).overflow === "hidden" && each.scrollHeight > each.clientHeight + 2;
        const spills = each.scrollWidth > each.clientWidth + 1 && !each.matches("svg");
        const edge = Math.min(innerWidth, holder.getBoundingClientRect().right);
        return isHidden || spills || each.getBoundingClientRect().right > edge;
    }).map((each) => each.textContent.trim().slice(0, 30))"""
MISLABELLED = """[...document.querySelectorAll(".stacks td[data-label]")]
    .filter((cell) => {
        const column = [...cell.parentNode.cells].slice(0, cell.cellIndex).reduce((sum, each) => sum + each.colSpan, 0);
        return cell.dataset.label !== cell.closest("table").rows[0].cells[column].textContent;
    })
    .map((cell) => cell.dataset.label)"""


def on(page, screen):
    page.set_viewport_size(screen)
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    return page


@pytest.fixture
def addresses(live_floor):
    """Pages with long names, long reasons and large sums on them."""
    floor, royal = live_floor, live_floor.settle("LIR-1", ROYAL_RIDE)
    folded = floor.settle("TCP-1", deal("JS 9D 4C", hand("", "fold", player="W" * 100)))
    floor.count(floor.close("TCP-1"), 12_345_678_00)
    adjustment = ask_to_adjust(floor.pool, 1_000_000_00, f"As agreed in {LONG_WORD}", by=floor.pit_boss, now=now())
    sign(adjustment, by=floor.shift_manager, now=now())
    run("import", WORKED, "--add-tables"), run("reconcile"), report("hold", "--period=year", "--table=LIR-1")
    flag = Flag.objects.get(round=royal, kind="over_cap")
    add_note(flag, f"The tape is kept as {LONG_WORD}. " * 3, by=floor.auditor, now=now())
    spin = floor.settle("AR-1", deal("", *(chips(EVERY_KIND, seat) for seat in range(1, 11)), outcome="17"))
    split = floor.settle("BJ-1", deal("7H QS", hand("8S 8D 8H 3C KD 10S 9H", "split split double stand stand")))
    report("hold"), report("par-sheet")  # which counts every paytable's odds, on a new machine
    player = floor.enrol("W" * 100, "M" * 100, document="Passport")
    floor.start_cage(), floor.order("sell_chips", 250_000_00, player="W" * 100)
    dice, slip = floor.counted(), floor.slip("AR-1", "fill", {"10000": 20})
    floor.note("DICE-1", "buy_in", 123_456_00, "W" * 100), floor.note("DICE-1", "float_check", 1_000_00)
    floor.counted("DICE-2", is_open=False), floor.counted("DICE-3"), floor.close("DICE-3")
    floor.read("SL-1"), floor.read("SL-1", staked=9_876_543, won=9_000_000), floor.collect("SL-1", 0)
    rate(player, dice, 5_000_00, by=floor.pit_boss, now=now()), run("reconcile")
    dispute = open_dispute(spin, 1, None, "W" * 200, "", by=floor.pit_boss, now=now())
    Staff.objects.update(is_superuser=True, roles=["compliance_officer"])
    today = royal.played_on
    lists = ("reports_case", "ledger_dispute")
    lists += ("reports_flag", "casino_approval", "casino_trailentry", "ledger_round", "ledger_session")
    return [
        *(url("report", name) for name in REPORTS),
        *(url(f"{name}_changelist") for name in lists),
        *map(url, ("index", "hold", "reports", "exports", "cage", "machines", "read_meters", "pull_boxes")),
        *(url(name, dice.pit_id) for name in ("stand", "open_pit", "close_pit")),
        url("session", dice.sessions.get().pk),
        url("slip", slip.pk),
        *(
            url("month", *today.timetuple()[:2]),
            f"{url('morning')}?first={today}",
            url("account_codes"),
            url("duty_rates"),
        ),
        *(url("player", player.pk), url("dispute", dispute.pk), url("case", Case.objects.first().pk)),
        url("machine", floor["SL-1"].pk),
        url("one_hold", royal.table_id, royal.version_id, "bet"),
        url("round", folded.pk),
        *(url("round", each.pk) for each in (spin, split)),
        *(url("paytable", each.version_id) for each in (spin, split)),
        url("edit_paytable", split.version_id),
        url("one_hold", spin.table_id, spin.version_id, ALL_BETS),
        url("table", spin.table_id),
        url("entry", royal.entry_id),
        url("table", folded.table_id),
        url("pool", floor.pool.pk),
        url("paytable", royal.version_id),
        url("flag", flag.pk),
        url("approval", adjustment.pk),
    ]


def test_reports_lists_and_the_pages_around_them_fit_every_screen(addresses, signed_in):
    page, faults = signed_in("shift_manager"), {}
    for address in addresses:
        assert page.goto(address).ok, address
        for screen in (PHONE, TABLET, DESK):
            if found := on(page, screen).evaluate(CUT_OFF) + page.evaluate(MISLABELLED):
                faults[address, screen["width"]] = found[:3]
    assert faults == {}


def test_the_hold_report_fits_a_desk_with_none_of_its_columns_left_out(live_floor, signed_in):
    live_floor.settle("TCP-1", deal("JS 9D 4C", hand("", "fold")))
    live_floor.settle("PB-1", deal("2S 4D 3H 5C", chips({"banker": 25})))
    page = on(signed_in("auditor"), DESK)
    page.goto(url("report", "hold"))
    assert page.evaluate(CUT_OFF) == []
    assert page.locator(".pit th:visible").all_inner_texts()[-4:] == ["Hold", "Edge", "Probability", "Verdict"]
    shown = page.locator(".pit table :is(th, dt):visible").all_inner_texts()
    assert set(shown) == {column.heading for column in REPORTS["hold"].columns}


def test_a_finger_that_misses_a_dot_of_the_hold_chart_opens_the_nearest_ones_rounds(live_floor, signed_in, tmp_path):
    log = tmp_path / "log.csv"
    for day in (5, 6, 7):
        run("simulate", "--rounds=4", f"--seed={day}", f"--from=2026-01-0{day}", f"--output={log}")
        run("import", log, "--add-tables")
    report("hold")
    round, page = Round.objects.first(), on(signed_in("pit_boss"), PHONE)
    page.goto(url("one_hold", round.table_id, round.version_id, "ante"))
    dot = page.locator(".picture .dot").nth(1)
    dot.scroll_into_view_if_needed()
    box = dot.bounding_box()
    page.mouse.click(box["x"] + 20, box["y"])
    page.wait_for_url("**/ledger/round/*played_on__lte=2026-01-06*")
