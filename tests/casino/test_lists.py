"""What holds for every list in the admin, and then how things are found in particular ones."""

import html
import re
from datetime import timedelta

import pytest
from django.utils.timezone import localtime, now

from casino.admin.pages import url
from casino.admin.site import site
from casino.approvals.procedures import refuse, sign
from casino.models import Casino
from ledger.chips.slips import ask_for_slip
from ledger.models import Entry, Round
from ledger.rounds.play import enter_late_round
from ledger.rounds.voids import ask_to_void
from tests.support.floor import run
from tests.support.forms import rows_on, words_on
from tests.support.play import PAIR_OF_SEVENS, STUD_DEALER, STUD_ROYAL, deal, hand

ROUNDS, JOURNAL = url("ledger_round_changelist"), url("ledger_entry_changelist")
LOOKUPS = ("", "__exact", "__startswith", "__regex", "__gte", "__isnull")
UNREADABLE = ("(", "x'%_\\", "9" * 30, "0001-01-01", "9999-12-31T23:59", "1.5.x")


def every_list():
    for model, listing in site._registry.items():
        yield model, listing, url(f"{model._meta.app_label}_{model._meta.model_name}_changelist")


def test_no_list_takes_any_field_that_it_has_not_declared(world):
    browser = world.everywhere()
    for model, listing, address in every_list():
        names = [field.name for field in model._meta.get_fields()]
        for link in (field for field in model._meta.fields if field.is_relation):
            names += [f"{link.name}__{field.name}" for field in link.related_model._meta.fields]
        tried = {name + lookup for name in [*names, "pk"] for lookup in LOOKUPS} | {"all", "_popup", "_to_field"}
        undeclared = sorted(tried - set(getattr(listing, "filters", ())))
        for some in (undeclared[start : start + 150] for start in range(0, len(undeclared), 150)):
            page = browser.get(address, dict.fromkeys(some, "1"))
            assert page.status_code == 400, address
            assert len(page.context["form"].non_field_errors()) == len(some), address


def test_every_declared_filter_works_and_refuses_what_it_cannot_read(world):
    browser = world.everywhere()
    for _, listing, address in every_list():
        for name, field in browser.get(address).context["cl"].form.fields.items():
            choices = [str(value) for value, _ in getattr(field, "choices", [])][1:3]
            for value in choices or [{"q": "x'%_\\", "p": "1", "o": "-1.2"}.get(name, "2026-09-14")]:
                assert browser.get(address, {name: value}).status_code == 200, (address, name, value)
            for value in UNREADABLE if name != "q" else ():
                assert browser.get(address, {name: value}).status_code == 400, (address, name, value)
        for column in range(len(listing.list_display) + 2):
            assert browser.get(address, {"o": column}).status_code in (200, 400), (address, column)


def test_a_lists_own_links_to_its_pages_and_orders_all_open(world, monkeypatch):
    browser = world.everywhere()
    for _, listing, address in every_list():
        monkeypatch.setattr(listing, "list_per_page", 1)
        for link in set(re.findall(r'href="(\?[^"]*)"', browser.get(address).content.decode())):
            assert browser.get(address + html.unescape(link)).status_code == 200, (address, link)


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/admin/casino/staff/?password__startswith=md5", 400),
        ("/admin/casino/approval/?asked_by__password__startswith=md5", 400),
        ("/admin/ledger/table/?code__regex=(", 400),
        ("/admin/search/?s=a&extended=1&page=x", 404),
    ],
)
def test_an_auditor_cannot_spell_out_a_password_or_break_a_list(floor, address, status):
    assert floor.browser("auditor").get(address).status_code == status


def found(floor, address=ROUNDS, **query):
    page = floor.browser("auditor").get(address, query)
    assert page.status_code == 200
    return rows_on(page)


def test_a_search_finds_every_kind_of_match_in_any_case(floor, tmp_path):
    players = {"1002": "M103", "1003": "1002", "1004": "1002", "1005": "1002", "1006": "Zoë Ünal"}
    lines = [f"TCP-1,{round},2026-09-14 21:00,three-card-poker,1,{who},10,,fold\n" for round, who in players.items()]
    (tmp_path / "log.csv").write_text(
        "table,round,played_at,paytable,seat,player,stake,cards,decisions\n" + "".join(lines)
    )
    run("import", tmp_path / "log.csv", "--add-tables")
    for sought, rounds in [("1002", "1002 1003 1004 1005"), ("m103", "1002"), (" ZOË ÜNAL ", "1006"), ("100", "")]:
        assert sorted(row[0] for row in found(floor, q=sought)) == rounds.split()


