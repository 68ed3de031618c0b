"""What the report and hold pages say, and which filters they take."""

import csv
import html
import io
import re
from datetime import date

import pytest
from django.utils.html import strip_tags
from django.utils.timezone import now
from pypdf import PdfReader

from casino.admin.pages import url
from casino.approvals.procedures import sign
from ledger.admin.rounds import rounds_url
from ledger.jackpots.changes import ask_to_adjust
from ledger.models import Round
from reports.definitions.catalogue import REPORTS
from reports.models import Export, Flag
from tests.support.floor import report, run
from tests.support.play import PAIR_OF_SEVENS, ROYAL_RIDE, deal, hand


def for_people(floor, name):
    """The report's page, its PDF, and its table in a shell."""
    browser = floor.browser("compliance_officer")
    page = browser.get(url("report", name)).text
    pdf = PdfReader(io.BytesIO(b"".join(browser.get(url("report_file", name, "pdf")).streaming_content)))
    texts = (
        strip_tags(page[page.index('<table class="dense') : page.rindex("</table>")].replace("<", " <")),
        " ".join(sheet.extract_text() for sheet in pdf.pages),
        run("export", name).partition("\n\n")[2],
    )
    return [" ".join(text.split()) for text in texts]


def test_no_report_shows_people_a_code_or_alters_a_users_text(floor):
    floor.settle("TCP-1", deal("JS 9D 4C", hand("7H 7D 3S", "play", side_stake=10, player="a_b")))
    floor.settle("LIR-1", ROYAL_RIDE), floor.count(floor.close("TCP-1"), 50_00)
    sign(ask_to_adjust(floor.pool, 1_00, "Promotion", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    floor.start_cage(), floor.slip("LIR-1", "fill", {"500": 20}), floor.read("SL-1"), floor.read("SL-1", staked=100)
    floor.counted("DICE-1"), floor.count(floor.close("DICE-1"), 50_00)
    names = {
        "a_b",
        "pit_boss",
        "shift_manager",
        "second_cashier",
        "second_dealer",
        "second_pit_boss",
        "compliance_officer",
    }
    floor.terminal("VP-1").ok("credit/", amount=5000), run("reconcile")
    words = {
        "hold": ("verdict", "as_expected", "As expected"),
        "flags": ("kind", "over_cap", "Over the cap"),
        "exceptions": ("kind", "jackpot_adjustment", "Jackpot adjustment"),
        "master-games": ("game", "three_card_poker", "Three Card Poker"),
        "trial-balance": ("account", "win:pair_plus", "Win: Pair Plus"),
        "par-sheet": ("wager", "pair_plus", "Pair Plus"),
        "wagers": ("player", "a_b", "a_b"),
    }
    for name in REPORTS:
        texts = for_people(floor, name)
        assert set(re.findall(r"\w+_\w+", " ".join(texts))) <= names, name
        if name in words:
            column, code, said = words[name]
            assert code in [row[column] for row in report(name)]
            assert code in [row[column] for row in csv.DictReader(io.StringIO(run("export", name, "--format=csv")))]
            assert [said in text for text in texts] == [True] * 3, name
    assert not re.findall(r"\w+_\w+", run("reconcile"))


def test_a_kind_of_flag_with_no_label_is_still_put_in_words(floor):
    floor.settle("LIR-1", ROYAL_RIDE), report("flags")
    Flag.objects.update(kind="marked_cards")
    assert ["Marked cards" in text for text in for_people(floor, "flags")] == [True] * 3


def test_a_round_gives_each_wagers_net_with_its_sign_and_never_in_brackets(floor):
    round = floor.settle("TCP-1", deal("AS AD 4C", hand("7H 7D 3S", "play", side_stake=10)))
    page = strip_tags(floor.browser("pit_boss").get(url("round", round.pk)).text)
    assert not re.findall(r"\(−?£", page)
    assert re.findall(r"Net (.£\S+)", page) == ["−£20.00", "+£10.00"]


def test_each_point_of_the_running_hold_opens_the_rounds_that_it_sums(floor, tmp_path):
    for seed, day in enumerate((5, 6, 7)):
        run("simulate", "--rounds=4", f"--seed={seed}", f"--from=2026-01-0{day}", f"--output={tmp_path / 'log.csv'}")
        run("import", tmp_path / "log.csv", "--add-tables")
    report("hold")
    round, browser = Round.objects.first(), floor.browser("pit_boss")
    page = browser.get(url("one_hold", round.table_id, round.version_id, "ante"), {"first": "2026-01-06"}).text
    chart = re.search(r'aria-label="Running hold.*?</svg>', page, re.DOTALL)[0]
    links = [html.unescape(link) for link in re.findall(r'href="(.*?)"', chart)]
    assert links == [rounds_url(round.table_id, date(2026, 1, 6), date(2026, 1, day)) for day in (6, 7)]
    assert [len(browser.get(link).context["cl"].result_list) for link in links] == [4, 8]


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("first=14/14/2026", "Enter a valid date"),
        ("first=2026-03-15&last=2026-03-14", "after it ends"),
        ("period=week", "week is not one of"),
        ("frist=2026-03-14", "There is no filter “frist”"),
        ("first=2026-03-14&first=", "“first” is given more than once"),
    ],
)
def test_a_filter_that_cannot_be_read_is_named_and_nothing_is_shown_in_its_place(floor, query, says):
    round, browser = floor.settle("TCP-1", PAIR_OF_SEVENS), floor.browser("auditor")
    report("hold")
    shows = {
        url("one_hold", round.table_id, round.version_id, "ante"): "Running hold",
        url("exports"): Export.objects.get().sha256,
        url("hold"): "Pair Plus",
        url("report", "hold"): "£10.00",
    }
    for address, figures in shows.items():
        page = browser.get(f"{address}?{query}").text
        assert (says in page, figures in page, figures in browser.get(address).text) == (True, False, True), address
    assert says in browser.get(f"{url('report_file', 'hold', 'csv')}?{query}", follow=True).text
    assert Export.objects.count() == 1


def test_filed_reports_are_found_by_either_end_of_a_period(floor):
    for day in ("2026-03-14", "2026-03-15", None):
        Export.objects.create(report="hold", format="pdf", filters={}, asked_at=now(), filed_for=day)
    queries = ("", "first=2026-03-15", "last=2026-03-14", "period=today", "first=&page=1")
    found = [len(floor.browser("auditor").get(f"{url('exports')}?{query}").context["exports"]) for query in queries]
    assert found == [3, 1, 1, 0, 3]
