"""What a page, a job or a pack costs follows its own work, and not the number of tables or of days."""

import re
from datetime import date, timedelta
from functools import partial

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import now

from casino.admin.pages import url
from casino.days.calendar import Period
from casino.models import Casino, Submission
from ledger.models import Book, Entry, Posting
from ledger.rounds.play import enter_late_round, settle_whole_round
from ledger.rounds.voids import ask_to_void
from reports import tasks
from reports.admin import floor_tables, hold
from reports.checks import runs
from reports.checks.scope import Scope
from reports.closing import FILED_AS
from reports.evidence.database import check_database
from reports.evidence.reading import EvidenceFault
from reports.evidence.stretches import stretches_of
from reports.management.commands import reconcile
from reports.models import AccountTotal, Mark, PlaySpan, Run, Summons
from reports.rollups import pacing, sweep
from reports.rollups.proof import forget_roll_ups
from tests.support.floor import refused, report, run
from tests.support.play import PAIR_OF_SEVENS


@pytest.fixture
def widen(floor, tmp_path):
    def widen(codes, round=1):
        rows = (f"{round},{now():%Y-%m-%dT%H:%M:%SZ},{code},three-card-poker,5,fold\n" for code in codes)
        (log := tmp_path / "log.csv").write_text("".join(["round,played_at,table,paytable,stake,decisions\n", *rows]))
        with CaptureQueriesContext(connection) as made:
            run("import", log, "--add-tables")
        return len(made)

    return widen


def reconciled():
    before = Run.objects.count()
    run("reconcile")
    return sorted(Run.objects.values_list("table__code", flat=True)[: Run.objects.count() - before])


def test_an_import_asks_no_more_for_forty_new_tables_than_for_two(widen):
    assert widen("AB") == widen(f"T{number}" for number in range(40))


def test_the_floor_has_every_pits_total_and_one_page_of_its_tables(floor, widen, monkeypatch):
    monkeypatch.setattr(floor_tables, "TABLES_TO_A_PAGE", 2)
    floor.counted(), widen("ABC"), tasks.roll_up()

    def shown(**query):
        groups = floor.browser("pit_boss").get(url("index"), query).context["groups"]
        return [(group.total.win, [row["table"].code for row in group.rows]) for group in groups]

    assert shown() == shown(p="x") == [(None, ["DICE-1"]), (15_00, ["A"])]
    assert shown(p=2) == shown(p=9) == [(None, []), (15_00, ["B", "C"])]


def test_hold_comes_in_pages_whose_links_all_open(floor, widen, monkeypatch):
    monkeypatch.setattr(hold, "TABLES_TO_A_PAGE", 2)
    widen("ABC"), tasks.roll_up()
    page = (browser := floor.browser("auditor")).get(url("hold"), {"period": "today", "p": 2})
    assert ([table.code for table, *_ in page.context["rows"]], b"Tables 3 to 3 of 3" in page.content) == (["C"], True)
    assert browser.get(re.findall(r'href="(/admin/hold/\d[^"]*)"', page.content.decode())[0]).status_code == 200


def test_on_a_wide_floor_reconcile_takes_the_tables_that_have_news(floor, widen, monkeypatch):
    monkeypatch.setattr(reconcile, "FEW_TABLES", 2)
    floor["TCP-1"], floor["TCP-2"], widen("AB")
    assert (reconciled(), reconciled()) == (["A", "B", "TCP-1", "TCP-2"], [])
    floor.settle("TCP-1", PAIR_OF_SEVENS), floor.slip("TCP-2", "fill", {"500": 1}), widen("B", 2), tasks.roll_up()
    assert reconciled() == ["B", "TCP-1", "TCP-2"]
    Run.objects.filter(table__code="A").update(started_at=now() - timedelta(days=1))
    assert reconciled() == ["A"]
    run("reconcile", "--all")
    assert Run.objects.count() == 4 + 3 + 1 + 4


