from datetime import timedelta
from unittest import mock

import pytest
from django.core import mail
from django.utils.timezone import now

from casino.models import Casino
from ledger.models import Book, Session
from reports import tasks
from reports.checks import registry
from reports.checks.runs import reconcile_table, tables_due
from reports.models import Flag, Run
from reports.rollups import sweep
from tests.support.floor import behind_the_triggers, race, report, run
from tests.support.play import PAIR_OF_SEVENS, ROYAL_RIDE, WORKED


def test_the_same_seed_gives_the_same_log():
    assert (
        run("simulate", "--rounds=5", "--seed=3")
        == run("simulate", "--rounds=5", "--seed=3")
        != run("simulate", "--rounds=5")
    )


@pytest.mark.parametrize("paytable", ["three-card-poker", "progressive-stud", "bonus-let-it-ride", "jacks-or-better"])
def test_honest_careless_play_raises_no_flag(simulate, paytable):
    assert simulate(f"--paytable={paytable}", "--rounds=300", "--players=careless", "--stakes", "1", "5") == []
    assert not Run.objects.get().failure


@pytest.mark.parametrize(
    ("fault", "kind", "says"),
    [
        ("short-deck", "cards", "AS AH AD AC came 0 times in 200 rounds on 5 Jan 2026, where a fair deck gives 369."),
        ("peek=4", "advantage_play", "Player P4 chose as if seeing the dealer's first card"),
        ("overpay", "payout_error", "was overpaid £10.00 by D1"),
        ("wrong-paytable", "payout_error", "Ante bonus, straight, at 2 to 1 and not 1 to 1"),
    ],
)
def test_each_planted_fault_is_named(simulate, fault, kind, says):
    flags = simulate("--rounds=200", f"--fault={fault}")
    assert {flag["kind"] for flag in flags} == {kind}
    assert says in flags[0]["reason"]


def test_every_mispaid_hand_is_flagged_and_totalled_by_dealer(simulate, floor):
    flags = simulate("--rounds=100", "--fault=overpay=0.2")
    assert len(flags) == sum(row["overpaid"] != "0.00" for row in report("wagers")) > 20
    assert report("hold")[0]["payout_errors"] == f"{-10 * len(flags)}.00"
    page = floor.browser("auditor").get(f"/admin/flags/{Flag.objects.first().pk}/")
    assert page.context["by_dealer"] == {"hands": len(flags), "net": 10_00 * len(flags)}


def test_running_it_all_again_or_from_nothing_changes_no_result(db, monkeypatch):
    run("import", WORKED, "--add-tables")
    first = run("reconcile"), report("hold"), report("flags"), report("trial-balance")
    assert (run("reconcile"), report("hold"), report("flags"), report("trial-balance")) == first
    monkeypatch.setattr(sweep, "BATCH", 2)
    assert (run("reconcile", "--rebuild"), report("flags"), report("trial-balance")) == (first[0], *first[2:])


def test_jobs_that_race_count_each_round_once(live_floor):
    for _ in range(5):
        live_floor.settle("TCP-1", PAIR_OF_SEVENS)
    live_floor.settle("LIR-1", ROYAL_RIDE)
    book = Book.objects.get(name="table/TCP-1")
    race(*[lambda: sweep.roll_up(book, now())] * 3, *[tasks.flag_large_payouts] * 3)
    assert ([row["hands"] for row in report("hold")], Flag.objects.count()) == ([1, 1, 5, 5], 1)


def test_live_play_waits_for_the_hour_but_an_import_does_not(floor):
    table = floor["TCP-1"]
    reconcile_table(table, now())
    floor.settle("TCP-1", PAIR_OF_SEVENS)
    sweep.catch_up(sweep.books_behind(), now())
    assert (table in tables_due(now()), table in tables_due(now() + timedelta(hours=1))) == (False, True)
    reconcile_table(table, now())
    run("import", WORKED, "--add-tables")
    sweep.catch_up(sweep.books_behind(), now())
    assert reconcile_table(table, now(), if_due=True).covered == "1 day of play, 14 Mar 2026"
    assert reconcile_table(table, now(), if_due=True) is None


def test_a_failure_at_one_table_is_shown_and_does_not_stop_the_rest(floor, monkeypatch):
    def fragile(scope):
        if scope.table.code == "LIR-1":
            raise ZeroDivisionError("oops")
        return []

    monkeypatch.setattr("reports.checks.runs.TABLE_CHECKS", [fragile, *registry.TABLE_CHECKS])
    run("import", WORKED, "--add-tables")
    run("reconcile")
    assert {run.table.code: run.failure for run in Run.objects.exclude(failure="")} == {
        "LIR-1": "test_jobs: ZeroDivisionError: oops"
    }
    assert Run.objects.count() == 5
    assert b"LIR-1 could not be fully reconciled" in floor.browser("pit_boss").get("/admin/").content


def test_an_old_entry_that_is_tampered_with_is_flagged_once(floor):
    floor.settle("TCP-1", PAIR_OF_SEVENS)
    run("reconcile")
    behind_the_triggers("UPDATE ledger_wager SET net = 0")
    run("reconcile"), run("reconcile")
    assert [(flag["kind"], flag["reason"][:36]) for flag in report("flags")] == [
        ("books", "table/TCP-1, entry 2: it was changed")
    ]


def test_a_months_drop_hold_far_from_the_past_years_calls_for_an_investigation(floor):
    table, last_month = floor["TCP-1"], (now().date().replace(day=1) - timedelta(days=20)).replace(day=10)
    for day, closer in [*((last_month - timedelta(days=40 + n), 92) for n in range(28)), (last_month, 96)]:
        times = {"opened_at": now(), "closed_at": now(), "counted_at": now()}
        Session.objects.create(
            table=table, gaming_day=day, opener={"100": 100}, closer={"100": closer}, drop=10_00, first_entry=1, **times
        )
    reconcile_table(table, now().replace(day=15))
    assert Flag.objects.get(amount=None).reason.startswith(
        f"Drop hold was 60.0% in {last_month:%B %Y}, against 20.0% over the year before."
    )


def test_new_flags_go_out_by_email_once_and_wait_if_it_fails(floor):
    Casino.objects.update(flag_emails=["surveillance@example.com"])
    floor.settle("LIR-1", ROYAL_RIDE)
    tasks.flag_large_payouts()
    with mock.patch("reports.flags.casework.send_mail", side_effect=ConnectionError), pytest.raises(ConnectionError):
        tasks.send_flags()
    tasks.send_flags(), tasks.send_flags()
    (message,) = mail.outbox
    assert (message.subject, "£25,000.00 was clipped" in message.body) == ("New casino: 1 new flag", True)
