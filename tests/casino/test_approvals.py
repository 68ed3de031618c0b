import pytest
from django.db import IntegrityError, transaction
from django.utils.timezone import now

from casino.approvals.procedures import refuse, sign, waiting_for
from casino.models import Approval, TrailEntry
from casino.refusals import Refused
from ledger.chips.slips import ask_for_slip
from ledger.jackpots.changes import ask_to_adjust
from ledger.rounds.voids import void_open_round
from ledger.tables.access import sign_in_dealer
from tests.support.floor import faults, race, refused
from tests.support.play import ROYAL_RIDE


def test_not_even_a_superuser_approves_their_own(floor):
    approval = ask_to_adjust(floor.pool, 100_00, "Promotion", by=floor.administrator, now=now())
    with refused("second_person"):
        sign(approval, by=floor.administrator, now=now())


def test_nobody_releases_a_payout_that_they_dealt(floor):
    sign_in_dealer(floor["LIR-1"].pk, floor.administrator, now=now())
    approval = floor.settle("LIR-1", ROYAL_RIDE).large_payouts.get().approval
    with refused("second_person"):
        sign(approval, by=floor.administrator, now=now())
    with refused("second_person"):
        refuse(approval, "No", by=floor.administrator, now=now())


def test_a_pit_boss_cannot_stand_in_for_a_shift_manager(floor):
    approval = ask_to_adjust(floor.pool, 100_00, "Promotion", by=floor.pit_boss, now=now())
    with refused("not_your_role", "waits for a shift manager"):
        sign(approval, by=floor.second_pit_boss, now=now())


def test_an_asker_may_withdraw_and_a_refusal_needs_a_reason(floor):
    approval = ask_to_adjust(floor.pool, 100_00, "Promotion", by=floor.pit_boss, now=now())
    with refused("no_reason"):
        refuse(approval, " ", by=floor.pit_boss, now=now())
    refuse(approval, "Wrong pool", by=floor.pit_boss, now=now())
    with refused("already_decided", "already refused"):
        sign(approval, by=floor.shift_manager, now=now())
    assert TrailEntry.objects.first().after == {"state": "refused", "reason": "Wrong pool"}


def test_postgresql_refuses_a_change_to_the_terms(floor):
    approval = ask_to_adjust(floor.pool, 100_00, "Promotion", by=floor.pit_boss, now=now())
    with pytest.raises(IntegrityError), transaction.atomic():
        Approval.objects.filter(pk=approval.pk).update(terms={**approval.terms, "amount": 9_999_00})


def test_two_people_releasing_at_once_pay_once(live_floor):
    floor = live_floor
    approval = floor.settle("LIR-1", ROYAL_RIDE).large_payouts.get().approval
    outcomes = race(
        *(lambda by=by: sign(approval, by=by, now=now()) for by in (floor.shift_manager, floor.administrator))
    )
    assert sorted(isinstance(outcome, Refused) for outcome in outcomes) == [False, True]
    assert floor.balances("table/LIR-1")["cage"] == -(10_000_00 + 80_000_00)
    assert not faults()


def test_signing_out_or_taking_over_is_no_way_to_approve_what_one_dealt(floor):
    terminal, table = floor.terminal("LIR-1"), floor["LIR-1"]
    in_play = terminal.bet({"stake": 5})["id"]
    sign_in_dealer(table.pk, floor.administrator, now=now())
    with refused("second_person"):
        void_open_round(table.pk, in_play, "Mine", by=floor.administrator, now=now())
    void_open_round(table.pk, in_play, "Misdeal", by=floor.pit_boss, now=now())
    terminal.ok("sign-out/")
    with refused("second_person"):
        sign(floor.settle("LIR-1", ROYAL_RIDE).large_payouts.get().approval, by=floor.administrator, now=now())


def test_postgresql_refuses_to_lift_the_bar_on_an_asker(floor):
    approval = ask_to_adjust(floor.pool, 100_00, "Promotion", by=floor.shift_manager, now=now())
    with pytest.raises(IntegrityError), transaction.atomic():
        Approval.objects.filter(pk=approval.pk).update(barred=[])


def test_a_slip_waits_for_its_own_tables_dealer_and_no_other(floor):
    slip = ask_for_slip(floor["TCP-1"], "fill", {"500": 10}, by=floor.pit_boss, now=now())
    assert [list(waiting_for(dealer)) for dealer in (floor.dealer, floor.second_dealer)] == [[slip], []]