def test_a_sought_players_own_win_is_shown_and_sorted_by(floor):
    big_loser = hand("", "fold", stake=100, seat=2)
    floor.settle("TCP-1", deal("JS 9D 4C", hand("", "fold", player="M7"), big_loser))
    floor.settle("TCP-1", deal("JS 9D 4C", hand("", "fold", stake=25, player="M7")))
    floor.settle("TCP-1", PAIR_OF_SEVENS)
    assert [row[-1] for row in found(floor, sort="house")] == ["£110.00", "£25.00", "−£20.00"]
    assert [row[-1] for row in found(floor, sort="players")] == ["−£20.00", "£25.00", "£110.00"]
    assert [row[-1] for row in found(floor, q="m7", sort="house")] == ["£25.00", "£10.00"]


def test_rounds_are_found_between_two_days_or_two_times(floor):
    casino, table = Casino.get(), floor["TCP-1"]
    evening = localtime(now() - timedelta(days=5), casino.calendar.zone).replace(hour=21, minute=0, second=30)
    times = [evening + timedelta(minutes=later) for later in (-1, 0, 30, 31, 24 * 60)]
    references = [enter_late_round(table.pk, PAIR_OF_SEVENS, at, now=now()).reference for at in times]
    day = str(evening.date())
    assert [row[0] for row in found(floor, played_on__gte=day, played_on__lte=day)] == references[3::-1]
    between = {"played_at__gte": f"{day}T21:00", "played_at__lte": f"{day}T21:30"}
    assert [row[0] for row in found(floor, **between)] == references[2:0:-1]
    backwards = floor.browser("auditor").get(ROUNDS, {"played_on__gte": day, "played_on__lte": "2020-01-01"})
    assert "This is before the start." in words_on(backwards)


def test_a_void_shows_on_its_round_while_it_waits_and_in_the_list_once_signed(floor):
    round, browser = floor.settle("TCP-1", PAIR_OF_SEVENS), floor.browser("pit_boss")
    void = ask_to_void(round, "Keyed twice", by=floor.dealer, now=now())
    page = words_on(browser.get(url("round", round.pk)))
    assert (f"Waiting for a signature: {void}" in page, "Void this round" in page) == (True, False)
    sign(void, by=floor.pit_boss, now=now())
    royal = floor.settle("STUD-1", deal(STUD_DEALER, STUD_ROYAL, hand("", "fold", seat=2)))
    refuse(royal.large_payouts.get().approval, "Swapped", by=floor.shift_manager, now=now())
    floor.settle("TCP-1", PAIR_OF_SEVENS)
    assert [row[-2:] for row in found(floor)] == [["Live", "−£20.00"], ["Part void", "£10.00"], ["Void", ""]]
    assert len(found(floor, source__exact="voided")) == 2


def test_the_trail_is_filtered_by_person(world):
    trail = url("casino_trailentry_changelist")
    assert b'<option value="cashier">' in world.floor.browser("auditor").get(trail).content
    assert {row[2] for row in found(world.floor, trail, who="cashier")} == {"cashier"}


def test_the_journal_opens_on_its_latest_entries_and_is_searched(floor):
    table, _ = floor["TCP-1"], floor["LIR-1"]
    round = floor.settle("TCP-1", PAIR_OF_SEVENS)
    fill = ask_for_slip(table, "fill", {"500": 1}, by=floor.dealer, now=now())
    sign(sign(fill, by=floor.pit_boss, now=now()), by=floor.cashier, now=now())
    assert [row[:3] for row in found(floor, JOURNAL)][:2] == [
        ["3", "table/TCP-1", "Transfer"],
        ["2", "table/TCP-1", "Round"],
    ]
    for sought, numbers in [
        (round.reference, ["2"]),
        ("Slip 1", ["3"]),
        ("£5", ["3"]),
        ("3", ["3"]),
        (round.entry.digest[:16], ["2"]),
    ]:
        assert [row[0] for row in found(floor, JOURNAL, q=sought)] == numbers
    today = Round.objects.get().played_on
    assert len(found(floor, JOURNAL, at__gte=today - timedelta(days=1), at__lt=today)) == Entry.objects.count()
    assert found(floor, JOURNAL, at__gte=today + timedelta(days=1)) == []