def test_the_job_takes_a_summoned_table_before_the_backlog_and_then_clears_that(floor, widen, monkeypatch):
    monkeypatch.setattr(tasks, "TABLES_AT_A_TIME", 1)
    widen("ABC"), tasks.roll_up(), Summons.objects.exclude(table__code="C").delete(), tasks.reconcile()
    assert [each.table.code for each in Run.objects.order_by("id")] == ["C", "A", "B"]


def test_a_book_or_a_table_that_fails_holds_up_no_other(floor, widen, monkeypatch):
    def unless_at_a(work):
        return lambda place, *more: 1 / 0 if str(place).endswith("A") else work(place, *more)

    widen("AB")
    monkeypatch.setattr(sweep, "add_to_spans", unless_at_a(sweep.add_to_spans))
    monkeypatch.setattr(runs, "Scope", lambda casino, *more: unless_at_a(partial(Scope, casino))(*more))
    tasks.roll_up(), tasks.reconcile(), tasks.reconcile()
    assert [book.name for book in sweep.books_behind()] == ["history/A"]
    assert sorted(Run.objects.values_list("table__code", "failure")) == [
        ("A", "ZeroDivisionError: division by zero"),
        ("B", ""),
    ]


def test_the_jobs_that_the_last_release_queued_are_still_done(floor, widen):
    widen("A"), tasks.roll_up_book((book := Book.objects.get(name="history/A")).pk)
    assert sweep.backlog() == 0
    tasks.reconcile_one_table(book.table_id)
    assert Run.objects.get().table == book.table


def test_a_long_book_is_rolled_up_in_turns_with_the_others(floor, widen, monkeypatch):
    widen("AB"), widen("A", 2), widen("A", 3)
    taken, roll_up = [], sweep.roll_up
    monkeypatch.setattr(sweep, "BATCH", 1)
    monkeypatch.setattr(
        sweep, "roll_up", lambda book, *a, **k: (taken.append(book.name[-1]), roll_up(book, *a, **k))[1]
    )
    tasks.roll_up()
    assert (taken, sweep.backlog()) == (["A", "B", "A", "A"], 0)


def test_machines_that_are_being_played_do_not_keep_the_accounts_waiting(floor, monkeypatch):
    monkeypatch.setattr(pacing, "QUICK", pacing.A_BOOK + 2)
    floor.terminal("VP-1").ok("credit/", amount=5), floor.settle("TCP-1", PAIR_OF_SEVENS)
    assert not pacing.catch_up_if_quick(now() + timedelta(days=1))
    assert pacing.catch_up_if_quick(now())
    assert [book.name for book in sweep.books_behind()] == ["table/VP-1"]


def test_with_a_backlog_a_machine_waits_five_minutes_to_be_rolled_up_and_a_table_does_not(floor, monkeypatch):
    floor.terminal("VP-1").ok("credit/", amount=5), floor["TCP-1"]
    assert len(pacing.books_due(now())) == 2
    monkeypatch.setattr(pacing, "QUICK", 0)
    assert [len(pacing.books_due(now() + timedelta(minutes=minutes))) for minutes in (4, 5)] == [1, 2]


def test_what_has_expired_is_cleared_and_nothing_else(db):
    for days in (-31, -1, 1):
        Submission.objects.create(key=days, at=now() + timedelta(days))
        Session.objects.create(session_key=days, expire_date=now() + timedelta(days))
    tasks.clear_what_has_expired()
    assert (sorted(map(str, Submission.objects.all())), [each.pk for each in Session.objects.all()]) == (
        ["-1", "1"],
        ["1"],
    )


