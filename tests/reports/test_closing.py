import csv
import io
import json
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils.timezone import now

from casino.approvals.procedures import sign
from casino.models import Casino
from casino.refusals import Refused
from games.paytables.changes import propose_paytable
from ledger.jackpots.changes import ask_to_adjust
from ledger.journal.events import Transfer
from ledger.models import Entry, Round
from ledger.rounds.play import settle_whole_round
from ledger.rounds.voids import ask_to_void
from ledger.tables.locking import lock_table
from ledger.tables.players import add_credit
from reports.closing import FILED_AS, close_day, next_day_to_close
from reports.definitions.catalogue import REPORTS
from reports.exports.jobs import content_of, make_waiting_exports
from reports.models import Checkpoint, Export, Flag
from reports.writers import pdf
from tests.support.floor import faults, race, refused, report, run
from tests.support.play import PAIR_OF_SEVENS, STUD, STUD_DEALER, WORKED, deal, hand


def close(floor):
    return close_day(next_day_to_close(now()), by=floor.shift_manager, now=now()).day


def test_a_day_needs_its_tables_closed_and_counted_and_a_shift_manager(floor):
    floor["TCP-1"], floor["VP-1"]
    session = floor.close("LIR-1")
    with refused("tables_open", "LIR-1 is not counted, TCP-1 is still open"):
        close(floor)
    floor.count(session, 0), floor.count(floor.close("TCP-1"), 0)
    with refused("not_your_role"):
        close_day(session.gaming_day, by=floor.pit_boss, now=now())
    day = close(floor)
    with refused("not_that_day", "already closed"):
        close_day(day, by=floor.shift_manager, now=now())


