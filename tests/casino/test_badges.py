"""Signing on someone else's screen, and the sheets that save a pit its sign-ins."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils.timezone import now

from casino.admin.pages import url
from casino.approvals.procedures import sign, waiting
from casino.models import Staff, TrailEntry
from casino.staff.badges import holder_of, set_badge
from ledger.chips.slips import ask_for_slip
from ledger.models import Session, Table
from tests.support.floor import FLOAT, PASSWORD, PIN, faults, refused, report
from tests.support.forms import everything_stored, submit, words_on
from tests.support.play import ROYAL_RIDE


@pytest.fixture
def fill(floor):
    return url("approval", ask_for_slip(floor["TCP-1"], "fill", FLOAT, by=floor.pit_boss, now=now()).pk)


def test_a_fill_is_signed_by_three_people_on_one_screen(floor, fill):
    browser = floor.browser("pit_boss")
    for name in ("dealer", "cashier"):
        submit(browser, fill, "Use this badge", **floor.badge(name))
    (row,) = report("slips")
    assert [row[name] for name in ("state", "dealer", "pit_boss", "cashier", "by_badge")] == [
        *("booked", "dealer", "pit_boss", "cashier"),
        "dealer, cashier",
    ]
    assert browser.get(url("index")).context["user"] == floor.pit_boss


@pytest.mark.parametrize(("name", "said"), [("pit_boss", "another person"), ("auditor", "waits for")])
def test_a_badge_signs_only_what_its_owner_could(floor, fill, name, said):
    page = submit(floor.browser("pit_boss"), fill, "Use this badge", **floor.badge(name))
    assert (page.status_code, waiting().get().signatures.count()) == (403, 1)
    assert said in words_on(page)


def test_it_releases_no_payout_and_signs_nobody_in(floor):
    badge = floor.badge("shift_manager")
    with refused("not_by_badge"):
        sign(
            floor.settle("LIR-1", ROYAL_RIDE).large_payouts.get().approval,
            by=floor.shift_manager,
            now=now(),
            by_badge=True,
        )
    for username in (badge["badge1"], "shift_manager"):
        assert Client().post(url("login"), {"username": username, "password": PIN}).status_code == 200


def test_five_wrong_pins_lock_the_badge_for_a_while_and_not_the_password(floor, fill):
    browser, badge = floor.browser("pit_boss"), floor.badge("dealer")
    for _ in range(5):
        assert "the PIN is wrong" in words_on(submit(browser, fill, "Use this badge", **badge | {"pin1": "9753"}))
    assert "too many wrong PINs" in words_on(submit(browser, fill, "Use this badge", **badge))
    assert Client().post(url("login"), {"username": "dealer", "password": PASSWORD}).status_code == 302
    assert holder_of(badge["badge1"], PIN, now=now() + timedelta(minutes=16)) == floor.dealer
    assert "9753" not in str(list(TrailEntry.objects.values_list("subject", "before", "after")))


def test_a_leavers_badge_signs_nothing(floor):
    badge = floor.badge("dealer")
    Staff.objects.filter(username="dealer").update(is_active=False)
    with refused("bad_badge"):
        holder_of(badge["badge1"], PIN, now=now())


@pytest.mark.parametrize("pin", ["1111", "1234", "4321", "123", "0042", "12a4"])
def test_a_pin_that_is_easy_to_guess_is_refused(floor, pin):
    with refused("bad_pin"):
        set_badge(floor.dealer, "42", pin, now=now())


def test_25_tables_in_three_pits_are_opened_closed_and_counted_in_12_submissions(floor):
    tables = [floor.counted(f"T{number}", pit=f"Pit {number % 3}", is_open=False) for number in range(25)]
    pit_boss, cashier, dealers, second = (
        *map(floor.browser, ("pit_boss", "cashier")),
        *map(floor.badge, ("dealer", "second_cashier")),
    )
    sent = []
    for pit in {table.pit_id for table in tables}:
        floats = {f"{t.pk}-{chip}": number for t in tables if t.pit_id == pit for chip, number in FLOAT.items()}
        sent += [submit(pit_boss, url(sheet, pit), **floats, **dealers) for sheet in ("open_pit", "close_pit")]
        boxes = {f"{session.pk}-note2000": "10" for session in Session.objects.filter(table__pit=pit)}
        sent += [submit(cashier, url("count_pit", pit), **boxes, **badge) for badge in ({}, second)]
    assert (len(sent), [row["win"] for row in report("master-games")], faults()) == (12, ["200.00"] * 25, [])


def test_a_sheet_with_a_wrong_pin_or_a_table_that_someone_has_opened_since_opens_none(floor):
    first, second = (floor.counted(code, is_open=False) for code in ("T1", "T2"))
    browser, address = floor.browser("pit_boss"), url("open_pit", first.pit_id)
    typed = {f"{table.pk}-500": "200" for table in (first, second)} | floor.badge("dealer")
    page = submit(browser, address, **typed | {"pin1": "9753"})
    assert (b'value="200"' in page.content, b"9753" in page.content, Session.objects.count()) == (True, False, 0)
    floor.open(second), holder_of(typed["badge1"], PIN, now=now())
    before = everything_stored()
    assert "T2 is already open" in words_on(submit(browser, address, **typed))
    assert (everything_stored(), Table.objects.get(code="T1").is_open) == (before, False)