class TestDays:
    @pytest.fixture
    def table(self, clock, floor):
        return floor["TCP-1"]

    def play(self, table, clock, days):
        for _ in range(days):
            clock.moment += timedelta(days=1)
            for _ in range(4):
                settle_whole_round(table.pk, PAIR_OF_SEVENS, now=clock.moment)
        return Casino.get().calendar.day_of(clock.moment)

    def test_a_days_reports_and_pack_read_no_more_rows_after_a_long_past(self, table, clock, tmp_path):
        def rows_read(day):
            counted = """SELECT relname, seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname IN
                ('ledger_entry', 'ledger_posting', 'ledger_round', 'ledger_wager', 'reports_accounttotal')"""
            tasks.roll_up(), (cursor := connection.cursor()).execute("SET LOCAL enable_seqscan = off; ANALYZE")
            before = dict(cursor.execute(counted).fetchall())
            for name in ("evidence", *FILED_AS):
                run("export", name, f"--from={day}", f"--to={day}", f"--output={tmp_path / 'file'}")
            return {name: rows - before[name] for name, rows in cursor.execute(counted).fetchall()}

        early, late = rows_read(self.play(table, clock, 10)), rows_read(self.play(table, clock, 60))
        assert {name: rows for name, rows in late.items() if rows > early[name] + 20} == {}

    def test_a_stretch_is_the_same_however_much_of_it_is_rolled_up(self, table, clock, floor, monkeypatch):
        first, _ = self.play(table, clock, 1), floor.settle("TCP-1", PAIR_OF_SEVENS)
        then, last = clock.moment, self.play(table, clock, 3)
        enter_late_round(table.pk, PAIR_OF_SEVENS, then, now=clock.moment), self.play(table, clock, 1)
        book, days = Book.objects.get(name="table/TCP-1"), [first + timedelta(n) for n in range(-2, 7)]
        periods = [Period(day, day) for day in days] + [Period(first, last), Period(date.min, first)]
        unaided = [stretches_of([book], period)[0] for period in periods]
        assert [(each.opening.length, each.closing.length) for each in unaided[:5]] == [
            *((0, 0), (0, 1), (1, 19), (6, 10), (10, 14))
        ]
        for end in (end for each in unaided for end in (each.opening, each.closing)):
            chips = Posting.objects.filter(account="chips", entry__book=book, entry__number__lte=end.length)
            assert end.balances.get("chips", 0) == sum(posting.amount for posting in chips)
        monkeypatch.setattr(sweep, "BATCH", 3)
        while sweep.roll_up(book, clock.moment):
            assert [stretches_of([book], period)[0] for period in periods] == unaided

    def test_no_pack_is_made_from_a_roll_up_that_leaves_entries_out(self, table, clock, tmp_path):
        day, _ = self.play(table, clock, 2), tasks.roll_up()
        AccountTotal.objects.filter(day=day).delete(), PlaySpan.objects.filter(day=day).delete()
        with refused("bad_roll_up", "table/TCP-1"):
            run("export", "evidence", f"--from={day}", f"--output={tmp_path / 'pack.zip'}")

    def test_a_days_wagers_have_the_void_that_came_days_later(self, table, clock, floor):
        round = floor.settle("TCP-1", PAIR_OF_SEVENS)
        self.play(table, clock, 2), tasks.roll_up()
        floor.approve(ask_to_void(round, "Wrong seat", by=floor.pit_boss, now=clock.moment), floor.shift_manager)
        rows = report("wagers", f"--from={round.played_on}", f"--to={round.played_on}")
        assert [row["source"] for row in rows] == ["live", "live", "void", "void"]
        assert check_database()[0].entries == Entry.objects.count()

    @pytest.mark.parametrize(
        ("model", "change"),
        [
            (Mark, {"balances": {}}),
            (AccountTotal, {"balances": {}}),
            (AccountTotal, {"first": 3}),
            (PlaySpan, {"last": 2}),
        ],
    )
    def test_verify_finds_a_position_that_was_changed(self, table, clock, model, change):
        self.play(table, clock, 1), tasks.roll_up(), model.objects.update(**change)
        with pytest.raises(EvidenceFault, match="The roll-up of table/TCP-1"):
            check_database()
        forget_roll_ups(), tasks.roll_up()
        assert not check_database()[0].faults