def test_a_closed_days_accounts_never_change_though_its_hold_can(floor):
    round = floor.settle("TCP-1", PAIR_OF_SEVENS)
    floor.count(floor.close("TCP-1", {"500": 196, "10000": 90}), 0)
    day = close(floor)
    accounts = report("trial-balance", f"--to={day}")
    sign(ask_to_void(round, "Late dispute", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    run("import", WORKED, "--add-tables")
    assert report("trial-balance", f"--to={day}") == accounts
    assert report("hold", f"--from={day}") == []
    assert Entry.objects.get(kind="void").booked_on == day + timedelta(days=1)

    def backdate():
        with lock_table(round.table_id, now=now()) as table:
            table.batch.booked_on = day
            table.record(Transfer(purpose="fill", amount=0), {})

    with pytest.raises(IntegrityError, match="is closed"), transaction.atomic():
        backdate()


def test_closing_signs_a_checkpoint_and_files_the_days_reports_for_good(live_floor):
    live_floor.count(live_floor.close("TCP-1"), 0)
    day = close(live_floor)
    make_waiting_exports(now() + timedelta(days=2000))
    assert not list(Export.objects.exclude(failure="").values_list("report", "failure"))
    filed = Export.objects.filter(filed_for=day, state="ready")
    assert (Checkpoint.objects.get().occasion, filed.count()) == (f"Gaming day {day} closed", len(FILED_AS))
    assert b"".join(content_of(filed.get(report="master-games"))).startswith(b"%PDF")


def filed(name):
    """Its format, and its rows as CSV."""
    export = Export.objects.exclude(filed_for=None).get(report=name)
    assert export.state == "ready", export.failure
    return export.format, list(csv.DictReader(io.StringIO(b"".join(content_of(export)).decode("utf-8-sig"))))


def test_a_day_with_more_flags_than_a_pdf_holds_closes_and_they_are_all_filed(live_floor, monkeypatch):
    monkeypatch.setattr(pdf, "MOST_ROWS", 500)
    today = next_day_to_close(now())
    facts = {"kind": "payout_error", "first_day": today, "last_day": today, "raised_at": now()}
    Flag.objects.bulk_create(Flag(cause=n, reason=f"Error {n}", **facts) for n in range(501))
    assert close(live_floor) == today
    make_waiting_exports(now())
    format, rows = filed("flags")
    assert (format, [row["reason"] for row in rows]) == ("csv", [f"Error {n}" for n in range(501)])
    assert Export.objects.filter(state="ready", format="pdf").count() == len(FILED_AS) - 2
    assert "A PDF holds 500 rows at most" in live_floor.browser("auditor").get("/admin/exports/").text


def test_a_report_that_cannot_tell_its_size_is_filed_whole_when_it_proves_too_long(live_floor, monkeypatch):
    monkeypatch.setattr(pdf, "MOST_ROWS", 5)
    close(live_floor), make_waiting_exports(now())
    format, rows = filed("access")
    assert (REPORTS["access"].size, format, len(rows)) == (None, "csv", 11)


def test_a_report_whose_pdf_keeps_killing_the_worker_is_filed_as_csv(live_floor):
    close(live_floor)
    Export.objects.filter(report="access").update(attempts=3)
    make_waiting_exports(now())
    assert filed("access")[0] == "csv"


def test_a_broken_report_stops_neither_the_close_nor_the_other_reports(live_floor, monkeypatch):
    monkeypatch.setitem(REPORTS, "flags", replace(REPORTS["flags"], size=lambda _: 1 // 0))
    close(live_floor), make_waiting_exports(now())
    assert list(Export.objects.exclude(state="ready").values_list("report", "state")) == [("flags", "failed")]


def test_closing_approving_and_voiding_race_live_play_with_no_deadlock(live_floor):
    floor, loser = live_floor, deal(STUD_DEALER, hand("", "fold", 5, 1))
    floor.began, yesterday = now(), Casino.get().calendar.day_of(now()) - timedelta(days=1)
    machine, tables = floor["VP-1"], [floor["STUD-1"], floor["STUD-2"]]
    approvals = [
        ask_to_void(floor.settle(code, loser), "Race", by=floor.pit_boss, now=now())
        for code in ("STUD-1", "STUD-2") * 3
    ]
    approvals.append(propose_paytable(STUD, None, by=floor.pit_boss, now=now()))
    outcomes = race(
        *(lambda table=table: [settle_whole_round(table.pk, loser, now=now()) for _ in range(30)] for table in tables),
        lambda: [add_credit(machine.pk, 1_00, now=now() - timedelta(days=1)) for _ in range(30)],
        *(lambda approval=approval: sign(approval, by=floor.shift_manager, now=now()) for approval in approvals),
        lambda: close_day(yesterday, by=floor.shift_manager, now=now() - timedelta(days=1)),
    )
    assert not [outcome for outcome in outcomes if isinstance(outcome, Refused)]
    assert (Round.objects.count(), floor.pool.meter, faults()) == (66, 50_000_00 + 60 * 30, [])
    signed = json.loads(Checkpoint.objects.get().document)["statement"]["books"]["table/VP-1"]["length"]
    assert Entry.objects.filter(booked_on=yesterday).count() == signed


def test_a_day_on_which_only_a_machine_was_played_is_closed_in_its_turn(floor):
    machine = floor.terminal("VP-1")
    machine.ok("credit/", amount=5), machine.bet({"stake": 5}), machine.act("hold"), machine.ok("cash-out/")
    assert next_day_to_close(now() + timedelta(days=3)) == Round.objects.get().played_on


def test_what_is_done_after_an_early_close_is_the_next_days_exception_and_is_filed_even_if_that_day_is_quiet(floor):
    pool, day = floor.pool, close(floor)
    sign(ask_to_adjust(pool, 100_00, "Promotion", by=floor.pit_boss, now=now()), by=floor.shift_manager, now=now())
    assert report("exceptions", f"--to={day}") == []
    assert [row["kind"] for row in report("exceptions", f"--from={day + timedelta(1)}")] == ["jackpot_adjustment"]
    close_day(day + timedelta(3), by=floor.shift_manager, now=Casino.get().calendar.start_of(day + timedelta(3)))
    filed = Export.objects.get(report="exceptions", filed_for=day + timedelta(3))
    assert filed.filters == {"first": str(day + timedelta(1)), "last": str(day + timedelta(3))}
