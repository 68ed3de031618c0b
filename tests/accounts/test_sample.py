import hashlib

from django.utils import timezone

from casino.admin.pages import url
from ledger.models import Entry, Round, Slip
from ledger.rounds.voids import ask_to_void
from tests.support.accounts import correct_the_drop, exported
from tests.support.floor import refused, report, run
from tests.support.forms import words_on
from tests.support.play import PAIR_OF_SEVENS, ROYAL_RIDE, STUD_DEALER, WORKED, deal, hand


def drawn(*options):
    return [row["item"] for row in report("sample", *options)]


def signatures(of):
    return {row["detail"].partition(",")[0]: row["signatures"].split("; ") for row in report("sample", f"--of={of}")}


def test_anyone_can_draw_the_same_sample_from_its_seed(floor):
    run("import", WORKED, "--add-tables")
    names = [f"round {pk}" for pk in Round.objects.values_list("pk", flat=True)]
    by_lot = sorted(names, key=lambda name: hashlib.sha256(f"Ünö's 50%:{name}".encode()).digest())
    assert drawn("--seed= Ünö's  50% ", "--size=7") == by_lot[:7] != drawn("--seed=another", "--size=7")
    everything = exported("sample", "--size=500")
    assert everything["drawn"] == f"{len(names)} of {len(names)} rounds, with the seed “1”"
    assert {row["table"] for row in report("sample", "--table=VP-1")} == {"VP-1"}
    assert drawn("--to=2020-01-01") == []


def test_a_round_has_its_dealer_its_void_and_its_place_in_the_chain(floor):
    round = floor.settle("TCP-1", PAIR_OF_SEVENS)
    floor.approve(ask_to_void(round, "Why", by=floor.dealer, now=timezone.now()), floor.pit_boss)
    (row,) = report("sample")
    assert row["signatures"] == "Dealer: dealer; Void asked by: dealer; Void signed by: pit_boss"
    assert (row["entry"], row["entry_hash"], row["amount"]) == ("table/TCP-1 entry 2", round.entry.digest, "-20.00")


def test_slips_and_counts_have_everyone_who_signed(march):
    march.slip("TCP-1", "fill", {"500": 20}), march.collect("SL-1", 100_00), correct_the_drop(march, 2_100_00)
    assert signatures("slips") == {"Fill": ["Dealer: dealer", "Pit boss: pit_boss", "Cashier: cashier"]}
    (slip,) = report("sample", "--of=slips")
    lines = {entry.digest: entry.line for entry in Entry.objects.filter(book__name="table/TCP-1")}
    assert '"reference":"slip 1"' in lines[slip["entry_hash"]]
    assert signatures("counts") == {
        "Drop box": [
            "Opener: pit_boss and dealer",
            "Closer: pit_boss and dealer",
            "Counted by: cashier and second_cashier",
            "Corrected by: cashier and pit_boss",
        ],
        "Machine's cash box": ["Counted by: cashier and second_cashier"],
    }


def test_payouts_are_large_ones_jackpots_and_hand_pays(march):
    march.approve(march.settle("LIR-1", ROYAL_RIDE).large_payouts.get().approval, march.shift_manager)
    march.settle("STUD-1", deal(STUD_DEALER, hand("5D 6D 7D 8D 9D", "raise", 5, 1)))
    for slip in Slip.objects.all():
        march.order("payout", slip.amount, serial=slip.serial)
    march.order("hand_pay", 300_00, table=march["SL-1"].pk)
    assert signatures("payouts") == {
        "Large payout": [
            "Dealer: dealer",
            "Payout released by: shift_manager",
            "Handed over by: cashier and second_cashier",
        ],
        "Payout by the cage": ["Cashier: cashier", "Witness: second_cashier"],
        "Hand pay for SL-1": ["Cashier: cashier", "Witness: second_cashier"],
    }


def test_a_size_that_cannot_be_drawn_is_refused_on_its_own_page(floor):
    with refused("bad_size", "from 1 to 500"):
        drawn("--size=0")
    page = floor.browser("auditor").get(url("report_file", "sample", "pdf"), {"of": "slips", "size": 501}, follow=True)
    assert (page.context["title"], "from 1 to 500" in words_on(page)) == ("Inspector's sample", True)
